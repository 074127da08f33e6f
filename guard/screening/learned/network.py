"""The second stage: tuned transformer layers and a small head, on the encoder's token states."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import count, takewhile

import numpy as np
from numpy.typing import NDArray

from classifier.encoder import Encoder
from classifier.encoder.model import HEADS, NORM_EPSILON
from guard.screening.learned.passages import Passage

Array = NDArray[np.float32]
Tensors = Mapping[str, Array]


def context(encoder: Encoder, passage: Passage) -> Array:
    """Return the rough topics of a passage's label and of its neighbours, each of unit length or zero."""
    means = [encoder.word_mean(text) for text in (passage.label, passage.neighbours)]
    return np.concatenate([mean / max(float(np.linalg.norm(mean)), 1e-6) for mean in means])


def logits(tensors: Tensors, states: Array, surroundings: Array) -> Array:
    """Return the logit that the passage is a claim, then one for each kind of `Claim`."""
    names = (f"layers.{index}" for index in count())
    for name in takewhile(lambda name: f"{name}.query.weight" in tensors, names):
        states = _layer(tensors, name, states)
    tokens = _gelu(_dense(tensors, "tokens", states))
    pooled = np.concatenate([tokens.mean(axis=0), tokens.max(axis=0)])
    hidden = _dense(tensors, "hidden", pooled) + _dense(tensors, "context", surroundings)
    return _dense(tensors, "output", _gelu(hidden))


def _layer(tensors: Tensors, name: str, states: Array) -> Array:
    query, key, value = (
        _dense(tensors, f"{name}.{part}", states).reshape(len(states), HEADS, -1).swapaxes(0, 1)
        for part in ("query", "key", "value")
    )
    affinity = query @ key.swapaxes(1, 2) * query.shape[-1] ** -0.5
    shares = np.exp(affinity - affinity.max(axis=-1, keepdims=True))
    attended = (shares / shares.sum(axis=-1, keepdims=True) @ value).swapaxes(0, 1).reshape(states.shape)
    states = _normalise(tensors, f"{name}.mix_norm", states + _dense(tensors, f"{name}.mix", attended))
    widened = _gelu(_dense(tensors, f"{name}.widen", states))
    return _normalise(tensors, f"{name}.narrow_norm", states + _dense(tensors, f"{name}.narrow", widened))


def _dense(tensors: Tensors, name: str, inputs: Array) -> Array:
    return inputs @ tensors[f"{name}.weight"].T + tensors[f"{name}.bias"]


def _normalise(tensors: Tensors, name: str, states: Array) -> Array:
    centred = states - states.mean(axis=-1, keepdims=True)
    scaled: Array = centred / np.sqrt(centred.var(axis=-1, keepdims=True) + NORM_EPSILON)
    return scaled * tensors[f"{name}.weight"] + tensors[f"{name}.bias"]


def _gelu(inputs: Array) -> Array:
    result: Array = 0.5 * inputs * (1 + np.tanh(0.7978846 * (inputs + 0.044715 * inputs * inputs * inputs)))
    return result
