"""Keep the encoder's token states on disk, as computing them is most of the cost of training."""

import sqlite3
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from classifier.encoder import DIMENSIONS, Encoder
from classifier.encoder.model import REVISION

LAYERS = (6, 8, 10, 12)


class StateCache:
    def __init__(self, directory: Path, encoder: Encoder) -> None:
        directory.mkdir(parents=True, exist_ok=True)
        name = "-".join(map(str, (REVISION[:8], *LAYERS)))
        self._encoder = encoder
        self._database = sqlite3.connect(directory / f"{name}.sqlite", timeout=60, isolation_level=None)
        self._database.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF;"
            "CREATE TABLE IF NOT EXISTS states (text TEXT PRIMARY KEY, states BLOB)"
        )

    def states(self, text: str, layers: Sequence[int]) -> NDArray[np.float16]:
        """Return an array shaped (layers, tokens, dimensions)."""
        row = self._database.execute("SELECT states FROM states WHERE text = ?", (text,)).fetchone()
        if row is None:
            row = (self._encoder.token_states(text, LAYERS).astype("<f2").tobytes(),)
            self._database.execute("INSERT OR IGNORE INTO states VALUES (?, ?)", (text, *row))
        every = np.frombuffer(row[0], "<f2").reshape(len(LAYERS), -1, DIMENSIONS)
        return every[[LAYERS.index(layer) for layer in layers]]
