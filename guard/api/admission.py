"""Find the key behind a request, and hold it to its state and its rate."""

from datetime import datetime

from django.http import HttpRequest
from redis import RedisError

from guard.errors import RateLimited, Refusal, Unauthenticated
from guard.outbox import broker
from guard.workspaces import keys
from guard.workspaces.access import Caller
from guard.workspaces.models import ApiKey


def identify(request: HttpRequest, schemes: tuple[str, ...] = ("bearer",)) -> ApiKey:
    scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() not in schemes:
        raise Unauthenticated("no_key", "Send an API key as Authorization: Bearer mg_….")
    if key := keys.find(secret.strip()):
        return key
    raise Unauthenticated("unknown_key", "The API key is not known.")


def count_request(key: ApiKey, now: datetime) -> int:
    """Return how far this request is over the key's rate for this minute; 0 or less is within it."""
    counter = f"memguard:rate:{key.id}:{int(now.timestamp()) // 60}"
    try:
        with broker.client().pipeline(transaction=False) as pipeline:
            pipeline.incr(counter)
            pipeline.expire(counter, 120)
            count, _ = pipeline.execute()
    except RedisError:
        # Losing Redis must not stop reads or writes.
        return 0
    return int(count) - key.rate_per_minute


def is_first_this_minute(caller: Caller, refusal: Refusal, now: datetime) -> bool:
    mark = f"memguard:refused:{caller.key_id}:{refusal.code}:{int(now.timestamp()) // 60}"
    try:
        return bool(broker.client().set(mark, 1, ex=120, nx=True))
    except RedisError:
        return False


def rate_limited(key: ApiKey, now: datetime) -> RateLimited:
    detail = f"This key is over its rate limit of {key.rate_per_minute:,} requests a minute."
    return RateLimited("rate_limited", detail, retry_after=60 - now.second)


def require_active(key: ApiKey, now: datetime) -> None:
    if (state := key.state(now)) != "active":
        raise Unauthenticated(f"key_{state}", f"The API key is {state}.")
    keys.note_use(key, now)
