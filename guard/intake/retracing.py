"""Turns that arrive after a write can lower its trust, and never raise it."""

from collections.abc import Sequence
from dataclasses import replace
from uuid import UUID

from django.db.models import QuerySet

from guard.audit.journal import Actor, Journal, audited
from guard.conversations import trajectory
from guard.conversations.models import Turn
from guard.intake import holding, tracing
from guard.memories import labelling, lifecycle, vault
from guard.memories.locks import draining, lock_subjects
from guard.memories.models import Memory, Status
from guard.outbox import broker
from guard.outbox.delivery import Topic, send
from guard.policy import versions
from guard.screening.decision import WOULD_REPLACE, decide
from guard.screening.detection import detect
from guard.screening.findings import Finding
from guard.screening.vocabulary import Origin, SourceClass, Trust
from guard.screening.write import Write


def unexplained(workspace_id: UUID, subject: str, conversation: str) -> QuerySet[Memory]:
    """The agent's writes in a conversation whose origin is still open."""
    return Memory.objects.filter(
        workspace_id=workspace_id,
        subject=subject,
        conversation=conversation,
        source_class=SourceClass.AGENT_AUTHORED,
        origin__in=[Origin.UNCLEAR, Origin.CLEAN],
        reviewed=False,
        duplicate_of=None,
    )


def retrace(workspace_id: UUID, turn_ids: Sequence[UUID]) -> None:
    """Hold new turns, all of one conversation, against what the agent wrote in it."""
    pending = Turn.objects.filter(workspace_id=workspace_id, id__in=turn_ids, pending=True)
    if not (turns := list(pending.order_by("sequence"))):
        return
    subject, current = turns[0].subject, versions.current(workspace_id)
    sources = tracing.Sources()
    sources.add_turns(trajectory.told(turns), asserted=False)
    # A write that is still pending will meet these turns when it settles.
    settled = unexplained(workspace_id, subject, turns[0].conversation).exclude(status=Status.PENDING)
    with draining(workspace_id, [subject]):
        for found in settled.order_by("sequence"):
            write = vault.reveal_one(found)
            trace = tracing.match(found, write, sources, current.policy)
            if trace.origin is not Origin.UNTRUSTED:
                continue
            write = replace(write, origin=Origin.UNTRUSTED)
            findings = [*holding.sensitive_findings(found), *detect(write, current.policy), *trace.findings]
            with audited(Actor(workspace_id)) as journal:
                lock_subjects(workspace_id, [subject])
                if memory := settled.filter(id=found.id).first():
                    tracing.store([trace])
                    labelling.spread(
                        journal, memory, (one for place in trace.places for one in place.classes)
                    )
                    _lower(journal, memory, write, findings, current)
    pending.update(pending=False)
    broker.wake(turn_ids)


def _lower(
    journal: Journal, memory: Memory, write: Write, findings: list[Finding], current: versions.Current
) -> None:
    displaced_a_better_one = memory.replaces is not None and memory.replaces.trust != Trust.UNTRUSTED
    memory.origin = Origin.UNTRUSTED
    lifecycle.lower(journal, memory)
    _lower_descendants(journal, memory)
    outcome = decide(
        write, current.policy, [*findings, WOULD_REPLACE] if displaced_a_better_one else findings
    )
    if memory.status == Status.ACTIVE and outcome.verdict.holds:
        holding.judge(memory, write, outcome.as_quarantine(), current.number)
        lifecycle.revert(journal, memory)
        holding.ask(journal, memory, write, current.policy)


def _lower_descendants(journal: Journal, memory: Memory) -> None:
    """What had no more than this memory's word behind it falls with it."""
    parents = [memory]
    while parents:
        children = Memory.objects.filter(parent_links__parent__in=parents, trust=Trust.AGENT).distinct()
        parents = list(children)
        for child in parents:
            child.inherited_trust = Trust.UNTRUSTED
            lifecycle.lower(journal, child)
        if parents:
            send(memory.workspace_id, Topic.RESCREEN, [child.id for child in parents])
