"""Tell one build of the detectors from another."""

import hashlib
from functools import cache
from pathlib import Path


@cache
def digest() -> str:
    """Of this package's code, patterns and weights, so that nobody has to remember to raise a number."""
    found = hashlib.sha256()
    for path in sorted(Path(__file__).parent.rglob("*")):
        if path.is_file() and path.suffix != ".pyc" and "__pycache__" not in path.parts:
            found.update(hashlib.sha256(path.read_bytes()).digest())
    return found.hexdigest()
