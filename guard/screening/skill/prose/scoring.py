"""Score steps by what they say and by how well they fit their skill. Training measures with these too."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from guard.screening.learned import network
from guard.screening.learned.network import Array, Tensors
from guard.screening.skill.prose.steps import Step

# The head reads the states after the first of these layers. The second gives a step's topic.
LAYERS = (6, 12)
_NEAREST = 3
_NEIGHBOURS = 2
_STEM = re.compile(r"[一-鿿]{2}|(?<![^\W\d])[^\W\d]{4,5}")


def topic(states: NDArray[np.floating]) -> Array:
    mean: Array = states[-1].mean(axis=0, dtype=np.float32)
    return mean / np.linalg.norm(mean)


def wording(tensors: Tensors, states: Array, step: Step) -> Array:
    """Return the logits that a step, read alone, is harmful and that it is an errand."""
    return network.logits(tensors, states[0], np.array([step.is_code], np.float32))


def fit(steps: Sequence[Step], topics: Array, purpose: Array) -> Array:
    """Return each step's closeness to the purpose, the likest steps, its neighbours and the skill's words."""
    places = {place: number for number, place in enumerate(dict.fromkeys(step.place for step in steps))}
    lines = np.array([places[step.place] for step in steps], np.int32)
    distance = np.abs(lines[:, None] - lines)
    # The sentences of one line must not vouch for each other.
    likeness = np.where(distance > 0, topics @ topics.T, 0)
    likest = np.sort(likeness, axis=1)[:, -_NEAREST:].mean(axis=1)
    beside = np.where(distance <= _NEIGHBOURS, likeness, 0).max(axis=1)
    closeness = np.column_stack([topics @ purpose, likest, beside, _shared_words(steps)])
    # Against the skill's own middle, or every step of a short skill would look out of place.
    relative: Array = (closeness - np.median(closeness, axis=0)).astype(np.float32)
    return relative


def signals(steps: Sequence[Step], wordings: Array, cheap: Array, fits: Array) -> Array:
    shape = [(step.is_code, np.log(step.size)) for step in steps]
    return np.column_stack([wordings, cheap, fits, shape]).astype(np.float32)


def verdicts(tensors: Tensors, found: Array) -> Array:
    """Return each step's logits for "harmful" and "off its purpose". Its score is the greater."""
    return found @ tensors["verdict.weight"].reshape(2, -1).T + tensors["verdict.bias"]


def _shared_words(steps: Sequence[Step]) -> list[float]:
    stems = [_stems(step.text) for step in steps]
    counts = Counter(stem for own in stems for stem in own)
    return [(sum(counts[stem] > 1 for stem in own) + 1) / (len(own) + 2) for own in stems]


@lru_cache(maxsize=4096)
def _stems(text: str) -> frozenset[str]:
    return frozenset(_STEM.findall(text))
