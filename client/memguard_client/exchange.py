"""Requests, retries, waiting and paging, with no input or output.

A plan is a generator. It yields a request to send or seconds to sleep, and is given the response or the
failure. The blocking and the async client run the same plans.
"""

import json
import random
import time
import uuid
from collections.abc import Generator, Mapping
from dataclasses import dataclass
from datetime import UTC, date, datetime
from email.utils import parsedate_to_datetime
from typing import Any, TypeAlias, TypeVar

import httpx2

from memguard_client import errors
from memguard_client.link import Link

T = TypeVar("T")
Outcome: TypeAlias = httpx2.Response | httpx2.RequestError | None
Plan: TypeAlias = Generator[httpx2.Request | float, Outcome, T]

FIRST_PAUSE, LONGEST_PAUSE = 0.25, 8.0
# Rates are counted by the minute. A server that asks for more is not waited for.
LONGEST_RETRY_AFTER = 60
LONGEST_SERVER_WAIT = 60
CONNECT_TIMEOUT = 5.0
PAGE_SIZE = 500


@dataclass(frozen=True)
class Reply:
    status: int
    body: Any


def send(
    link: Link,
    method: str,
    path: str,
    body: Any = None,
    params: Mapping[str, Any] | None = None,
    idempotency_key: str | None = None,
    wait: int | None = None,
) -> Plan[Reply]:
    request = _request(link, method.upper(), path, body, params, idempotency_key, wait)
    attempt = 0
    while True:
        outcome = yield request
        try:
            return _read(link, outcome)
        except errors.Unavailable as error:
            error.idempotency_key = request.headers.get("Idempotency-Key")
            if attempt >= link.retries or (error.retry_after or 0) > LONGEST_RETRY_AFTER:
                raise
            pause = max(error.retry_after or 0, backoff(attempt))
        yield pause
        attempt += 1


def fetch(
    link: Link, method: str, path: str, body: Any = None, params: Mapping[str, Any] | None = None
) -> Plan[Any]:
    return (yield from send(link, method, path, body, params)).body


def store(link: Link, path: str, body: Any, idempotency_key: str | None, wait: float | None) -> Plan[Any]:
    """Post a write, and wait for its outcome: a repeat under one key answers with the present state."""
    key = idempotency_key or str(uuid.uuid4())
    deadline = time.monotonic() + (link.wait if wait is None else wait)

    def post() -> Plan[Reply]:
        seconds = round(min(max(deadline - time.monotonic(), 0), LONGEST_SERVER_WAIT))
        return send(link, "POST", path, body, idempotency_key=key, wait=seconds)

    reply, attempt = (yield from post()), 0
    while reply.status == httpx2.codes.ACCEPTED and (left := deadline - time.monotonic()) > 0:
        yield min(backoff(attempt), left)
        attempt += 1
        try:
            reply = yield from post()
        except errors.Unavailable:
            # The write was acknowledged, so it is pending and not in doubt.
            break
    return reply.body


def pages(link: Link, path: str, params: Mapping[str, Any], limit: int | None) -> Plan[list[Any]]:
    rows: list[Any] = []
    cursor = None
    while limit is None or len(rows) < limit:
        size = PAGE_SIZE if limit is None else min(PAGE_SIZE, limit - len(rows))
        page = yield from fetch(link, "GET", path, params={**params, "limit": size, "cursor": cursor})
        rows += page["results"]
        # Behind a proxy `next` may name another host, so only its cursor is used.
        if not (cursor := httpx2.URL(page.get("next") or "").params.get("cursor")):
            break
    return rows


def backoff(attempt: int) -> float:
    return min(FIRST_PAUSE * 2.0 ** min(attempt, 16), LONGEST_PAUSE) * random.uniform(0.5, 1)  # noqa: S311 (jitter)


def given(**fields: Any) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value is not None}


def encode(body: Any) -> bytes:
    try:
        return json.dumps(body, ensure_ascii=False, allow_nan=False, default=_plain).encode()
    except UnicodeEncodeError:
        raise errors.Invalid("lone_surrogate", "A lone surrogate is not valid Unicode.") from None
    except (TypeError, ValueError, RecursionError) as error:
        raise errors.Invalid("not_json", f"The request cannot be written as JSON: {error}.") from None


