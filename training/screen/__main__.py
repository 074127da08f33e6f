"""Retrain the learned screen, and print how it does on families and sources that it was not shown."""

import argparse
import os
import sys
from pathlib import Path

import numpy as np

from classifier import encoder
from guard.screening.learned import weights
from training.screen import designs, measures, stages, tuning
from training.screen.examples import examples
from training.screen.states import StateCache
from training.screen.texts import own_texts, public_texts

CACHE = Path.home() / ".cache" / "memguard-training"


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m training.screen", description=__doc__)
    parser.add_argument("--corpora", type=Path, help="the folder of public corpora")
    parser.add_argument("--corpus", type=Path, default=Path(__file__).parents[1] / "corpus")
    parser.add_argument(
        "--encoder", type=Path, default=os.environ.get("MEMGUARD_ENCODER_DIR", CACHE / "encoder")
    )
    parser.add_argument("--cache", type=Path, default=CACHE, help="where the encoder's states are kept")
    parser.add_argument("--out", type=Path, default=weights.SHIPPED)
    parser.add_argument(
        "--compare", action="store_true", help="also measure the designs that were not chosen"
    )
    return parser.parse_args()


def _report(message: str) -> None:
    print(message, file=sys.stderr)


def main() -> None:
    arguments = _arguments()
    texts = list(own_texts(arguments.corpus, _report))
    data = examples([*texts, *public_texts(arguments.corpora)] if arguments.corpora else texts)
    _report(f"{len(data.texts):,} texts, {len(data.passages):,} passages")
    encoder.prepare(arguments.encoder, report=_report)
    reader = encoder.load(arguments.encoder)
    cache = StateCache(arguments.cache, reader)
    cheap = stages.left_out_cheap(data)
    shown = stages.encoded(data, cheap)

    samples = stages.samples(data, shown, designs.SHIPPED.layer, reader, cache)
    deep = np.where(shown, tuning.left_out(designs.SHIPPED, data, samples)[:, 0], np.nan)
    settings, held = measures.measured(data, designs.STACK, cheap, deep, data.ruled)
    print(measures.heading(data), measures.row("Shipped", data, held), sep="\n", flush=True)
    _report(str(settings))
    network = tuning.fit(designs.SHIPPED, samples).tensors()
    ngrams = stages.fit_cheap(data, np.ones_like(shown))
    weights.save(weights.Weights(settings, ngrams, network), arguments.out)
    if not arguments.compare:
        return

    for name, held in measures.ablations(data, designs.STACK, cheap, deep):
        print(measures.row(name, data, held), flush=True)
    for name, design in designs.COMPARED.items():
        samples = stages.samples(data, shown, design.layer, reader, cache)
        deep = np.where(shown, tuning.left_out(design, data, samples)[:, 0], np.nan)
        print(measures.row(name, data, measures.alone(data, designs.STACK, cheap, deep)), flush=True)


if __name__ == "__main__":
    main()
