"""Remove old turns and receipts, keeping only what says that a conversation saw untrusted content."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime, timedelta
from uuid import UUID

from django.db.models import Exists, OuterRef, Q, QuerySet

from guard.audit.actions import Action
from guard.audit.journal import Actor, audited
from guard.conversations import recording
from guard.conversations.models import Receipt, Turn, TurnLink
from guard.errors import Invalid
from guard.memories.locks import lock_for_erasure
from guard.memories.models import Memory
from guard.policy.decay import MAX_DAYS
from guard.screening.vocabulary import Trust
from guard.upkeep.fading import EXPIRED
from guard.upkeep.models import Retention
from guard.workspaces.access import Caller

CHUNK = 1000
# Marks a turn that stays only for its taint and fingerprints.
STUB = "retention.stub"
_RECEIPT_STUB = Q(memory_ids=[], skill_ids=[], taints=True)


def current(workspace_id: UUID) -> Retention:
    return Retention.objects.filter(workspace_id=workspace_id).first() or Retention(workspace_id=workspace_id)


def configure(caller: Caller, turn_days: int | None, receipt_days: int | None) -> Retention:
    caller.require_every_subject()
    days = {"turn_days": turn_days, "receipt_days": receipt_days}
    if not all(one is None or 1 <= one <= MAX_DAYS for one in days.values()):
        raise Invalid("retention", f"Retention is 1 to {MAX_DAYS:,} days, or none.")
    with audited(caller.actor) as journal:
        stored, _ = Retention.objects.update_or_create(workspace_id=caller.workspace_id, defaults=days)
        journal.add(Action.RETENTION_SET, turn_days=turn_days, receipt_days=receipt_days)
    return stored


def due(retention: Retention, now: datetime) -> dict[str, int]:
    return {"turns": _old_turns(retention, now).count(), "receipts": _old_receipts(retention, now).count()}


def remove_turns(actor: Actor, now: datetime) -> Iterator[int]:
    """Chunk by chunk, for as long as the caller goes on asking."""
    workspace_id = actor.workspace_id
    old = _old_turns(current(workspace_id), now).values_list("id", "subject", "contact_tokens")
    while chunk := list(old[:CHUNK]):
        tokens: dict[str, set[str]] = defaultdict(set)
        for _, subject, held in chunk:
            tokens[subject].update(held)
        with audited(actor) as journal:
            lock_for_erasure(workspace_id)
            _strip(Turn.objects.filter(id__in=[id_ for id_, _, _ in chunk]))
            for subject in filter(tokens.get, tokens):
                recording.drop_unused_contacts(workspace_id, subject, tokens[subject])
            journal.add(Action.RETENTION_APPLIED, turns=len(chunk))
        yield len(chunk)


def remove_receipts(actor: Actor, now: datetime) -> Iterator[int]:
    receipts = Receipt.objects.filter(workspace_id=actor.workspace_id)
    stubs = receipts.filter(_RECEIPT_STUB, subject=OuterRef("subject"), conversation=OuterRef("conversation"))
    old = _old_receipts(current(actor.workspace_id), now).annotate(has_stub=Exists(stubs))
    while chunk := list(old[:CHUNK]):
        # Any other trust can still turn out to be none, when a turn arrives late or an approval is undone.
        handed = Memory.objects.filter(id__in={id_ for read in chunk for id_ in read.memory_ids})
        safe = set(handed.filter(trust__in=[Trust.SYSTEM, Trust.USER]).values_list("id", flat=True))
        kept = {
            (read.subject, read.conversation): read.id
            for read in chunk
            if read.conversation
            and not read.has_stub
            and (read.taints or not safe.issuperset(read.memory_ids))
        }.values()
        with audited(actor) as journal:
            receipts.filter(id__in=kept).update(memory_ids=[], skill_ids=[], taints=True, counted=True)
            receipts.filter(id__in={read.id for read in chunk}.difference(kept)).delete()
            journal.add(Action.RETENTION_APPLIED, receipts=len(chunk))
        yield len(chunk)


def _strip(turns: QuerySet[Turn]) -> None:
    """An untrusted turn stays as a stub, unless it names no value and a later one taints in its stead."""
    later = Turn.objects.filter(
        **{name: OuterRef(name) for name in ("workspace_id", "subject", "conversation")},
        taints=True,
        sequence__gt=OuterRef("sequence"),
    )
    turns.filter(Q(taints=False) | Q(Exists(later)), untrusted_value_hashes=[]).only("id").delete()
    TurnLink.objects.filter(turn__in=turns).delete()
    turns.update(content=EXPIRED, name="", contact_tokens=[], memory_ids=[], expired=True, reasons=[STUB])


def _old_turns(retention: Retention, now: datetime) -> QuerySet[Turn]:
    if retention.turn_days is None:
        return Turn.objects.none()
    before = now - timedelta(days=retention.turn_days)
    turns = Turn.objects.filter(workspace_id=retention.workspace_id, created_at__lt=before)
    return turns.filter(unread=False, pending=False).exclude(reasons=[STUB])


def _old_receipts(retention: Retention, now: datetime) -> QuerySet[Receipt]:
    if retention.receipt_days is None:
        return Receipt.objects.none()
    before = now - timedelta(days=retention.receipt_days)
    return Receipt.objects.filter(workspace_id=retention.workspace_id, created_at__lt=before).exclude(
        _RECEIPT_STUB
    )
