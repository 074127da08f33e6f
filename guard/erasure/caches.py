"""Have every process drop what it remembers of recent texts."""

import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from typing import Any
from uuid import uuid4

from redis import RedisError

from guard.outbox import broker

MARK = "memguard:erased"
CHECK_SECONDS = 1.0
PACKAGES = ("guard.", "classifier.")


@dataclass
class _Seen:
    mark: object = None
    at: float = 0.0


_seen = _Seen()


def announce() -> None:
    clear()
    with suppress(RedisError):
        broker.client().set(MARK, uuid4().hex)


def catch_up(**_signal: Any) -> None:
    """Before a request or a task. A Redis that was flushed gets a new mark, so no erasure is missed."""
    if time.monotonic() - _seen.at < CHECK_SECONDS:
        return
    _seen.at = time.monotonic()
    try:
        with broker.client().pipeline(transaction=False) as pipeline:
            pipeline.set(MARK, uuid4().hex, nx=True)
            pipeline.get(MARK)
            mark = pipeline.execute()[1]
    except RedisError:
        mark = object()
    if mark != _seen.mark:
        _seen.mark = mark
        clear()


def clear() -> None:
    """Empty each module's bounded caches. The unbounded ones hold rules and models, never a caller's text."""
    for name, module in list(sys.modules.items()):
        if not name.startswith(PACKAGES):
            continue
        for value in list(vars(module).values()):
            # Asked of the type, since a lazy object would load itself to answer.
            if hasattr(type(value), "cache_clear") and not _is_unbounded(value):
                value.cache_clear()
    if encoders := sys.modules.get("classifier.encoder.runtime"):
        encoders.forget_texts()


def _is_unbounded(cache: Any) -> bool:
    return hasattr(cache, "cache_info") and cache.cache_info().maxsize is None
