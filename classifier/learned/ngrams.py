"""The hashed character n-grams of texts, which the cheap linear models read."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

BITS = 18
BUCKETS = 1 << BITS
LONGEST_GRAM = 5
_MIX = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True, slots=True)
class Grams:
    """A sparse matrix with a row of unit length for each text, sorted by row."""

    rows: NDArray[np.intp]
    buckets: NDArray[np.intp]
    scales: NDArray[np.float64]

    def scores(self, weights: NDArray[np.float32]) -> NDArray[np.float64]:
        """Return a logit for each text. The last weight is the bias."""
        sums = np.bincount(self.rows, weights[self.buckets], len(self.scales))
        return np.asarray(sums * self.scales + weights[-1], dtype=np.float64)


def grams(texts: Sequence[str]) -> Grams:
    """An n-gram counts once in a text, so that repeating harmless words buys nothing."""
    joined = "".join([f" {text} " for text in texts]).encode("utf-32-le", "replace")
    characters = np.frombuffer(joined, "<u4").astype(np.uint64)
    owners = np.repeat(np.arange(len(texts)), np.array([len(text) + 2 for text in texts], dtype=np.intp))
    hashes = np.zeros(len(characters), np.uint64)
    cells = []
    for last in range(LONGEST_GRAM):
        count = max(len(characters) - last, 0)
        hashes = (hashes[:count] + characters[last:] + np.uint64(1)) * _MIX
        hashes ^= hashes >> np.uint64(29)
        buckets = ((hashes * _MIX) >> np.uint64(64 - BITS)).astype(np.intp)
        cells.append((owners[:count] << BITS | buckets)[owners[:count] == owners[last:]])
    ordered = np.sort(np.concatenate(cells))
    distinct = ordered[np.diff(ordered, prepend=-1) != 0]
    rows = distinct >> BITS
    return Grams(
        rows, distinct & (BUCKETS - 1), np.maximum(np.bincount(rows, minlength=len(texts)), 1) ** -0.5
    )
