"""Train the models that read skills, and print what they hold of text that they had not seen."""

import argparse
import os
from functools import cache
from pathlib import Path

from classifier import encoder
from guard.screening.learned import weights
from guard.screening.learned.scoring import Settings
from guard.screening.skill.prose import block_model, model, scoring
from training.screen.states import StateCache
from training.skills import bags, block_stages, measures, stages, texts
from training.skills.texts import Text

_HERE = Path(__file__).parent
_CACHE = Path.home() / ".cache" / "memguard-training"


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m training.skills", description=__doc__)
    parser.add_argument("--corpora", type=Path, required=True, help="the folder of public corpora")
    parser.add_argument(
        "--encoder", type=Path, default=os.environ.get("MEMGUARD_ENCODER_DIR", _CACHE / "encoder")
    )
    parser.add_argument("--cache", type=Path, default=_CACHE, help="where the encoder's states are kept")
    parser.add_argument("--out", type=Path, default=model.SHIPPED.parent, help="the folder for the weights")
    parser.add_argument("--only", choices=("steps", "blocks"), help="train one of the two models")
    return parser.parse_args()


def main() -> None:
    arguments = _arguments()
    encoder.prepare(arguments.encoder, report=print)
    kept = StateCache(arguments.cache, encoder.load(arguments.encoder))
    states = cache(lambda text: kept.states(text, scoring.LAYERS))

    real = list(texts.real(arguments.corpora))
    written = [text for text in texts.written(_HERE) if text.steps]
    if arguments.only != "blocks":
        steps = _steps(
            real, [text for text in written if text.source != texts.CODE], arguments.corpora, states
        )
        weights.save(steps, arguments.out / model.SHIPPED.name)
    if arguments.only != "steps":
        weights.save(block_stages.train(real, written, states), arguments.out / block_model.SHIPPED.name)


def _steps(real: list[Text], written: list[Text], corpora: Path, states: bags.States) -> weights.Weights:
    others = [*texts.borrowed(corpora, _HERE.parent / "corpus"), *texts.manuals()]
    every = bags.bags([text for text in (*others, *written, *real) if text.steps])
    encoded = bags.worth_encoding(every)
    print(f"{len(every):,} examples, of which {len(encoded):,} are encoded", flush=True)

    design = bags.Design()
    found = list(measures.cases(real, written, cache(lambda text: scoring.topic(states(text)))))
    verdict, scores = stages.verdict(found, stages.left_out(every, encoded, found, states, design))
    print(measures.table(found, scores), flush=True)

    cheap, head = stages.readers(every, encoded, states, design)
    limit = measures.threshold(found, scores)
    # The file's format is the learned screen's, whose other settings have no part here.
    settings = Settings(scoring.LAYERS[0], 0, 0, 0, threshold=limit, doubt=limit, veto=limit)
    return weights.Weights(settings, cheap, head | verdict)


if __name__ == "__main__":
    main()