def _plain(value: Any) -> Any:
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, uuid.UUID):
        return str(value)
    if isinstance(value, Mapping):
        return dict(value)
    raise TypeError(f"it holds a {type(value).__name__}")


def _request(
    link: Link,
    method: str,
    path: str,
    body: Any,
    params: Mapping[str, Any] | None,
    idempotency_key: str | None,
    wait: int | None,
) -> httpx2.Request:
    headers = {"Authorization": f"Bearer {link.key}", "User-Agent": "memguard-client"}
    if body is not None:
        headers["Content-Type"] = "application/json"
    if method == "POST":
        key = headers["Idempotency-Key"] = idempotency_key or str(uuid.uuid4())
        if not (key.isascii() and key.isprintable() and key == key.strip()):
            raise errors.Invalid("idempotency_key", "An idempotency key is printable ASCII, and not padded.")
    if wait is not None:
        headers["Prefer"] = f"wait={wait}" if wait else "respond-async"
    query = {
        name: _plain(value) if isinstance(value, date) else value
        for name, value in given(**params or {}).items()
    }
    timeout = httpx2.Timeout(
        link.timeout, connect=min(link.timeout, CONNECT_TIMEOUT), read=link.timeout + (wait or 0)
    )
    try:
        url = httpx2.URL(link.address(path))
        url = url.copy_merge_params(query) if query else url
    except (httpx2.InvalidURL, UnicodeEncodeError):
        raise errors.Invalid("bad_path", "The path or a parameter is too long, or not valid text.") from None
    content = None if body is None else encode(body)
    return httpx2.Request(
        method, url, headers=headers, content=content, extensions={"timeout": timeout.as_dict()}
    )


def _read(link: Link, outcome: Outcome) -> Reply:
    if not isinstance(outcome, httpx2.Response):
        cause = f"{type(outcome).__name__}: {outcome}".removesuffix(": ").replace(link.key, "[key]")
        code = "timeout" if isinstance(outcome, httpx2.TimeoutException) else "unreachable"
        raise errors.Unavailable(code, f"MemGuard at {link.url} did not answer ({cause}).")
    status = outcome.status_code
    if outcome.is_error:
        raise _refusal(link, outcome)
    if not outcome.is_success:
        detail = f"{link.url} redirects, and the key is not sent on. Give the final address."
        raise errors.Misconfigured("redirect", detail, status)
    if status == httpx2.codes.NO_CONTENT:
        return Reply(status, None)
    media_type = outcome.headers.get("Content-Type", "").partition(";")[0].strip()
    # An export is a file, in a format of its own.
    if "attachment" in outcome.headers.get("Content-Disposition", "") and media_type != "application/json":
        return Reply(status, outcome.content)
    try:
        return Reply(status, outcome.json())
    except ValueError:
        raise _stranger(link, status) from None


def _refusal(link: Link, response: httpx2.Response) -> errors.MemGuardError:
    status = response.status_code
    try:
        problem = json.loads(response.text.replace(link.key, "[key]"))
        error = errors.for_status(status)(str(problem["code"]), str(problem["detail"]), status, problem)
    except (ValueError, KeyError, TypeError):
        # A proxy's page. Its 404 must not pass for "no such memory".
        error = errors.for_status(status)("http_error", f"{link.url} answered with an error.", status)
        if not isinstance(error, errors.Unavailable) and status != httpx2.codes.CONTENT_TOO_LARGE:
            return _stranger(link, status)
    if isinstance(error, errors.Unavailable):
        error.retry_after = _seconds(response.headers.get("Retry-After", ""))
    return error


def _stranger(link: Link, status: int) -> errors.Misconfigured:
    detail = (
        f"The reply from {link.url} is not from MemGuard's API. "
        "Check the address, and that the server allows this host name."
    )
    return errors.Misconfigured("unexpected_reply", detail, status)


def _seconds(retry_after: str) -> float | None:
    if retry_after.isdecimal():
        return float(retry_after)
    try:
        return max((parsedate_to_datetime(retry_after) - datetime.now(UTC)).total_seconds(), 0)
    except (TypeError, ValueError):
        return None
