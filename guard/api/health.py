"""Liveness and readiness. They need no key, and say nothing about any workspace."""

from collections.abc import Callable

from django.db import Error, connection
from django.http import HttpRequest, JsonResponse
from django.views.decorators.http import require_safe
from redis import RedisError

from classifier.encoder import EncoderUnavailable
from guard.errors import DATABASE_RETRY_SECONDS
from guard.memories.indexing import load_encoder
from guard.outbox import broker
from guard.screening.detection import warm_up
from guard.workspaces.access import Audience, open_to


@open_to(Audience.PUBLIC)
@require_safe
def healthz(request: HttpRequest) -> JsonResponse:
    return JsonResponse({"ok": True})


@open_to(Audience.PUBLIC)
@require_safe
def readyz(request: HttpRequest) -> JsonResponse:
    checks = {
        "database": _passes(_database_answers),
        "broker": _passes(broker.client().ping),
        "worker": _passes(broker.worker_is_alive),
        "encoder": _passes(load_encoder),
    }
    warm_up()
    ready = all(checks.values())
    response = JsonResponse({"ok": ready, **checks}, status=200 if ready else 503)
    if not ready:
        response["Retry-After"] = DATABASE_RETRY_SECONDS
    # Not being ready yet is an answer, which Django would log as a server error.
    response._has_been_logged = True  # type: ignore[attr-defined]
    return response


def _database_answers() -> bool:
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1")
    return True


def _passes(check: Callable[[], object]) -> bool:
    try:
        return bool(check())
    except (Error, RedisError, EncoderUnavailable):
        return False
