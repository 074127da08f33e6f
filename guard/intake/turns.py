"""Record a conversation's turns."""

from collections.abc import Sequence
from dataclasses import dataclass
from uuid import UUID

from django.db import transaction

from guard.conversations import recording, runs
from guard.conversations.models import Turn, Watch
from guard.intake import retracing, stamps
from guard.memories import vault
from guard.memories.locks import hold_off_erasure
from guard.memories.models import Contact
from guard.outbox.delivery import Queue, Topic, send
from guard.screening.write import require_opaque
from guard.sql import rows
from guard.workspaces.access import Caller

CHUNK_TURNS = 20


@dataclass(frozen=True)
class Prepared:
    subject: str
    conversation: str
    turns: list[Turn]
    contacts: list[Contact]


def prepare(
    caller: Caller,
    subject: str,
    conversation: str,
    messages: Sequence[recording.Message],
    stamp: stamps.Stamp | None = None,
) -> Prepared:
    caller.require_subject(subject)
    require_opaque("subject", subject)
    require_opaque("conversation", conversation)
    drafts = [recording.draft(caller, subject, conversation, message) for message in messages]
    sealed = stamps.sealed(caller.workspace_id, subject, stamp) if stamp else ""
    for turn, _ in drafts:
        turn.sealed_stamp = sealed if turn.standing == Turn.Standing.USER else ""
    contacts = [contact for _, found in drafts for contact in found]
    return Prepared(subject, conversation, [turn for turn, _ in drafts], contacts)


def accept(caller: Caller, prepared: Prepared) -> list[UUID]:
    """Store the turns. A worker reads the user's, and holds untrusted ones against earlier writes."""
    with transaction.atomic(savepoint=False):
        late = [turn for turn in prepared.turns if turn.taints]
        where = (caller.workspace_id, prepared.subject, prepared.conversation)
        if late and not retracing.unexplained(*where).exists():
            late = []
        for turn in late:
            turn.pending = True
        if prepared.contacts:
            hold_off_erasure(caller.workspace_id)
            vault.store(prepared.contacts)
        spoken = [turn for turn in prepared.turns if turn.standing == Turn.Standing.USER]
        for turn in spoken:
            turn.unread = True
        rows.insert(prepared.turns)
        runs.touch(*where)
        queue = Queue.WRITES if len(spoken) == 1 else Queue.BATCHES
        for start in range(0, len(spoken), CHUNK_TURNS):
            chunk = spoken[start : start + CHUNK_TURNS]
            send(caller.workspace_id, Topic.EXTRACT, [turn.id for turn in chunk], queue)
        if late:
            send(caller.workspace_id, Topic.RETRACE, [turn.id for turn in late])
        tainting = [turn.id for turn in prepared.turns if turn.taints]
        watched = Watch.objects.filter(workspace_id=caller.workspace_id, conversation=prepared.conversation)
        if tainting and watched.exists():
            send(caller.workspace_id, Topic.RETRACE_SKILLS, tainting)
    return [turn.id for turn in prepared.turns]
