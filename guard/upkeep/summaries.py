"""A closed conversation leaves one summary: its weightiest memories, in their own words."""

from collections.abc import Sequence
from contextlib import suppress
from uuid import UUID

from django.db.models import Q
from django.utils import timezone

from classifier.relations import MAX_CHARACTERS
from guard.audit.journal import Actor, audited
from guard.conversations import trajectory
from guard.conversations.models import Conversation
from guard.errors import Invalid
from guard.intake import composing, extracting, settling
from guard.memories import records, vault
from guard.memories.locks import hold_off_erasure, lock_subjects
from guard.memories.models import Making, Memory, Status
from guard.memories.weight import weigh
from guard.outbox import broker
from guard.policy import tuning
from guard.workspaces import clearance

MAX_LINES = 7


def summarise(workspace_id: UUID, ids: Sequence[UUID]) -> None:
    for run in Conversation.objects.filter(workspace_id=workspace_id, id__in=ids, summary_due=True):
        composition = _compose(run)
        with audited(Actor(workspace_id)) as journal:
            hold_off_erasure(workspace_id)
            lock_subjects(workspace_id, [run.subject])
            run.refresh_from_db()
            # A summary that someone deleted is not made again.
            if run.summary is None or run.summary.status != Status.DELETED:
                previous = run.summary if run.summary and run.summary.status == Status.ACTIVE else None
                run.summary = (composition and composing.admit(journal, composition, previous)) or previous
            run.summary_due = False
            run.save(update_fields=["summary", "summary_due"])
    broker.wake(ids)


def _compose(run: Conversation) -> composing.Composition | None:
    if not (chosen := _what_mattered(run)):
        return None
    writes = vault.disclose(chosen)
    lines = [f"{run.last_turn_at:%Y-%m-%d}:", *(f"- {writes[memory.id].content}" for memory in chosen)]
    # The lines passed one by one. Should they not together, they are still there to be recalled.
    with suppress(Invalid):
        return composing.compose(chosen, "\n".join(lines), Making.SUMMARY)
    return None


def _what_mattered(run: Conversation) -> list[Memory]:
    """Only what somebody vouches for, since the summary would sink to the lowest trust in it."""
    turns = trajectory.of_subject(run.workspace_id, run.subject).filter(conversation=run.name)
    extracting.extract(run.workspace_id, list(turns.filter(unread=True).values_list("id", flat=True)))
    own = Memory.objects.defer("terms").filter(workspace_id=run.workspace_id, subject=run.subject, space=None)
    said = own.filter(conversation=run.name)
    settling.settle(run.workspace_id, list(said.filter(status=Status.PENDING).values_list("id", flat=True)))
    now, decay = timezone.now(), tuning.current(run.workspace_id).decay
    standing = own.filter(
        Q(conversation=run.name) | Q(id__in=said.values("duplicate_of")),
        records.current(now),
        clearance.consented(run.workspace_id),
    )
    fit = [
        memory
        for memory in standing.exclude(memory_type="").filter(expires_at=None)
        if memory.vouches and isinstance(memory.content, str) and len(memory.content) <= MAX_CHARACTERS
    ]
    fit.sort(key=lambda memory: -weigh(memory, decay, now).value)
    return sorted(fit[:MAX_LINES], key=lambda memory: memory.sequence)
