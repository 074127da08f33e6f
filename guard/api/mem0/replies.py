"""Memories, writes and histories in Mem0's shapes."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from typing import Any
from uuid import UUID

from guard.api.mem0 import evidence, options, scopes
from guard.memories import records
from guard.memories.models import Memory, Status
from guard.recall import reading
from guard.recall.reading import Reading
from guard.screening.strings import as_text
from guard.screening.write import Write
from guard.workspaces.access import Caller

Row = dict[str, Any]

_EVENTS = {Status.PENDING: "PENDING", Status.QUARANTINED: "HELD", Status.BLOCKED: "BLOCKED"}


def created_at(memory: Memory, write: Write) -> datetime:
    """An update carries the first version's date along."""
    return options.moment(scopes.tags_of(write.metadata).get("created_at")) or memory.stated_at


def facts(memory: Memory, write: Write) -> Row:
    """What a filter can ask about."""
    return {
        "id": str(memory.series),
        "memory": as_text(write.content),
        **scopes.ids_of(memory.subject, write.metadata),
        "metadata": {name: value for name, value in write.metadata.items() if name != scopes.TAGS},
        "categories": [memory.memory_type] if memory.memory_type else [],
        "created_at": created_at(memory, write),
        "updated_at": memory.created_at,
    }


def memory(found: Memory, write: Write) -> Row:
    row = facts(found, write)
    last_moment = found.expires_at and found.expires_at - timedelta(microseconds=1)
    return row | {
        "memory": evidence.shown(found, write),
        "created_at": row["created_at"].isoformat(),
        "updated_at": row["updated_at"].isoformat(),
        "expiration_date": last_moment.date().isoformat() if last_moment else None,
        "trust": found.trust,
        "evidence_only": not found.vouches,
    }


def memories(readings: Sequence[Reading], fields: Sequence[str]) -> list[Row]:
    rows = [
        memory(item.memory, item.write) | ({} if item.score is None else {"score": item.score})
        for item in readings
        if item.write
    ]
    return [{name: row[name] for name in row if name in ("id", *fields)} for row in rows] if fields else rows


def written(caller: Caller, ids: Sequence[UUID]) -> list[Row]:
    """What became of the caller's own writes, in order. One may have been erased since."""
    found = records.known(caller).select_related("duplicate_of").in_bulk(ids)
    writes = [found[id_] for id_ in ids if id_ in found]
    readings = reading.echo(caller, [one.duplicate_of or one for one in writes])
    return [_outcome(one, item) for one, item in zip(writes, readings, strict=True)]


def _outcome(write: Memory, item: Reading) -> Row:
    # Text that is not for the caller is empty, not null: callers join these strings.
    row = memory(item.memory, item.write) if item.write else {"id": str(item.memory.series), "memory": ""}
    outcome = {"event": _event(write), "status": item.memory.status, "reasons": write.reasons}
    return row | outcome | {"data": {"memory": row["memory"]}}


def _event(write: Memory) -> str:
    if write.held:
        return _EVENTS.get(Status(write.status), "BLOCKED")
    if write.activated_at is None:
        return "NONE"
    return "ADD" if write.series == write.id else "UPDATE"


def history(readings: Sequence[Reading], latest: Memory) -> Iterator[Row]:
    """`readings` are the versions that were ever active, oldest first."""
    before = None
    for at, item in enumerate(readings):
        text = evidence.shown(item.memory, item.write) if item.write else None
        yield _change(item, "UPDATE" if at else "ADD", item.memory.created_at, before, text)
        before = text
    if readings and latest.status == Status.DELETED:
        yield _change(Reading(latest, None), "DELETE", latest.retired_at or latest.created_at, None, None)


def _change(item: Reading, event: str, at: datetime, old: str | None, new: str | None) -> Row:
    row = facts(item.memory, item.write or Write(""))
    return {name: row[name] for name in (*scopes.IDS, "metadata", "categories")} | {
        "id": str(item.memory.id),
        "memory_id": row["id"],
        "event": event,
        "old_memory": old,
        "new_memory": new,
        "created_at": at.isoformat(),
        "updated_at": at.isoformat(),
    }
