"""Retrain one of the engine's networks, and print how it does on text that it was not shown."""

import argparse
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch

from classifier import encoder
from classifier.engine import default_encoder_dir
from classifier.learned.networks import PAIRS, TYPES
from training.engine import fitting, texts
from training.engine.networks import Network, Relater, Typer
from training.engine.samples import Sample, Sampler

TYPE_EPOCHS, PAIR_EPOCHS = 6, 4
# One family or group in so many is left out.
LEFT_OUT = 20


def train_types(sampler: Sampler, path: Path) -> None:
    messages = list(texts.messages())
    left_out = list(dict.fromkeys(message.family for message in messages))[::LEFT_OUT]
    shown = [message for message in messages if message.family not in left_out]
    checks = {
        "left out": [sampler.message(message) for message in messages if message.family in left_out],
        "dev": list(map(sampler.message, texts.development_messages())),
    }
    _train(Typer(), [sampler.message_epoch(shown) for _ in range(TYPE_EPOCHS)], checks, path)


def train_pairs(sampler: Sampler, path: Path) -> None:
    groups = list(texts.groups())
    shown = [group for place, group in enumerate(groups) if place % LEFT_OUT]
    checks = {
        "left out": sampler.pair_epoch(groups[::LEFT_OUT]),
        "dev": list(map(sampler.pair, texts.development_pairs())),
    }
    _train(Relater(), [sampler.pair_epoch(shown) for _ in range(PAIR_EPOCHS)], checks, path)


def _train(
    network: Network, epochs: Sequence[list[Sample]], checks: dict[str, list[Sample]], path: Path
) -> None:
    fitting.fit(network, epochs)
    for name, samples in checks.items():
        guesses, labels = (
            fitting.predict(network, samples).argmax(1),
            np.array([one.label for one in samples]),
        )
        # The first label is "none" or "new", and a mistake there costs the most.
        right, missed = np.mean(guesses == labels), np.mean(guesses[labels == 0] > 0)
        print(f"{name}: {right:.1%} right, {missed:.1%} of the first label missed")
    fitting.export(network, epochs[0][0], path)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.engine", description=__doc__)
    parser.add_argument("network", choices=[path.stem for path in (TYPES, *PAIRS)])
    name = parser.parse_args().network
    path = TYPES.with_stem(name)
    # The networks for pairs differ only in their seed.
    seed = PAIRS.index(path) if path in PAIRS else 0
    torch.manual_seed(seed)
    encoder.prepare(default_encoder_dir(), report=print)
    train = train_pairs if path in PAIRS else train_types
    train(Sampler(encoder.load(default_encoder_dir()), seed), path)


if __name__ == "__main__":
    main()
