"""Hand freed memory back to the system. By itself, glibc returns only what lies at the end of a heap."""

import ctypes
import time
from functools import cache
from typing import Any

EVERY_SECONDS = 10

_due = 0.0


def trim_if_due(**_signal: Any) -> None:
    global _due
    if time.monotonic() > _due:
        _due = time.monotonic() + EVERY_SECONDS
        trim()


def trim() -> None:
    if release := _malloc_trim():
        release(0)


@cache
def _malloc_trim() -> Any:
    """Other C libraries lack it."""
    return getattr(ctypes.CDLL(None), "malloc_trim", None)
