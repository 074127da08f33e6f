"""The shelves that this process keeps. Postgres says which of their rows still stand."""

import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field

from guard.recall import shelves
from guard.recall.shelves import Shelf

MAX_BYTES = 160 * 2**20
# So many stay whatever their size, or a large space would load for every read.
ALWAYS_KEPT = 8
# Checking a shelf takes about a millisecond for each thousand memories.
LARGE = 5000
# A large shelf that may lag is checked after ten times as long as the last check took, within these seconds.
LEAST_LAG, MOST_LAG, REST_FACTOR = 2.0, 10.0, 10


@dataclass
class _Entry:
    shelf: Shelf | None = None
    marks: bytes = b""
    good_until: float = 0.0
    size: int = 0
    refreshing: threading.Lock = field(default_factory=threading.Lock)


class _Stock:
    def __init__(self) -> None:
        self._entries: OrderedDict[Hashable, _Entry] = OrderedDict()
        self._size = 0
        self._lock = threading.Lock()

    def entry(self, name: Hashable) -> _Entry:
        with self._lock:
            entry = self._entries.setdefault(name, _Entry())
            self._entries.move_to_end(name)
            return entry

    def resize(self, name: Hashable, entry: _Entry, size: int) -> None:
        """The least recently used go."""
        with self._lock:
            if self._entries.get(name) is entry:
                self._size += size - entry.size
                entry.size = size
            while self._size > MAX_BYTES and len(self._entries) > ALWAYS_KEPT:
                self._size -= self._entries.popitem(last=False)[1].size

    # Erasure calls it by this name.
    def cache_clear(self) -> None:
        with self._lock:
            self._entries.clear()
            self._size = 0


_stock = _Stock()


def shelf(name: Hashable, fetch_marks: Callable[[], list[bytes]], *, may_lag: bool = False) -> Shelf:
    """The memories that `fetch_marks` names. What is unchanged since the last call with `name` is reused."""
    entry = _stock.entry(name)
    kept = entry.shelf
    lags = may_lag and kept is not None and len(kept) >= LARGE
    if kept is not None and lags and (time.monotonic() < entry.good_until or entry.refreshing.locked()):
        return kept
    with entry.refreshing:
        started, marks = time.monotonic(), b"".join(fetch_marks())
        if entry.shelf is None or marks != entry.marks or not entry.shelf.columns["stamp"].all():
            parts = shelves.gather(marks, [] if entry.shelf is None else [entry.shelf])
            entry.shelf = shelves.joined(parts).narrowed()
            entry.marks = marks
            _stock.resize(name, entry, entry.shelf.size + len(marks))
        now = time.monotonic()
        entry.good_until = now + min(max(REST_FACTOR * (now - started), LEAST_LAG), MOST_LAG)
        return entry.shelf
