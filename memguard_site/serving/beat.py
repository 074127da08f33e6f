"""Schedulers that can run side by side: of all that find a task due, the first to claim it sends it."""

import time
from contextlib import suppress
from datetime import timedelta
from typing import Any

from celery.beat import PersistentScheduler, Scheduler
from redis import RedisError

from guard.outbox import broker
from memguard_site.monitoring import presence

# Short of the whole period, or a scheduler could find its own last claim still standing.
CLAIMED_SHARE = 0.9


def claim(name: str, period: timedelta) -> bool:
    """Without Redis nothing could be sent anyway."""
    with suppress(RedisError):
        return bool(broker.client().set(f"memguard:sent:{name}", 1, nx=True, px=period * CLAIMED_SHARE))
    return False


class Claiming(Scheduler):
    _marked_at = -float("inf")

    def apply_entry(self, entry: Any, producer: Any = None) -> None:
        if time.monotonic() - self._marked_at > presence.EVERY_SECONDS:
            self._marked_at = time.monotonic()
            presence.mark("scheduler")
        if claim(entry.name, entry.schedule.run_every):
            super().apply_entry(entry, producer)


class Remembering(Claiming, PersistentScheduler):
    """For `memguard up`, whose Redis forgets the claims at every stop."""


class Stateless(Claiming):
    """It finds everything due at its start, so that frequent restarts cannot starve the hourly tasks."""

    def setup_schedule(self) -> None:
        super().setup_schedule()
        for entry in self.schedule.values():
            if period := getattr(entry.schedule, "run_every", None):
                entry.last_run_at -= period
