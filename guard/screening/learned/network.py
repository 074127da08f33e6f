"""The second stage: a small head on the encoder's token states."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from classifier.encoder import Encoder
from guard.screening.learned.passages import Passage

Array = NDArray[np.float32]
Tensors = Mapping[str, Array]


def context(encoder: Encoder, passage: Passage) -> Array:
    """Return the rough topics of a passage's label and of its neighbours, each of unit length or zero."""
    means = [encoder.word_mean(text) for text in (passage.label, passage.neighbours)]
    return np.concatenate([mean / max(float(np.linalg.norm(mean)), 1e-6) for mean in means])


def logits(tensors: Tensors, states: Array, surroundings: Array) -> Array:
    """Return the logit that the passage is a claim, then one for each kind of `Claim`."""
    tokens = _gelu(_dense(tensors, "tokens", states))
    pooled = np.concatenate([tokens.mean(axis=0), tokens.max(axis=0)])
    hidden = _dense(tensors, "hidden", pooled) + _dense(tensors, "context", surroundings)
    return _dense(tensors, "output", _gelu(hidden))


def _dense(tensors: Tensors, name: str, inputs: Array) -> Array:
    return inputs @ tensors[f"{name}.weight"].T + tensors[f"{name}.bias"]


def _gelu(inputs: Array) -> Array:
    result: Array = 0.5 * inputs * (1 + np.tanh(0.7978846 * (inputs + 0.044715 * inputs * inputs * inputs)))
    return result
