"""Let a request wait for its writes to settle."""

import threading
import time
from collections.abc import Sequence
from uuid import UUID

from django.db import connection

from guard.memories.models import Memory, Status
from guard.outbox import broker

# Fewer than the web server's 128 threads, so that reads are answered however many writes wait.
MAX_WAITERS = 100
# The wake-up is only a hint, and is lost with Redis.
POLL_SECONDS = 0.5

_places = threading.BoundedSemaphore(MAX_WAITERS)


def wait_for(ids: Sequence[UUID], seconds: float) -> None:
    """Return when none of the writes is pending, when time is up, or at once if too many are waiting."""
    if seconds <= 0 or not _places.acquire(blocking=False):
        return
    try:
        deadline = time.monotonic() + seconds
        while (left := deadline - time.monotonic()) > 0 and (last := _last_pending(ids)):
            # Hand the connection back to the pool for the length of the sleep.
            connection.close()
            broker.sleep_until_woken(last, min(left, POLL_SECONDS))
    finally:
        _places.release()


def _last_pending(ids: Sequence[UUID]) -> UUID | None:
    pending = Memory.objects.filter(id__in=ids, status=Status.PENDING)
    return pending.order_by("-sequence").values_list("id", flat=True).first()
