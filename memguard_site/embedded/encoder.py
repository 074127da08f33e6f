"""Fetch and prepare the encoder. Runs as a child process, since that takes hundreds of megabytes."""

import os
from pathlib import Path

from classifier.encoder import EncoderUnavailable, prepare
from memguard_site.embedded.terminal import say
from memguard_site.home import Home


def main() -> int:
    folder = Home.from_environment().encoder_dir
    source = os.environ.get("MEMGUARD_ENCODER_SOURCE")
    try:
        prepare(folder, source=Path(source).expanduser() if source else None, report=say)
    except EncoderUnavailable as error:
        say(str(error))
        return 1
    return 0


if __name__ == "__main__":
    raise SystemExit(main())
