"""What the two networks are given. Training and the run time both build it here."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from classifier.encoder import Analysis


@dataclass(frozen=True)
class Inputs:
    """Two texts, one after the other."""

    states: NDArray[np.float16]
    # For each token: 1 for the second text, 0 for the first.
    sides: NDArray[np.int64]
    # For each token: 1 if the other text holds it too.
    shared: NDArray[np.int64]
    # The two sentence vectors.
    vectors: NDArray[np.float32]

    def feed(self) -> dict[str, NDArray[np.generic]]:
        return {
            "states": self.states[np.newaxis].astype(np.float32),
            "sides": self.sides[np.newaxis],
            "shared": self.shared[np.newaxis],
            "vectors": self.vectors[np.newaxis],
        }


def joined(first: Analysis, second: Analysis | None) -> Inputs:
    """A message is first, and what it answers second."""
    if second is None:
        zeros = np.zeros(len(first.states), np.int64)
        return Inputs(first.states, zeros, zeros, np.stack([first.vector, np.zeros_like(first.vector)]))
    return Inputs(
        np.concatenate([first.states, second.states]),
        np.repeat([0, 1], [len(first.states), len(second.states)]),
        np.concatenate([_shared(first, second), _shared(second, first)]),
        np.stack([first.vector, second.vector]),
    )


def _shared(own: Analysis, other: Analysis) -> NDArray[np.int64]:
    theirs = set(other.ids)
    return np.array([0, *(id_ in theirs for id_ in own.ids), 0], np.int64)
