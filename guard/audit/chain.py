"""Append to a workspace's chain, and verify it."""

import hmac
import json
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC
from typing import Any
from uuid import UUID

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone

from guard.audit import anchors
from guard.audit.anchors import Anchor
from guard.audit.models import ChainHead, Event
from guard.errors import Invalid
from guard.sql import rows
from guard.sql.queries import prepared

_LINKED = ("workspace_id", "number", "at", "action", "actor_kind", "actor_id", "target_id", "data", "digest")


@dataclass(frozen=True)
class Verification:
    ok: bool
    events: int
    broken_at: int | None = None
    problem: str | None = None

    @property
    def summary(self) -> str:
        if self.ok:
            return f"The chain is whole: {self.events:,} events."
        where = f" at event {self.broken_at}" if self.broken_at else ""
        return f"The chain is broken{where}. {self.problem}"


def start(workspace_id: UUID) -> None:
    head = ChainHead(workspace_id=workspace_id)
    head.seal = _seal(head)
    head.save(force_insert=True)


def append(workspace_id: UUID, events: list[Event]) -> None:
    """Link and store `events`. Call it last in a transaction: it holds the workspace's one chain lock."""
    if (head := next(iter(_locked_head(workspace_id)), None)) is None:
        raise ChainHead.DoesNotExist
    # Resealing a forged head would launder it, so such a head keeps its bad seal.
    intact = is_sealed(head)
    now = timezone.now()
    for event in events:
        event.number, event.at = head.number + 1, now
        event.digest = _link(head.digest, event)
        head.number, head.digest = event.number, event.digest
    if intact:
        head.seal = _seal(head)
    rows.insert(events)
    rows.update(head, ("number", "digest", "seal"))


@prepared
def _locked_head(workspace_id: UUID) -> QuerySet[ChainHead]:
    return ChainHead.objects.select_for_update().filter(workspace_id=workspace_id)


def verify(workspace_id: UUID, *, after: int = 0, also: Sequence[Anchor] = ()) -> Verification:
    """Check every event up to the head as it stands now; later ones wait for the next check.

    The chain must also agree with every kept checkpoint, and with those in `also`.
    Events up to number `after` are taken as sound.
    """
    # Before the head is read, or a checkpoint signed meanwhile would seem to lie beyond it.
    documents = anchors.documents(workspace_id, after)
    result = _verify_links(workspace_id, after)
    if not result.ok:
        return result
    signed = list(also)
    for document, number in documents.items():
        try:
            signed.append(anchors.read(workspace_id, document))
        except Invalid:
            return Verification(False, result.events, number, "The checkpoint of this event was altered.")
    return _verify_anchors(workspace_id, result.events, signed)


def _verify_anchors(workspace_id: UUID, count: int, signed: list[Anchor]) -> Verification:
    events = Event.objects.filter(workspace_id=workspace_id, number__in={anchor.number for anchor in signed})
    digests = dict(events.values_list("number", "digest"))
    agreed = 0
    for anchor in sorted(signed, key=lambda anchor: anchor.number):
        name = f"the checkpoint of {anchor.signed_at:%Y-%m-%d %H:%M} UTC"
        if anchor.number > count:
            problem = f"It was cut short or put back: {name} covers {anchor.number:,} events."
            return Verification(False, count, count + 1, problem)
        if digests.get(anchor.number) != anchor.digest:
            agreed = min(agreed, anchor.number - 1)
            problem = f"Between there and event {anchor.number}, it departs from what {name} signed."
            return Verification(False, agreed, agreed + 1, problem)
        agreed = anchor.number
    return Verification(True, count)


def _verify_links(workspace_id: UUID, after: int) -> Verification:
    head = ChainHead.objects.filter(workspace_id=workspace_id).first()
    if head is None:
        return Verification(False, 0, None, "The chain's head is missing.")
    events = Event.objects.filter(workspace_id=workspace_id)
    trusted = events.filter(number=after, number__lte=head.number).values_list("number", "digest")
    count, digest = (trusted.first() if after else None) or (0, "")
    unchecked = events.filter(number__lte=head.number)
    if count:
        unchecked = unchecked.filter(number__gt=count)
    event: Any
    for event in unchecked.order_by("number").values_list(*_LINKED, named=True).iterator(chunk_size=2000):
        if event.number != count + 1:
            return Verification(False, count, count + 1, "An event is missing.")
        if event.digest != _link(digest, event):
            return Verification(False, count, event.number, "An event was altered.")
        count, digest = event.number, event.digest
    if (count, digest) != (head.number, head.digest) or not is_sealed(head):
        return Verification(False, count, count + 1, "The end of the chain was removed or altered.")
    # One statement, so that an append in progress is seen whole or not at all.
    newest = ChainHead.objects.filter(workspace_id=workspace_id).values("number")
    if events.filter(number__gt=newest).exists():
        return Verification(False, count, count + 1, "An event stands beyond the chain's head.")
    return Verification(True, count)


def is_sealed(head: ChainHead) -> bool:
    """Whether this installation's key sealed the head."""
    return hmac.compare_digest(head.seal, _seal(head))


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
