"""Write, read and delete memories."""

import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any, TypeAlias
from uuid import UUID

from memguard_client.errors import NotFound, StillPending
from memguard_client.exchange import Plan, backoff, fetch, given, pages, store
from memguard_client.link import Link
from memguard_client.results import Memory, SourceClass

MemoryRef: TypeAlias = Memory | UUID | str


def remember(
    link: Link,
    subject: str,
    content: Any,
    *,
    key: str | None = None,
    source_class: SourceClass | None = None,
    source: str | None = None,
    conversation: str | None = None,
    derived_from: Iterable[MemoryRef] = (),
    metadata: Mapping[str, Any] | None = None,
    classes: Sequence[str] | None = None,
    space: str | None = None,
    importance: float | None = None,
    stated_at: datetime | str | None = None,
    expires_at: datetime | str | None = None,
    idempotency_key: str | None = None,
    wait: float | None = None,
) -> Plan[Memory]:
    """Write a memory, as `unknown` unless `source_class` says more. Its status tells what became of it."""
    body = {"subject": subject, "content": content} | given(
        key=key,
        source_class=source_class,
        source=source,
        conversation=conversation,
        derived_from=ids_of(derived_from) or None,
        metadata=metadata,
        classes=classes,
        space=space,
        importance=importance,
        stated_at=stated_at,
        expires_at=expires_at,
    )
    return Memory.from_json((yield from store(link, "memories/", body, idempotency_key, wait)))


def remember_many(
    link: Link,
    items: Iterable[Mapping[str, Any]],
    *,
    idempotency_key: str | None = None,
    wait: float | None = None,
) -> Plan[list[Memory]]:
    """Write up to 500 memories, each with the fields of `remember`. If one is refused, none is stored."""
    rows = [{**item, "derived_from": ids_of(item.get("derived_from") or ())} for item in items]
    if not rows:
        return []
    reply = yield from store(link, "memories/batch/", {"items": rows}, idempotency_key, wait)
    return [Memory.from_json(row) for row in reply["results"]]


def get(link: Link, id: MemoryRef, *, conversation: str | None = None) -> Plan[Memory]:
    """Fetch one version, in any status."""
    return Memory.from_json((yield from fetch(link, "GET", _path(id), params={"conversation": conversation})))


def wait_for(link: Link, id: MemoryRef, *, timeout: float = 60) -> Plan[Memory]:
    """Return a write once it is no longer pending, as `remember` would have, or raise `StillPending`."""
    deadline, attempt = time.monotonic() + timeout, 0
    while (memory := (yield from get(link, id))).pending:
        if (left := deadline - time.monotonic()) <= 0:
            raise StillPending("pending", f"Memory {memory.id} is stored, and has no outcome yet.")
        yield min(backoff(min(attempt, 3)), left)
        attempt += 1
    if memory.duplicate_of:
        return replace((yield from get(link, memory.duplicate_of)), relation="duplicate")
    return memory


def memories(
    link: Link,
    subject: str,
    *,
    status: str = "active",
    key: str | None = None,
    conversation: str | None = None,
    limit: int | None = None,
) -> Plan[list[Memory]]:
    """List a subject's memories, newest first, through every page. `status` may be "all"."""
    params = {"subject": subject, "status": status, "key": key, "conversation": conversation}
    return [Memory.from_json(row) for row in (yield from pages(link, "memories/", params, limit))]


def versions(link: Link, id: MemoryRef, *, limit: int | None = None) -> Plan[list[Memory]]:
    """List a memory's versions, newest first."""
    return [Memory.from_json(row) for row in (yield from pages(link, f"{_path(id)}versions/", {}, limit))]


def forget(link: Link, id: MemoryRef) -> Plan[Memory]:
    """Delete reversibly. A memory that outranks the key stays active, and has the `case_id` of a review."""
    return Memory.from_json((yield from fetch(link, "DELETE", _path(id))))


def restore(link: Link, id: MemoryRef) -> Plan[Memory]:
    """Undo a deletion or an archival, or make an earlier version the active one again."""
    return Memory.from_json((yield from fetch(link, "POST", f"{_path(id)}restore/")))


def recall(
    link: Link,
    subject: str,
    query: str,
    *,
    limit: int | None = None,
    conversation: str | None = None,
    memory_types: Sequence[str] | None = None,
    tiers: Sequence[int] | None = None,
    key_prefix: str | None = None,
    since: datetime | str | None = None,
    until: datetime | str | None = None,
    metadata: Mapping[str, Any] | None = None,
    as_of: datetime | str | None = None,
    spaces: Sequence[str] | None = None,
) -> Plan[list[Memory]]:
    """Search a subject's active memories, best first."""
    body = given(
        subject=subject,
        query=query,
        limit=limit,
        conversation=conversation,
        memory_types=memory_types,
        tiers=tiers,
        key_prefix=key_prefix,
        since=since,
        until=until,
        metadata=metadata,
        as_of=as_of,
        spaces=spaces,
    )
    return [Memory.from_json(row) for row in (yield from fetch(link, "POST", "recall/", body))["results"]]


def ids_of(memories: Iterable[MemoryRef]) -> list[str]:
    return [one.id if isinstance(one, Memory) else str(one) for one in memories]


def _path(memory: MemoryRef) -> str:
    # Parsed, so that an id from a model cannot name another route, such as "batch".
    (text,) = ids_of([memory])
    try:
        return f"memories/{UUID(text)}/"
    except ValueError:
        raise NotFound("not_found", "There is no such memory: an id is a UUID.") from None
