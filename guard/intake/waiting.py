"""Let a request wait for its writes or turns to settle."""

import threading
import time
from collections.abc import Callable, Sequence
from typing import Any
from uuid import UUID

from django.db import connection
from django.db.models import QuerySet

from guard.outbox import broker

# Fewer than the web server's 128 threads, so that reads are answered however many writes wait.
MAX_WAITERS = 100
# The wake-up is only a hint, and is lost with Redis.
POLL_SECONDS = 0.5

_places = threading.BoundedSemaphore(MAX_WAITERS)


def wait_for(pending: QuerySet[Any], seconds: float) -> None:
    """Return when no row is left in `pending`, when time is up, or at once if too many are waiting."""
    newest = pending.order_by("-sequence").values_list("id", flat=True)
    wait_while(lambda: list(newest[:1]), seconds)


def wait_while(pending: Callable[[], Sequence[UUID]], seconds: float) -> None:
    """The same for a function that returns what is pending, newest first."""
    if seconds <= 0 or not _places.acquire(blocking=False):
        return
    try:
        deadline = time.monotonic() + seconds
        while (left := deadline - time.monotonic()) > 0 and (ids := pending()):
            # Hand the connection back to the pool for the length of the sleep.
            connection.close()
            broker.sleep_until_woken(ids[0], min(left, POLL_SECONDS))
    finally:
        _places.release()
