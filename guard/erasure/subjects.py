"""Erase everything about a subject, in steps that each commit, so that a crash loses only time."""

import time
from collections import Counter
from collections.abc import Sequence
from uuid import UUID

from django.db.models import Q, QuerySet
from django.utils import timezone

from guard.audit.actions import Action
from guard.audit.journal import Actor, ActorKind, Journal, audited
from guard.erasure import incidents, memories, skills, tables, traces
from guard.erasure.models import Erasure
from guard.errors import Invalid, NotFound
from guard.memories.locks import alone, draining, lock_for_erasure, lock_subjects
from guard.memories.models import Memory
from guard.outbox import broker
from guard.outbox.delivery import Busy, Topic, send
from guard.workspaces.access import Caller, Permission
from guard.workspaces.crypto import seal, unseal

# A step keeps some of the workspace's writes waiting, so it takes no more rows than this.
STEP_ROWS = 2000
# Then the worker goes to other tasks, and the sweeper sends this one again.
TASK_SECONDS = 30


def require_right(caller: Caller, subject: str) -> None:
    caller.require(Permission.ADMINISTER)
    # Rows that belong to nobody have an empty subject.
    if not subject or "\0" in subject:
        raise Invalid("subject", "Name the subject.")
    caller.require_subject(subject)


def preview(caller: Caller, subject: str) -> dict[str, int]:
    """What an erasure would remove now. Skills that only quote the subject are found as it runs."""
    require_right(caller, subject)
    workspace_id = caller.workspace_id
    counts = {
        tables.name_of(model): tables.rows(model, workspace_id, subject).count()
        for model in tables.of_subjects()
    }
    theirs = Q(parent__workspace_id=workspace_id, parent__subject=subject)
    learnt = skills.learnt_for(workspace_id, subject, traces.conversations_of(workspace_id, subject))
    return counts | {
        "derived_memories": len(memories.derived_elsewhere(subject, theirs)),
        "skills": len(skills.with_descendants(workspace_id, learnt)),
        "key_scopes": traces.scoped_keys(workspace_id, subject).count(),
    }


def begin(caller: Caller, subject: str) -> UUID:
    """Commit the promise to erase. A subject of whom nothing is stored is erased all the same."""
    require_right(caller, subject)
    with audited(caller.actor) as journal:
        erasure = Erasure.objects.create(
            workspace_id=caller.workspace_id,
            sealed_subject=seal(subject),
            actor_kind=caller.actor.kind,
            actor_id=caller.actor.id,
        )
        send(caller.workspace_id, Topic.ERASE, [erasure.id])
        journal.add(Action.SUBJECT_ERASURE_ASKED, erasure.id)
    return erasure.id


def visible(caller: Caller) -> QuerySet[Erasure]:
    erasures = Erasure.objects.filter(workspace_id=caller.workspace_id).order_by("-sequence")
    return erasures.filter(actor_id=caller.actor.id) if caller.subjects else erasures


def get(caller: Caller, erasure_id: UUID) -> Erasure:
    if erasure := visible(caller).filter(id=erasure_id).first():
        return erasure
    raise NotFound("erasure")


def pending(ids: Sequence[UUID]) -> QuerySet[Erasure]:
    return Erasure.objects.filter(id__in=ids, finished_at=None)


def advance(_workspace_id: UUID, ids: Sequence[UUID]) -> None:
    deadline = time.monotonic() + TASK_SECONDS
    for id_ in ids:
        with alone(f"erasure/{id_}") as taken:
            if not taken:
                raise Busy
            while not step(id_):
                if time.monotonic() > deadline:
                    raise Busy


def step(erasure_id: UUID) -> bool:
    """Erase the next rows, and return whether that was all."""
    if not (erasure := pending([erasure_id]).first()):
        return True
    workspace_id, subject = erasure.workspace_id, unseal(erasure.sealed_subject)
    actor = Actor(workspace_id, ActorKind(erasure.actor_kind), erasure.actor_id)
    with draining(workspace_id, [subject]), audited(actor) as journal:
        lock_for_erasure(workspace_id)
        if not (erasure := pending([erasure_id]).first()):
            return True
        counts = Counter(erasure.counts)
        done = _erase_some(journal, subject, counts)
        if done:
            counts["key_scopes"] += traces.unscope_keys(journal, subject)
            incidents.forget_subject(workspace_id, subject)
            traces.forget_replies(workspace_id)
            erasure.sealed_subject, erasure.finished_at = "", timezone.now()
            journal.add(Action.SUBJECT_ERASED, erasure.id, **+counts)
        erasure.counts = dict(+counts)
        erasure.save()
    if done:
        broker.wake([erasure_id])
    return done


def _erase_some(journal: Journal, subject: str, counts: Counter[str]) -> bool:
    workspace_id = journal.actor.workspace_id
    # Newest first, so that a repeat goes before the memory that it would otherwise be dragged along by.
    newest = tables.rows(Memory, workspace_id, subject).order_by("-sequence")
    ids = list(newest.values_list("id", flat=True)[:STEP_ROWS])
    conversations = traces.conversations_of(workspace_id, subject)
    found = memories.reach(
        workspace_id, subject, ids, skills.learnt_for(workspace_id, subject, conversations)
    )
    lock_subjects(workspace_id, [subject, *found.locks])
    counts.update(memories.remove_chunk(journal, found))
    traces.forget_conversations(workspace_id, conversations)
    room = STEP_ROWS - len(ids)
    for model in tables.of_subjects():
        rows = tables.rows(model, workspace_id, subject)
        if room and model is not Memory:
            keys = list(rows.values_list("pk", flat=True)[:room])
            counts[tables.name_of(model)] += tables.delete(model, workspace_id, keys)
            room -= len(keys)
    # What arrived during this step may rest on a contact value or a consent that has just gone.
    return not any(tables.rows(model, workspace_id, subject).exists() for model in tables.of_subjects())
