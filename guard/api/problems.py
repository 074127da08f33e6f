"""Errors as RFC 9457 problem documents."""

import logging
from collections.abc import Iterator
from http import HTTPStatus
from typing import Any

from django.core.exceptions import SuspiciousOperation
from django.http import HttpRequest, JsonResponse
from django.views.decorators.csrf import csrf_exempt
from rest_framework.exceptions import APIException, ValidationError

from guard.errors import DATABASE_RETRY_SECONDS, Invalid, Refusal, Unavailable
from guard.screening.strings import child_path
from guard.sql.statements import OUTAGES

logger = logging.getLogger(__name__)

MAX_LISTED_ERRORS = 20


class Fault(Refusal):
    status = 500


def as_refusal(error: Exception) -> Refusal:
    if isinstance(error, Refusal):
        return error
    if isinstance(error, ValidationError):
        errors = [{"pointer": path, "detail": text} for path, text in _flatten(error.detail)][
            :MAX_LISTED_ERRORS
        ]
        detail = " ".join(f"{item['pointer'][1:]}: {item['detail']}".removeprefix(": ") for item in errors)
        return Invalid("invalid", detail, errors=errors)
    if isinstance(error, APIException):
        refusal = Refusal(error.default_code, str(error.detail))
        refusal.status = error.status_code
        return refusal
    if isinstance(error, SuspiciousOperation):
        return Invalid("invalid", str(error))
    if isinstance(error, OUTAGES):
        logger.error("The database is unavailable: %s", type(error).__name__)
        return Unavailable(
            "database_unavailable",
            "The database is unavailable. Try again.",
            retry_after=DATABASE_RETRY_SECONDS,
        )
    logger.error("A request failed", exc_info=error)
    return Fault("server_error", "The server failed. The cause is in its log.")


def render(refusal: Refusal) -> JsonResponse:
    document = {
        "type": f"urn:memguard:problem:{refusal.code}",
        "title": HTTPStatus(refusal.status).phrase,
        "status": refusal.status,
        "detail": refusal.detail,
        "code": refusal.code,
        **refusal.extra,
    }
    response = JsonResponse(document, status=refusal.status, content_type="application/problem+json")
    if refusal.status == HTTPStatus.UNAUTHORIZED:
        response["WWW-Authenticate"] = "Bearer"
    if "retry_after" in refusal.extra:
        response["Retry-After"] = refusal.extra["retry_after"]
    return response


@csrf_exempt
def no_route(request: HttpRequest) -> JsonResponse:
    refusal = Refusal("not_found", "There is no such route or id. Routes end with a slash; see /api/docs/.")
    refusal.status = HTTPStatus.NOT_FOUND
    return render(refusal)


def _flatten(detail: Any, path: str = "") -> Iterator[tuple[str, str]]:
    if isinstance(detail, dict):
        for name, inner in detail.items():
            yield from _flatten(inner, path if name == "non_field_errors" else child_path(path, name))
    elif isinstance(detail, list):
        for index, inner in enumerate(detail):
            yield from _flatten(inner, path if isinstance(inner, str) else child_path(path, index))
    else:
        yield path, str(detail)
