"""Closeness of meaning, with the encoder loaded only when it is needed."""

from __future__ import annotations

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from classifier import encoder
from guard.screening.origin.cache import DigestCache

# 12 MB of vectors.
_CACHE: DigestCache[NDArray[np.float32]] = DigestCache(8192)
# In characters, with a fixed cost for each text: about 50 sentences, or 150 words.
_BUDGET = 6000
_FIXED_COST = 30
_LONGEST = 400


class Vectors:
    """The encoder's budget for one question. Past it, nothing is close to anything."""

    def __init__(self, directory: Path) -> None:
        self._directory = directory
        self._seen: dict[str, NDArray[np.float32]] = {}
        self._left = _BUDGET

    def cosine(self, first: str, second: str) -> float:
        one, other = self._vector(first[:_LONGEST]), self._vector(second[:_LONGEST])
        return 0.0 if one is None or other is None else float(one @ other)

    def _vector(self, text: str) -> NDArray[np.float32] | None:
        # Cached texts are charged too, so that an answer never depends on what was asked before.
        if text not in self._seen and self._left > 0:
            self._left -= _FIXED_COST + len(text)
            self._seen[text] = _CACHE.get(
                f"{self._directory}\n{text}", lambda: encoder.load(self._directory).encode([text])[0]
            )
        return self._seen.get(text)
