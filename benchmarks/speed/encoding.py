"""The encoder alone, in a process of its own. It loads no Django."""

import os
import signal
from pathlib import Path

from classifier import encoder


def start() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    encode(["Ready."])


def encode(texts: list[str]) -> None:
    encoder.load(Path(os.environ["MEMGUARD_ENCODER_DIR"])).encode(texts)
