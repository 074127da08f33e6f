"""A stopped or swamped worker cannot report itself, so the web process stands in for it."""

import logging
import time
from contextlib import suppress
from threading import Thread

from django.core.signals import request_started
from django.db import connection
from redis import RedisError

from guard.alerts import monitoring, notifying
from guard.alerts.thresholds import MIN_LAG_SECONDS
from guard.outbox import broker

logger = logging.getLogger(__name__)

TICK_SECONDS = 30


def start(**_: object) -> None:
    """Runs on a process's first request: a thread that was started before the fork would stay behind."""
    if request_started.disconnect(start):
        Thread(target=_watch, name="watchdog", daemon=True).start()


def tick(last_sign: float, now: float) -> float:
    """Run the monitors and send what is due if the workers are silent. Return when they last were not."""
    with suppress(RedisError):
        if broker.worker_is_alive():
            return now
    # One missed sign is a restart or a long task.
    if now - last_sign > TICK_SECONDS + MIN_LAG_SECONDS / 2:
        try:
            monitoring.check_all(silent_seconds=int(now - last_sign))
            notifying.send_overdue(TICK_SECONDS)
        except Exception as error:
            logger.warning("The watchdog could not stand in: %s", type(error).__name__)
    return last_sign


def _watch() -> None:
    last_sign = time.monotonic()
    while True:
        time.sleep(TICK_SECONDS)
        last_sign = tick(last_sign, time.monotonic())
        connection.close()
