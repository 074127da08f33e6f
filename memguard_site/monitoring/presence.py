"""How many workers and schedulers there are. It goes by Redis's clock, as those of machines differ."""

import uuid
from contextlib import suppress

from redis import RedisError

from guard.outbox import broker

EVERY_SECONDS = 5
LIFE_SECONDS = 3 * EVERY_SECONDS

# Containers share host names and process ids. A worker's two lanes are forked after this, and count as one.
_START = uuid.uuid4().hex


def mark(role: str) -> None:
    with suppress(RedisError):
        now = _now()
        broker.client().zadd(_key(role), {_START: now})
        broker.client().zremrangebyscore(_key(role), 0, now - LIFE_SECONDS)


def count(role: str) -> int:
    return broker.client().zcount(_key(role), _now() - LIFE_SECONDS, "+inf")


def _now() -> int:
    return broker.client().time()[0]


def _key(role: str) -> str:
    return f"memguard:present:{role}"
