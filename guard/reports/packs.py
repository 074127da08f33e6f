"""Freeze a period's report and events into a signed file, and hand out signed files."""

import hashlib
import uuid
from dataclasses import asdict
from uuid import UUID

from django.db.models import QuerySet
from django.utils import timezone

from guard.audit import anchors, checkpoints, signing
from guard.audit.actions import Action
from guard.audit.journal import audited
from guard.audit.models import Checkpoint, Event, Pack
from guard.errors import Conflict, Invalid, NotFound, TooLarge
from guard.reports import building, exports, offline
from guard.reports.exports import Download
from guard.reports.periods import Period
from guard.workspaces.access import Caller

# Ed25519 signs a file in one piece, so all of it is in memory.
MAX_EVENTS = 100_000


def freeze(caller: Caller, period: Period) -> Pack:
    """A broken chain does not stop it: the pack says so, and is then the evidence."""
    caller.require_every_subject()
    _require_freezable(caller, period)
    id_, key_id = uuid.uuid4(), anchors.server_key_id()
    report = building.build(caller, period, whole_chain=True)
    rows = Event.objects.filter(
        workspace_id=caller.workspace_id, number__range=(report.first_event, report.last_event)
    )
    events = [record for chunk in exports.event_chunks(caller.workspace_id, rows) for record in chunk]
    head = {"format": offline.FORMAT, "id": id_, "key_id": key_id, "frozen_by": caller.name}
    stated = asdict(report)
    if differences := offline.differences(stated, events):
        raise Conflict("not_reconciled", f"The totals do not match the events: {', '.join(differences)}.")
    document = signing.sign(anchors.server_key(), [head | {"report": stated}, *events])
    if report.chain.ok:
        checkpoints.sign(caller.workspace_id, report.chain.events)
    with audited(caller.actor) as journal:
        pack = Pack.objects.create(
            id=id_,
            workspace_id=caller.workspace_id,
            since=period.since,
            until=period.until,
            time_zone=report.time_zone,
            complete=report.complete,
            events=report.events,
            chain_ok=report.chain.ok,
            frozen_at=report.made_at,
            frozen_by=caller.name,
            key_id=key_id,
            sha256=hashlib.sha256(document.encode()).hexdigest(),
            document=document,
        )
        journal.add(Action.PACK_FROZEN, id_, since=str(pack.since), until=str(pack.until), sha256=pack.sha256)
    return pack


def visible(caller: Caller) -> QuerySet[Pack]:
    caller.require_every_subject()
    return Pack.objects.filter(workspace_id=caller.workspace_id).defer("document").order_by("-frozen_at")


def visible_checkpoints(caller: Caller) -> QuerySet[Checkpoint]:
    caller.require_every_subject()
    return Checkpoint.objects.filter(workspace_id=caller.workspace_id).order_by("-number")


def pack_file(caller: Caller, pack_id: UUID) -> Download:
    if caller.subjects or not (pack := visible(caller).defer(None).filter(id=pack_id).first()):
        raise NotFound("pack")
    return Download(f"audit-pack-{pack.since}-{pack.until}.jsonl", signing.MEDIA_TYPE, [pack.document])


def checkpoint_file(caller: Caller, checkpoint_id: UUID) -> Download:
    if caller.subjects or not (found := visible_checkpoints(caller).filter(id=checkpoint_id).first()):
        raise NotFound("checkpoint")
    return Download(f"checkpoint-{found.number}.jsonl", signing.MEDIA_TYPE, [found.document])


def public_key_file() -> Download:
    pem = signing.to_pem(anchors.server_key().public_key())
    return Download("memguard-public-key.pem", "application/x-pem-file", [pem])


def _require_freezable(caller: Caller, period: Period) -> None:
    if period.start > timezone.now():
        raise Invalid("period", "The period has not begun.")
    first, last = building.span(caller.workspace_id, period)
    if (count := last - first + 1) > MAX_EVENTS:
        raise TooLarge(
            "pack_too_large", f"The period has {count:,} events, and a pack holds {MAX_EVENTS:,}. Shorten it."
        )
