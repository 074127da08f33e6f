"""Redis: wake-ups and liveness marks. Nothing here is the truth, so it may vanish at any moment."""

import json
import time
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime
from functools import cache
from uuid import UUID

from django.conf import settings
from redis import Redis, RedisError
from redis.backoff import NoBackoff
from redis.retry import Retry

WAKE_UP_LIFE_SECONDS = 10
WORKER_MARK = "memguard:worker-alive"
WORKER_MARK_LIFE_SECONDS = 15
SENT_AT = "memguard_sent_at"
# The scheduler's tasks share the queues, and carry no such header.
TASKS_LOOKED_AT = 100


@cache
def client() -> Redis:
    return Redis.from_url(
        settings.MEMGUARD_REDIS_URL,
        socket_connect_timeout=1,
        socket_timeout=3,
        max_connections=1000,
        retry=Retry(NoBackoff(), 1),
    )


def wake(ids: Iterable[UUID]) -> None:
    """Tell whoever waits on one of `ids` to look at Postgres again."""
    with suppress(RedisError), client().pipeline(transaction=False) as pipeline:
        for id_ in ids:
            pipeline.rpush(_wake_up(id_), 1)
            pipeline.expire(_wake_up(id_), WAKE_UP_LIFE_SECONDS)
        pipeline.execute()


def sleep_until_woken(id_: UUID, seconds: float) -> None:
    try:
        # Redis reads a time-out that rounds to zero as "for ever".
        client().blpop([_wake_up(id_)], timeout=max(seconds, 0.01))
    except RedisError:
        time.sleep(seconds)


def oldest_nudge(queue: str) -> datetime | None:
    """When the nudge that is next in this Celery queue was sent. Raises `RedisError`."""
    for task in reversed(client().lrange(queue, -TASKS_LOOKED_AT, -1)):
        if sent_at := json.loads(task)["headers"].get(SENT_AT):
            return datetime.fromtimestamp(sent_at, UTC)
    return None


def mark_worker_alive() -> None:
    with suppress(RedisError):
        client().set(WORKER_MARK, 1, ex=WORKER_MARK_LIFE_SECONDS)


def worker_is_alive() -> bool:
    return bool(client().exists(WORKER_MARK))


def _wake_up(id_: UUID) -> str:
    return f"memguard:wake:{id_}"
