"""The prepared folder: its files, and the manifest whose presence says that they are complete."""

import fcntl
import hashlib
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from classifier.encoder.model import LAYERS, EncoderUnavailable

FORMAT = 3  # raise it when the files would be built differently, and old folders are rebuilt

GRAPH = "graph.onnx"
UPPER_GRAPH = "upper.onnx"
# ONNX Runtime runs a whole graph whichever output is asked for, and screening reads only six layers.
HALVES = {GRAPH: range(6), UPPER_GRAPH: range(6, LAYERS)}
WORDS = "words.f16"
TOKENIZER = "tokenizer.model"
FILES = (*HALVES, WORDS, TOKENIZER)
MANIFEST = "manifest.json"


def is_prepared(directory: Path) -> bool:
    """Tell, from the manifest and file sizes alone, whether the folder is complete and current."""
    try:
        manifest = _read_manifest(directory)
        return manifest["format"] == FORMAT and all(
            (directory / name).stat().st_size == manifest["files"][name]["size"] for name in FILES
        )
    except (OSError, ValueError, KeyError, TypeError):
        return False


def check(directory: Path) -> None:
    """Raise unless the folder is prepared and the files that get parsed are intact."""
    if not is_prepared(directory):
        raise EncoderUnavailable(
            f"The encoder in {directory} is not prepared, or is incomplete. `memguard up` prepares it."
        )
    recorded = _read_manifest(directory)["files"]
    # Hashing the word table would read 192 MB at every start, of which a process needs little.
    for name in (*HALVES, TOKENIZER):
        if sha256(directory / name) != recorded[name].get("sha256"):
            raise EncoderUnavailable(
                f"The encoder's {name} is damaged. Delete {directory}, and `memguard up` prepares it again."
            )


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@contextmanager
def locked(directory: Path) -> Iterator[None]:
    """Admit one writer at a time. The kernel frees the lock of a killed one."""
    directory.mkdir(parents=True, exist_ok=True)
    with (directory / ".lock").open("a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Write beside `path` and rename, so that a process that has mapped the old file keeps it whole."""
    partial = path.with_name(f"{path.name}.partial")
    try:
        with partial.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def mark_incomplete(directory: Path) -> None:
    (directory / MANIFEST).unlink(missing_ok=True)


def mark_complete(directory: Path) -> None:
    files = {
        name: {"size": (directory / name).stat().st_size, "sha256": sha256(directory / name)}
        for name in FILES
    }
    with replacing(directory / MANIFEST) as file:
        file.write(json.dumps({"format": FORMAT, "files": files}, indent=2).encode())


def _read_manifest(directory: Path) -> Any:
    return json.loads((directory / MANIFEST).read_bytes())
