"""Ask an OpenAI-compatible endpoint for one JSON object, within a deadline."""

import json
import time
import urllib.error
import urllib.request
from concurrent.futures import Future
from dataclasses import dataclass, field
from datetime import UTC, datetime
from email.message import Message
from email.utils import parsedate_to_datetime
from http import HTTPStatus
from http.client import HTTPException
from threading import Thread
from typing import Any

MAX_ATTEMPTS = 3
FIRST_PAUSE_SECONDS = 0.25
MAX_REPLY_BYTES = 256 * 1024
_WORTH_RETRYING = (HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.TOO_MANY_REQUESTS, 500, 502, 503, 504)


class LlmError(Exception):
    """The message names the cause, and quotes neither the key, the question nor the reply."""


class _TryAgain(LlmError):
    def __init__(self, cause: str, after: float | None = None) -> None:
        super().__init__(cause)
        self.after = after


@dataclass(frozen=True)
class Endpoint:
    # The base that ends in /v1.
    url: str
    model: str
    api_key: str = field(default="", repr=False)
    # For one question, with all of its attempts.
    timeout_seconds: float = 10.0


def ask(endpoint: Endpoint, instructions: str, question: str, schema: dict[str, Any]) -> dict[str, Any]:
    """Return the object that the model answered with. Whether it fits `schema` is for the caller to check."""
    body = {
        "model": endpoint.model,
        "messages": [{"role": "system", "content": instructions}, {"role": "user", "content": question}],
        "response_format": {
            "type": "json_schema",
            "json_schema": {"name": "answer", "strict": True, "schema": schema},
        },
    }
    deadline = time.monotonic() + endpoint.timeout_seconds
    attempt = 1
    while True:
        try:
            return _answer(_post_by(deadline, endpoint, json.dumps(body).encode()))
        except _TryAgain as error:
            pause = FIRST_PAUSE_SECONDS * 2 ** (attempt - 1) if error.after is None else error.after
            # Asking sooner than Retry-After allows is no option, so a wait beyond the deadline ends it.
            if attempt == MAX_ATTEMPTS or time.monotonic() + pause >= deadline:
                raise LlmError(str(error)) from None
            time.sleep(pause)
            attempt += 1


def _post_by(deadline: float, endpoint: Endpoint, body: bytes) -> bytes:
    """A socket's time-out starts anew with each byte, so the deadline is kept from outside."""
    reply: Future[bytes] = Future()
    seconds = max(deadline - time.monotonic(), 0.01)

    def post() -> None:
        try:
            reply.set_result(_post(endpoint, body, seconds))
        except LlmError as error:
            reply.set_exception(error)

    Thread(target=post, daemon=True).start()
    try:
        return reply.result(seconds)
    except TimeoutError:
        raise LlmError("no answer in time") from None


class _NoRedirects(urllib.request.HTTPRedirectHandler):
    """A redirect would take the key and the text to a host that nobody configured."""

    def redirect_request(self, *args: Any, **kwargs: Any) -> None:
        return None


def _post(endpoint: Endpoint, body: bytes, seconds: float) -> bytes:
    if not endpoint.url.startswith(("http://", "https://")):
        raise LlmError("the address is not http or https")
    headers = {"Content-Type": "application/json"}
    if endpoint.api_key:
        headers["Authorization"] = f"Bearer {endpoint.api_key}"
    try:
        request = urllib.request.Request(f"{endpoint.url.rstrip('/')}/chat/completions", body, headers)  # noqa: S310 - checked above
        with urllib.request.build_opener(_NoRedirects).open(request, timeout=seconds) as response:
            return bytes(response.read(MAX_REPLY_BYTES))
    except urllib.error.HTTPError as error:
        error.close()
        if error.code in _WORTH_RETRYING:
            raise _TryAgain(f"status {error.code}", _retry_after(error.headers)) from None
        raise LlmError(f"status {error.code}") from None
    except (OSError, HTTPException, ValueError) as error:
        raise _TryAgain(f"no connection ({type(error).__name__})") from None


def _retry_after(headers: Message) -> float | None:
    value = headers.get("Retry-After", "").strip()
    try:
        if value.replace(".", "", 1).isdecimal():
            return float(value)
        return max((parsedate_to_datetime(value) - datetime.now(UTC)).total_seconds(), 0.0)
    except (ValueError, TypeError):
        return None


def _answer(raw: bytes) -> dict[str, Any]:
    try:
        content = json.loads(raw)["choices"][0]["message"]["content"]
        # Servers that ignore response_format tend to put a code fence round the object.
        return dict(json.loads(content[content.index("{") : content.rindex("}") + 1]))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise LlmError("the reply is not the JSON that was asked for") from None
