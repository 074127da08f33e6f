"""A linear model that knows the plainest chatter, which then needs no pass through the encoder."""

from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file

from classifier.encoder import DIMENSIONS, Encoder
from classifier.learned.ngrams import grams

WEIGHTS = Path(__file__).with_name("chatter.safetensors")
# It learnt from short messages, and a long one may hide a statement among its requests.
LONGEST = 200
# How a message opens and ends tells a question or an order, but less than all of its words do.
_SCALES = np.array([[0.5], [0.2], [0.2]], np.float32)


def plain_odds(encoder: Encoder, text: str) -> float | None:
    """The odds that the text is chatter, if they are high enough to look no further."""
    if len(text) > LONGEST:
        return None
    model = _weights()
    logit = grams([text.lower()]).scores(model["grams"])[0] + topic(encoder, text) @ model["topic"]
    return float(1 / (1 + np.exp(-logit))) if logit > model["threshold"][0] else None


def topic(encoder: Encoder, text: str) -> NDArray[np.float32]:
    """The mean of the word vectors, then the first and the last."""
    if not len(words := encoder.word_vectors(text)):
        return np.zeros(len(_SCALES) * DIMENSIONS, np.float32)
    rows = np.stack([words.mean(axis=0), words[0], words[-1]])
    return np.asarray(_SCALES * rows / np.linalg.norm(rows, axis=1, keepdims=True)).ravel()


@cache
def _weights() -> dict[str, NDArray[np.float32]]:
    return {name: values.astype(np.float32) for name, values in load_file(WEIGHTS).items()}
