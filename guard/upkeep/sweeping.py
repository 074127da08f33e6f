"""One sweep of a workspace. It stops when its time is up, and the next goes on from there."""

import time
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime, timedelta
from typing import TypeVar
from uuid import UUID

from django.db.models import Q, QuerySet
from django.utils import timezone

from guard.audit.actions import Action
from guard.audit.journal import Actor, ActorKind, record
from guard.conversations.models import Conversation
from guard.intake import classifying
from guard.memories.locks import sweeping
from guard.memories.models import Archival, Status
from guard.outbox.delivery import Topic, send
from guard.policy import tuning
from guard.policy.decay import Decay
from guard.upkeep import compaction, fading, retention, summaries
from guard.upkeep.models import Sweep
from guard.workspaces.models import Workspace

T = TypeVar("T")

# For each of its steps, so that a backlog in one cannot starve the next.
STEP_SECONDS = 10.0
CLASSIFIED_AT_ONCE = 50
COUNTS = (
    "decayed",
    "expired",
    "compacted",
    "patterns",
    "tokens_saved",
    "conversations_closed",
    "turns_expired",
)


def schedule() -> None:
    for workspace_id in Workspace.objects.values_list("id", flat=True):
        send(workspace_id, Topic.TIDY)


def sweep_later(workspace_id: UUID, _ids: Sequence[UUID] = ()) -> None:
    sweep(Actor(workspace_id), timezone.now())


def sweep(actor: Actor, now: datetime) -> Sweep:
    workspace_id = actor.workspace_id
    decay, done = tuning.current(workspace_id).decay, Sweep(workspace_id=workspace_id)
    if actor.kind is not ActorKind.SERVER:
        record(actor, Action.SWEEP_STARTED)
    with sweeping(workspace_id):
        sum(_in_time(_classify_old(workspace_id)))
        done.conversations_closed = sum(_in_time(_summarise(actor, decay, now)))
        # Before decay, so that a pattern can stand in for episodes that are about to fade.
        savings = [saving for saving in _in_time(compaction.compact(actor, decay, now)) if saving.episodes]
        archived = [one for chunk in _in_time(fading.archive(actor, decay, now)) for one in chunk]
        done.turns_expired = sum(_in_time(fading.expire_turns(workspace_id, decay, now)))
        sum(_in_time(retention.remove_turns(actor, now)))
        sum(_in_time(retention.remove_receipts(actor, now)))
    done.patterns, done.compacted = len(savings), sum(saving.episodes for saving in savings)
    done.tokens_saved = sum(saving.tokens for saving in savings)
    done.decayed, done.expired = archived.count(Archival.DECAYED), archived.count(Archival.EXPIRED)
    if any(getattr(done, name) for name in COUNTS):
        done.save()
    return done


def history(workspace_id: UUID) -> QuerySet[Sweep]:
    return Sweep.objects.filter(workspace_id=workspace_id).order_by("-id")


def _in_time(steps: Iterable[T]) -> Iterator[T]:
    deadline = time.monotonic() + STEP_SECONDS
    for step in steps:
        yield step
        if time.monotonic() > deadline:
            return


def _classify_old(workspace_id: UUID) -> Iterator[int]:
    waiting = classifying.unclassified(workspace_id).values_list("id", flat=True)
    while ids := list(waiting[:CLASSIFIED_AT_ONCE]):
        classifying.catch_up(workspace_id, ids)
        yield len(ids)


def _summarise(actor: Actor, decay: Decay, now: datetime) -> Iterator[int]:
    """Close the conversations that fell silent, and renew the summaries that lost a line."""
    runs = Conversation.objects.filter(workspace_id=actor.workspace_id)
    silent = Q(closed_at=None, last_turn_at__lt=now - timedelta(hours=decay.working_hours))
    outdated = ~Q(closed_at=None) & (Q(summary_due=True) | Q(summary__status=Status.SUSPENDED))
    for id_ in list(runs.filter(silent | outdated).values_list("id", flat=True)):
        if closed := runs.filter(silent, id=id_).update(closed_at=now):
            record(actor, Action.CONVERSATION_CLOSED, id_)
        runs.filter(id=id_).update(summary_due=True)
        summaries.summarise(actor.workspace_id, [id_])
        yield closed
