"""Append to a workspace's chain, and verify it."""

import hmac
import json
from dataclasses import dataclass
from datetime import UTC
from uuid import UUID

from django.conf import settings
from django.utils import timezone

from guard.audit.models import ChainHead, Event


@dataclass(frozen=True)
class Verification:
    ok: bool
    events: int
    broken_at: int | None = None
    problem: str | None = None


def start(workspace_id: UUID) -> None:
    head = ChainHead(workspace_id=workspace_id)
    head.seal = _seal(head)
    head.save(force_insert=True)


def append(workspace_id: UUID, events: list[Event]) -> None:
    """Link and store `events`. Call it last in a transaction: it holds the workspace's one chain lock."""
    head = ChainHead.objects.select_for_update().get(workspace_id=workspace_id)
    # Resealing a forged head would launder it, so such a head keeps its bad seal.
    intact = hmac.compare_digest(head.seal, _seal(head))
    now = timezone.now()
    for event in events:
        event.number, event.at = head.number + 1, now
        event.digest = _link(head.digest, event)
        head.number, head.digest = event.number, event.digest
    if intact:
        head.seal = _seal(head)
    Event.objects.bulk_create(events, batch_size=1000)
    head.save(force_update=True)


def verify(workspace_id: UUID) -> Verification:
    """Check every event up to the head as it stands now; later ones wait for the next check."""
    head = ChainHead.objects.filter(workspace_id=workspace_id).first()
    if head is None:
        return Verification(False, 0, None, "The chain's head is missing.")
    events = Event.objects.filter(workspace_id=workspace_id)
    count, digest = 0, ""
    for event in events.filter(number__lte=head.number).order_by("number").iterator(chunk_size=2000):
        if event.number != count + 1:
            return Verification(False, count, count + 1, "An event is missing.")
        if event.digest != _link(digest, event):
            return Verification(False, count, event.number, "An event was altered.")
        count, digest = event.number, event.digest
    if (count, digest) != (head.number, head.digest) or head.seal != _seal(head):
        return Verification(False, count, count + 1, "The end of the chain was removed or altered.")
    # One statement, so that an append in progress is seen whole or not at all.
    newest = ChainHead.objects.filter(workspace_id=workspace_id).values("number")
    if events.filter(number__gt=newest).exists():
        return Verification(False, count, count + 1, "An event stands beyond the chain's head.")
    return Verification(True, count)


def _link(previous: str, event: Event) -> str:
    return _mac(
        "event",
        previous,
        event.workspace_id,
        event.number,
        event.at.astimezone(UTC).isoformat(timespec="microseconds"),
        event.action,
        event.actor_kind,
        event.actor_id,
        event.target_id,
        event.data,
    )


def _seal(head: ChainHead) -> str:
    return _mac("head", head.workspace_id, head.number, head.digest)


def _mac(*parts: object) -> str:
    message = json.dumps(parts, sort_keys=True, separators=(",", ":"), default=str)
    return hmac.new(settings.MEMGUARD_AUDIT_KEY.encode(), message.encode(), "sha256").hexdigest()
