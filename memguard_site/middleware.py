"""What every request and response passes through."""

from collections.abc import Callable
from contextlib import suppress
from http import HTTPStatus

from django.http import HttpRequest, HttpResponseBase

from guard.api.parsing import body_stream

CONTENT_SECURITY_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)

# More than any honest mistake; beyond it the connection is simply closed.
MAX_DISCARDED_BYTES = 128 * 2**20
DISCARD_STEP = 2**20

Handler = Callable[[HttpRequest], HttpResponseBase]


def browser_headers(get_response: Handler) -> Handler:
    """Keep hostile stored text inert in a browser."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        response.setdefault("Content-Security-Policy", CONTENT_SECURITY_POLICY)
        response.setdefault("Cache-Control", "no-store")
        return response

    return middleware


def discard_unread_body(get_response: Handler) -> Handler:
    """Most clients send the whole body before they read, and would see a broken pipe, not the refusal."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        if response.status_code >= HTTPStatus.BAD_REQUEST:
            with suppress(OSError):
                for _ in range(MAX_DISCARDED_BYTES // DISCARD_STEP):
                    if not body_stream(request).read(DISCARD_STEP):
                        break
        return response

    return middleware
