"""The word table: four fifths of the model, kept in a float16 file that all processes share."""

import mmap
from pathlib import Path
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray

from classifier.encoder.model import DIMENSIONS

TENSOR = "embeddings.word_embeddings.weight"
ROWS = 250_002  # the published table has further rows that no token reaches
ROWS_AT_ONCE = 8192


def write(weights: Path, file: BinaryIO) -> None:
    from safetensors import safe_open

    for start in range(0, ROWS, ROWS_AT_ONCE):
        # Opened anew each time, as every page read stays resident until the file is closed.
        with safe_open(weights, framework="numpy") as tensors:
            rows = tensors.get_slice(TENSOR)[start : min(start + ROWS_AT_ONCE, ROWS)]
        file.write(rows.astype("<f2").tobytes())


def open_table(path: Path) -> NDArray[np.float16]:
    with path.open("rb") as file:
        mapped = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    mapped.madvise(mmap.MADV_RANDOM)  # a text needs a few scattered rows: reading ahead is wasted
    return np.frombuffer(mapped, dtype="<f2").reshape(ROWS, DIMENSIONS)
