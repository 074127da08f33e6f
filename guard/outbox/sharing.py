"""Let a handler give its worker to others, and go on later from where it stopped."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

SLICE_SECONDS = 0.1


class GiveWay(Exception):
    """The handler's message goes to the back of the queue for long work."""


@dataclass(frozen=True)
class _Slice:
    ends_at: float
    is_for_short_work: bool


_current: ContextVar[_Slice | None] = ContextVar("slice", default=None)


@contextmanager
def time_slice(*, for_short_work: bool) -> Iterator[None]:
    token = _current.set(_Slice(time.monotonic() + SLICE_SECONDS, for_short_work))
    try:
        yield
    finally:
        _current.reset(token)


def may_give_way() -> bool:
    """Outside a delivery there is no message to come back with."""
    return _current.get() is not None


def before_long_work() -> None:
    """A short write may find a long one of its subject ahead of it."""
    if (current := _current.get()) and current.is_for_short_work:
        raise GiveWay


def give_way_if_due() -> None:
    """Call it after a step that is committed, so that each delivery makes progress."""
    if (current := _current.get()) and time.monotonic() > current.ends_at:
        raise GiveWay
