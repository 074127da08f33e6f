"""The calling key, and every route that has no method of its own."""

from collections.abc import Mapping
from typing import Any

from memguard_client.exchange import Plan, fetch, pages, send
from memguard_client.link import Link
from memguard_client.results import KeyInfo


def whoami(link: Link) -> Plan[KeyInfo]:
    """Describe the key: its workspace, role, ceiling, subjects and grants."""
    return KeyInfo.from_json((yield from fetch(link, "GET", "key/")))


def request(
    link: Link,
    method: str,
    path: str,
    *,
    json: Any = None,
    params: Mapping[str, Any] | None = None,
    idempotency_key: str | None = None,
    wait: int | None = None,
) -> Plan[Any]:
    """Call a route under /api/v1/, with retries. Return its JSON, a file's bytes, or None for a 204.

    Put a subject or a name into `path` with `segment`. `wait` is how long the server waits for an outcome.
    """
    return (yield from send(link, method, path, json, params, idempotency_key, wait)).body


def request_all(
    link: Link, path: str, *, params: Mapping[str, Any] | None = None, limit: int | None = None
) -> Plan[list[Any]]:
    """Return the `results` of a paged list, through every page."""
    return (yield from pages(link, path, params or {}, limit))
