"""Histograms that all processes on all machines add up in Redis. Observing touches only local memory."""

import json
import math
import os
import threading
import time
from bisect import bisect_left
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field

from redis import RedisError

from guard.outbox import broker

Labels = tuple[str, ...]

REQUESTS, WRITES = "requests", "writes"
# In seconds. Redis keeps counts by position, so other bounds need another _KEY.
BOUNDS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 15, 60, 300, math.inf)
FLUSH_SECONDS = 1

_KEY = "memguard:tallies:1:"
_SUM = -1


@dataclass
class Series:
    counts: list[int] = field(default_factory=lambda: [0] * len(BOUNDS))
    seconds: float = 0


class _Unsent:
    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.amounts: defaultdict[tuple[str, Labels, int], float] = defaultdict(float)
        self.has_sender = False


_unsent = _Unsent()
# A child has neither the sending thread nor a claim to its parent's counts.
os.register_at_fork(after_in_child=lambda: _Unsent.__init__(_unsent))


def observe(histogram: str, labels: Labels, seconds: float) -> None:
    """Labels must come from a small, fixed set, and never from a caller."""
    with _unsent.lock:
        _unsent.amounts[histogram, labels, bisect_left(BOUNDS, seconds)] += 1
        # The clocks of two machines may differ.
        _unsent.amounts[histogram, labels, _SUM] += max(seconds, 0)
        if not _unsent.has_sender:
            _unsent.has_sender = True
            threading.Thread(target=_keep_flushing, name="tallies", daemon=True).start()


def flush() -> None:
    """What Redis does not take is dropped. It keeps nothing through a restart either."""
    with _unsent.lock:
        amounts, _unsent.amounts = _unsent.amounts, defaultdict(float)
    with suppress(RedisError), broker.client().pipeline() as pipeline:
        for (histogram, labels, position), amount in amounts.items():
            pipeline.hincrbyfloat(_KEY + histogram, json.dumps([position, *labels]), amount)
        pipeline.execute()


def read(histogram: str) -> dict[Labels, Series]:
    found: defaultdict[Labels, Series] = defaultdict(Series)
    for name, amount in broker.client().hgetall(_KEY + histogram).items():
        position, *labels = json.loads(name)
        if position == _SUM:
            found[tuple(labels)].seconds = float(amount)
        else:
            found[tuple(labels)].counts[position] = round(float(amount))
    return found


def _keep_flushing() -> None:
    while True:
        time.sleep(FLUSH_SECONDS)
        flush()
