"""Let a handler give its worker to others, and go on later from where it stopped."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

SLICE_SECONDS = 0.1

_slice_ends: ContextVar[float | None] = ContextVar("slice_ends", default=None)


class GiveWay(Exception):
    """The handler's message goes to the back of the queue for long work."""


@contextmanager
def time_slice() -> Iterator[None]:
    token = _slice_ends.set(time.monotonic() + SLICE_SECONDS)
    try:
        yield
    finally:
        _slice_ends.reset(token)


def may_give_way() -> bool:
    """Outside a delivery there is no message to come back with."""
    return _slice_ends.get() is not None


def give_way_if_due() -> None:
    """Call it after a step that is committed, so that each delivery makes progress."""
    if (end := _slice_ends.get()) is not None and time.monotonic() > end:
        raise GiveWay
