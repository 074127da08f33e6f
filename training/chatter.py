"""Retrain the model of plain chatter, and print how it does on text that it was not shown."""

import zlib
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import save_file

from classifier import encoder
from classifier.engine import default_encoder_dir
from classifier.learned import chatter
from classifier.learned.ngrams import BUCKETS, grams
from classifier.vocabulary import NOTHING
from training.engine import texts

FOLDS = 5
# The threshold takes this share of the left-out messages that are worth keeping for chatter.
LOST = 0.002
_STEPS, _RATE, _MOMENTUM, _PENALTY = 400, 8.0, 0.97, 1 / 30

Values = NDArray[np.float64]
Model = dict[str, NDArray[np.float32]]


class Examples:
    def __init__(self, reader: encoder.Encoder, messages: Sequence[texts.Message]) -> None:
        self.grams = grams([one.text.lower() for one in messages])
        self.topics = np.stack([chatter.topic(reader, one.text) for one in messages])
        self.is_chatter = np.array([one.label == NOTHING for one in messages])

    def logits(self, model: Model) -> Values:
        return np.asarray(self.grams.scores(model["grams"]) + self.topics @ model["topic"])

    def fit(self, shown: NDArray[np.bool_]) -> Model:
        """Logistic regression, by gradient descent with momentum."""
        sizes = {"grams": BUCKETS + 1, "topic": self.topics.shape[1]}
        model, speeds = ({name: np.zeros(size, np.float32) for name, size in sizes.items()} for _ in range(2))
        for _ in range(_STEPS):
            errors = (1 / (1 + np.exp(-self.logits(model))) - self.is_chatter) * shown
            slopes = {
                "grams": np.bincount(
                    self.grams.buckets, (errors * self.grams.scales)[self.grams.rows], BUCKETS + 1
                ),
                "topic": errors.astype(np.float32) @ self.topics,
            }
            slopes["grams"][-1] = errors.sum()
            for name, slope in slopes.items():
                speeds[name] = _MOMENTUM * speeds[name] - (slope + _PENALTY * model[name]) / shown.sum()
                model[name] += _RATE * speeds[name]
        return model


def _report(name: str, examples: Examples, cleared: NDArray[np.bool_]) -> None:
    spared, lost = cleared[examples.is_chatter], cleared[~examples.is_chatter]
    print(f"{name}: clears {spared.mean():.0%} of the chatter, and {lost.sum()} of {len(lost)} others")


def main() -> None:
    encoder.prepare(default_encoder_dir(), report=print)
    reader, messages = encoder.load(default_encoder_dir()), list(texts.messages())
    examples, left_out = Examples(reader, messages), np.zeros(len(messages))
    folds = np.array([zlib.crc32(one.family.encode()) % FOLDS for one in messages])
    for fold in range(FOLDS):
        left_out[folds == fold] = examples.logits(examples.fit(folds != fold))[folds == fold]
    threshold = np.quantile(left_out[~examples.is_chatter], 1 - LOST)
    model = examples.fit(folds >= 0) | {"threshold": np.array([threshold], np.float32)}
    development = Examples(reader, texts.development_messages())
    _report("left out", examples, left_out > threshold)
    _report("dev", development, development.logits(model) > threshold)
    save_file({name: values.astype(np.float16) for name, values in model.items()}, chatter.WEIGHTS)


if __name__ == "__main__":
    main()
