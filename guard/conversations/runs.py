"""Open and close conversations."""

from collections.abc import Sequence
from uuid import UUID

from django.db.models import QuerySet
from django.utils import timezone

from guard.audit.actions import Action
from guard.audit.journal import audited
from guard.conversations.models import Conversation
from guard.errors import NotFound
from guard.outbox.delivery import Topic, send
from guard.workspaces.access import Caller


def touch(workspace_id: UUID, subject: str, name: str) -> None:
    """A new turn opens its conversation, or opens it again."""
    Conversation.objects.bulk_create(
        [Conversation(workspace_id=workspace_id, subject=subject, name=name, last_turn_at=timezone.now())],
        update_conflicts=True,
        unique_fields=["workspace", "subject", "name"],
        update_fields=["last_turn_at", "closed_at"],
    )


def named(caller: Caller, subject: str, name: str) -> QuerySet[Conversation]:
    caller.require_subject(subject)
    return caller.scope(Conversation.objects.filter(subject=subject, name=name))


def close(caller: Caller, subject: str, name: str) -> UUID:
    """End a conversation, and have a worker summarise it. Closing it again changes nothing."""
    with audited(caller.actor) as journal:
        if (run := named(caller, subject, name).select_for_update().first()) is None:
            raise NotFound("conversation")
        if run.closed_at is None:
            run.closed_at, run.summary_due = timezone.now(), True
            run.save(update_fields=["closed_at", "summary_due"])
            journal.add(Action.CONVERSATION_CLOSED, run.id)
            send(caller.workspace_id, Topic.SUMMARISE, [run.id])
    return run.id


def outdate_summaries(memory_ids: Sequence[UUID]) -> None:
    """The next sweep makes these summaries anew, from what is left."""
    Conversation.objects.filter(summary__in=memory_ids).update(summary_due=True)
