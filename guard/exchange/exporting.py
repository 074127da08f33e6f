"""Export a workspace's memories, or some subjects', with their history and lineage."""

import hashlib
import json
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import IO, Any

from django.db import connection, transaction
from django.db.models import Model, Q
from django.utils import timezone

from guard.audit import anchors
from guard.audit.actions import Action
from guard.audit.journal import record
from guard.exchange import selection
from guard.exchange.formats import archive, archive_schema
from guard.exchange.formats.archive_records import Record
from guard.exchange.selection import Progress, unwatched
from guard.memories import conflicts, records
from guard.memories.models import Derivation, Freeze, Memory
from guard.policy import tuning, versions
from guard.recall import reading
from guard.screening.policy import Policy
from guard.workspaces.access import Caller
from guard.workspaces.models import ApiKey, Consent, Space, Workspace

FILE_NAME = "memguard-export.jsonl"
# A memory has up to four parts of 64 KB.
CHUNK = 200


@dataclass(frozen=True)
class Export:
    # Nameless, and at its start. Whoever asked closes it.
    file: IO[bytes]
    memories: int
    # Left out, because their class of data is closed to the caller.
    withheld: int


def export(caller: Caller, subjects: Collection[str] = (), progress: Progress = unwatched) -> Export:
    """Everything as of one moment. No subjects means all that the caller may know of."""
    caller, file = selection.narrowed(caller, subjects), selection.nameless_file()
    with transaction.atomic(durable=True), connection.cursor() as cursor:
        cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
        total = records.visible(caller).count()
        withheld = records.known(caller).count() - total
        header = {
            "workspace_id": caller.workspace_id,
            "workspace": Workspace.objects.get(id=caller.workspace_id).name,
            "exported_at": timezone.now(),
            "subjects": sorted(caller.subjects) or None,
        }
        for line in archive.lines(header, _records(caller, total, progress), withheld, anchors.server_key()):
            file.write(line.encode())
    facts = {"memories": total, "withheld": withheld, "subjects": len(caller.subjects) or None}
    record(caller.actor, Action.EXPORT_MADE, None, format="memories", **facts)
    file.seek(0)
    return Export(file, total, withheld)


def digest_of(policy: Policy) -> str:
    return hashlib.sha256(json.dumps(policy.to_document(), sort_keys=True).encode()).hexdigest()


def _records(caller: Caller, total: int, progress: Progress) -> Iterator[Record]:
    workspace_id, memories = caller.workspace_id, records.visible(caller)
    yield {
        "type": "settings",
        "decay": tuning.current(workspace_id).decay.to_document(),
        "policy_digest": digest_of(versions.current(workspace_id).policy),
        "freezes": Freeze.objects.filter(workspace_id=workspace_id).count(),
    }
    spaces = Space.objects.filter(workspace_id=workspace_id)
    ids = memories.values("id")
    tables = {
        "space": (spaces.filter(id__in=memories.values("space")) if caller.subjects else spaces).order_by(
            "name"
        ),
        "writer": ApiKey.objects.filter(id__in=memories.values("credential")).order_by("created_at"),
        "consent": caller.scope(Consent.objects.filter(withdrawn_at=None)).order_by("granted_at"),
    }
    for kind, rows in tables.items():
        yield from (_record(kind, row) for row in rows.iterator(CHUNK))
    remaining, done = memories.select_related("space").order_by("sequence").iterator(CHUNK), 0
    while chunk := list(islice(remaining, CHUNK)):
        yield from map(_memory, reading.inspect(chunk))
        progress(done := done + len(chunk), total)
    # With those that leave the selection, so that subjects can be moved one by one.
    links = Derivation.objects.filter(Q(child__in=ids) | Q(parent__in=ids))
    yield from (_record("link", link) for link in links.order_by("id").iterator())
    for case in (
        conflicts.visible(caller).prefetch_related("settlements").order_by("created_at").iterator(CHUNK)
    ):
        steps = [_members("settlement", step) for step in case.settlements.all()]
        yield _record("conflict", case, settlements=steps, confidence=min(case.confidence, 1.0))


def _memory(item: reading.Reading) -> Record:
    memory: Memory = item.memory
    return _record(
        "memory",
        memory,
        **item.shown.parts(),
        space=memory.space.name if memory.space else None,
        writer=memory.credential_id,
        confidence=min(memory.confidence, 1.0),
        findings=[finding.to_json() for finding in item.findings],
        absences=[[gap.lower, gap.upper] for gap in memory.absences if not gap.isempty],
    )


def _record(kind: str, row: Model, /, **given: Any) -> Record:
    return {"type": kind, **_members(kind, row, **given)}


def _members(kind: str, row: Model, /, **given: Any) -> Record:
    """The members that the schema lists. Those not given are the row's columns of the same names."""
    return {
        name: given[name] if name in given else row.serializable_value(name)
        for name in archive_schema.members(kind)
    }
