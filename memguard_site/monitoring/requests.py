"""Give each request an id, a line in the log and a place in the latency histogram."""

import logging
import re
import time
import uuid
from http import HTTPStatus

from django.conf import settings
from django.http import HttpRequest, HttpResponseBase

from guard.outbox import tallies
from guard.screening.redaction import remove_secrets
from memguard_site.middleware import Handler
from memguard_site.monitoring import logs
from memguard_site.network import PROBES

logger = logging.getLogger(__name__)

HEADER = "X-Request-ID"
METHODS = frozenset({"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"})

_UUID = re.compile(r"[0-9a-f]{8}(-?[0-9a-f]{4}){3}-?[0-9a-f]{12}")
_PLAIN = re.compile(r"[A-Za-z0-9][A-Za-z0-9._-]{0,63}")


def observe(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        began, given = time.perf_counter(), request.META.get("HTTP_X_REQUEST_ID", "")
        id_ = request.id = given if is_harmless(given) else uuid.uuid4().hex  # type: ignore[attr-defined]
        previous = logs.request_id.set(id_)
        try:
            response = get_response(request)
            response[HEADER] = id_
            _record(request, response.status_code, time.perf_counter() - began)
        finally:
            logs.request_id.reset(previous)
        return response

    return middleware


def is_harmless(id_: str) -> bool:
    if _UUID.fullmatch(id_):
        return True
    return bool(_PLAIN.fullmatch(id_)) and not remove_secrets(id_).findings


def _record(request: HttpRequest, status: int, seconds: float) -> None:
    method, route = request.method if request.method in METHODS else "other", _route(request)
    tallies.observe(tallies.REQUESTS, (route, str(method), str(status)), seconds)
    fields = {
        "method": method,
        "route": route,
        "status": status,
        "ms": round(seconds * 1000, 1),
        "client": request.META.get("REMOTE_ADDR"),
    }
    is_routine = route in PROBES or (route == "static" and status < HTTPStatus.BAD_REQUEST)
    logger.log(logging.DEBUG if is_routine else logging.INFO, "request", extra={"fields": fields})


def _route(request: HttpRequest) -> str:
    """The pattern and never the path, which can hold a subject or a token."""
    if match := request.resolver_match:
        return "/" + match.route.removeprefix("^").removesuffix("$")
    return "static" if request.path.startswith(str(settings.STATIC_URL)) else "unmatched"
