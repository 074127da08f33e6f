"""Read a request's JSON body, within the size limit."""

from typing import Any

from django.conf import settings
from django.http import HttpRequest, UnreadablePostError

from guard.errors import Invalid, Refusal, TooLarge
from guard.screening.json_input import parse_json

MAX_BODY_BYTES = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
# A batch wraps each value in the body, its `items` and the item.
ENVELOPE_DEPTH = 3


class UnsupportedMediaType(Refusal):
    status = 415


def read_json(request: HttpRequest) -> dict[str, Any]:
    raw = read_bytes(request)
    if not raw:
        return {}
    if not (request.content_type or "").lower().endswith(("/json", "+json")):
        raise UnsupportedMediaType(
            "media_type", "Send the body as JSON, with Content-Type: application/json."
        )
    body = parse_json(raw, ENVELOPE_DEPTH)
    if not isinstance(body, dict):
        raise Invalid("wrong_type", "The body must be a JSON object.")
    return body


def body_stream(request: HttpRequest) -> Any:
    """Django takes a chunked body, which has no length, for an empty one."""
    chunked = "chunked" in request.headers.get("Transfer-Encoding", "")
    return request.META["wsgi.input"] if chunked else request


def read_bytes(request: HttpRequest) -> bytes:
    too_large = TooLarge(
        "body_too_large", f"The body is over the size limit of {MAX_BODY_BYTES // 2**20} MB."
    )
    length = request.META.get("CONTENT_LENGTH") or ""
    if length.isdigit() and int(length) > MAX_BODY_BYTES:
        raise too_large
    try:
        raw: bytes = body_stream(request).read(MAX_BODY_BYTES + 1)
    except UnreadablePostError:
        raise Invalid("incomplete_body", "The body ended early.") from None
    if len(raw) > MAX_BODY_BYTES:
        raise too_large
    return raw
