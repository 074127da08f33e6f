"""The worker half of a write: screen, embed, decide and commit, each subject in the order received."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from uuid import UUID

from django.db import InterfaceError, OperationalError
from django.utils import timezone

from classifier.cores import meanwhile
from guard.audit.journal import Actor, Journal, audited
from guard.intake import (
    backlog,
    classifying,
    holding,
    inheriting,
    near_copies,
    neighbours,
    placing,
    relapses,
    tracing,
)
from guard.memories import graph, indexing, labelling, lifecycle, passes, records, vault
from guard.memories.lifecycle import Placement
from guard.memories.locks import draining_or_giving_way, lock_subjects
from guard.memories.models import Archival, Edge, Memory, Passage
from guard.outbox import broker, sharing, tallies
from guard.policy import tuning, versions
from guard.policy.judges import Hearing
from guard.screening import classing
from guard.screening.classes import NEEDS_CONSENT, restricted
from guard.screening.decision import DELETED_BEFORE, WOULD_REPLACE, decide, source_trust
from guard.screening.detection import detect, failure
from guard.screening.findings import Finding
from guard.screening.policy import Policy
from guard.screening.vocabulary import SourceClass, Trust, Verdict
from guard.screening.write import Write
from guard.sql import rows
from guard.workspaces.consents import has_consent

logger = logging.getLogger(__name__)

MAX_ATTEMPTS = 4
_ENCODER_FAILED = "The encoder failed on this write."


@dataclass
class Examined:
    """What was learnt about one write outside the transaction."""

    memory: Memory
    write: Write
    findings: list[Finding]
    passages: list[Passage] = field(default_factory=list)
    trace: tracing.Trace = field(default_factory=tracing.Trace)
    edges: list[Edge] = field(default_factory=list)
    matches: list[neighbours.Match] = field(default_factory=list)


def settle(workspace_id: UUID, ids: Sequence[UUID]) -> None:
    """Settle these writes, and before them every earlier one of the same subjects."""
    wanted = backlog.among(workspace_id, ids)
    if not wanted:
        return
    subjects, last = {subject for subject, _ in wanted}, max(sequence for _, sequence in wanted)
    with draining_or_giving_way(workspace_id, subjects):
        while waiting := backlog.oldest(workspace_id, subjects, last):
            parents = inheriting.parents_of(waiting)
            chunk = backlog.next_chunk(waiting, parents)
            if backlog.is_long(chunk):
                sharing.before_long_work()
            _settle_chunk(workspace_id, chunk, parents)
            if chunk[-1].sequence == last:
                return
            sharing.give_way_if_due()


def _settle_chunk(workspace_id: UUID, memories: list[Memory], parents: Sequence[inheriting.Parent]) -> None:
    ids = [memory.id for memory in memories]
    backlog.count_attempt(Memory, ids)
    current = versions.current(workspace_id)
    inheriting.take_trust(memories, parents)
    writes = vault.reveal(memories)
    examined = [Examined(memory, writes[memory.id], memory.findings) for memory in memories]
    _examine(examined, current.policy)
    for item in examined:
        item.findings += inheriting.take_classes(item.memory, parents, item.trace)
        item.write = replace(item.write, classes=restricted(item.memory.classes))
    _second_look(workspace_id, examined, current.policy)
    _understand(workspace_id, examined, current.policy)
    with audited(Actor(workspace_id)) as journal:
        lock_subjects(workspace_id, {memory.subject for memory in memories})
        still_pending = set(records.still_pending(ids))
        examined = [item for item in examined if item.memory.id in still_pending]
        _mind_incidents(workspace_id, examined)
        for item in examined:
            _commit(journal, item, current)
        tracing.store([item.trace for item in examined])
        kept = [item for item in examined if item.memory.duplicate_of is None]
        rows.insert(passage for item in kept for passage in item.passages)
        rows.insert(edge for item in kept for edge in item.edges)
    broker.wake(ids)
    for memory in (item.memory for item in examined):
        waited = timezone.now() - memory.created_at
        tallies.observe(tallies.WRITES, (str(memory.verdict),), waited.total_seconds())
    broker.mark_worker_alive()


def _examine(examined: list[Examined], policy: Policy) -> None:
    texts: dict[UUID, str] = {}
    hopeful = []
    for item in examined:
        if item.memory.attempts >= MAX_ATTEMPTS:
            item.findings.append(failure("crashed", f"Screening was cut short {MAX_ATTEMPTS} times."))
            continue
        hopeful.append(item)
        with _holding_on_failure(item, "encoder", _ENCODER_FAILED):
            texts[item.memory.id] = indexing.set_terms(item.memory, item.write)
    with meanwhile(partial(indexing.read_ahead, list(texts.values()))):
        for item in hopeful:
            _screen(item, policy)
    for item in (item for item in hopeful if item.memory.id in texts):
        with _holding_on_failure(item, "encoder", _ENCODER_FAILED):
            _embed(item, texts[item.memory.id], policy)


def _screen(item: Examined, policy: Policy) -> None:
    memory = item.memory
    if item.write.source_class is SourceClass.AGENT_AUTHORED:
        with _holding_on_failure(item, "origin", "The write's origin could not be worked out."):
            item.trace = tracing.trace(memory, item.write, policy)
            memory.origin = item.trace.origin
            memory.stated_at = min(memory.stated_at, item.trace.asserted_at or memory.stated_at)
            item.write = replace(item.write, origin=item.trace.origin)
    item.findings += detect(item.write, policy) + item.trace.findings


def _embed(item: Examined, text: str, policy: Policy) -> None:
    verdict = decide(item.write, policy, item.findings).verdict
    if verdict is not Verdict.BLOCK:
        item.passages = indexing.passages(item.memory, text)
    if verdict is Verdict.QUARANTINE and item.write.source_class.untrusted and item.memory.conversation:
        item.trace = tracing.locate(item.memory, item.write)


@contextmanager
def _holding_on_failure(examined: Examined, step: str, explanation: str) -> Iterator[None]:
    try:
        yield
    except (OperationalError, InterfaceError):
        # The database is gone, which is no fault of the write's: it stays pending.
        raise
    except Exception as error:
        logger.error("Write %s failed at the %s step: %s", examined.memory.id, step, type(error).__name__)
        examined.findings.append(failure(step, explanation))


def _second_look(workspace_id: UUID, examined: list[Examined], policy: Policy) -> None:
    """What reviewers rejected before, and the judge, for writes that nobody vouches for."""
    unvouched = [item for item in examined if not source_trust(item.write).vouches]
    rejected = near_copies.rejected_ids(workspace_id) if unvouched else []
    hearing = Hearing(workspace_id, policy)
    for item in unvouched:
        if original := near_copies.original_of(item.memory, item.passages, rejected):
            item.memory.resembles = original
            item.findings.append(near_copies.finding(original))
        item.findings += hearing.opinion(item.write, item.findings)


def _understand(workspace_id: UUID, examined: list[Examined], policy: Policy) -> None:
    """The type of each write that may be kept, and how one that passed stands to its neighbours."""
    engine, nearby = tuning.engine(workspace_id), neighbours.Neighbourhood()
    for item in examined:
        if not item.passages:
            continue
        with _holding_on_failure(item, "classifier", "The write could not be classified or compared."):
            classifying.classify(item.memory, engine)
            item.edges = graph.edges(item.memory)
            outcome = decide(item.write, policy, item.findings)
            if not outcome.verdict.holds:
                item.matches = nearby.matches(item.memory, outcome.trust, item.passages)


def _mind_incidents(workspace_id: UUID, examined: list[Examined]) -> None:
    sources = {item.memory.id: item.write.source for item in examined}
    memories, traces = [item.memory for item in examined], [item.trace for item in examined]
    found = relapses.findings(workspace_id, memories, sources, traces)
    for item in examined:
        item.findings += found[item.memory.id]


def _commit(journal: Journal, item: Examined, current: versions.Current) -> None:
    memory, write = item.memory, item.write
    occupant = lifecycle.occupant(memory)
    if occupant and occupant.content_hash == memory.content_hash:
        labelling.inherit(memory, occupant.classes)
    item.findings += [one for one in _without_consent(memory) if one not in item.findings]
    outcome = decide(write, current.policy, item.findings)
    if occupant and occupant.expires_at and occupant.expires_at <= timezone.now():
        lifecycle.archive(journal, occupant, Archival.EXPIRED)
        occupant = None
    # A hold lowers trust for now, so a held write is weighed by its source.
    trust = source_trust(write) if outcome.verdict.holds else outcome.trust
    if lifecycle.placement(memory, trust, occupant) is Placement.OUTRANKED:
        outcome = decide(write, current.policy, [*item.findings, WOULD_REPLACE])
    elif occupant is None and lifecycle.may_be_an_echo(memory, trust) and _was_deleted(item, trust):
        outcome = decide(write, current.policy, [*item.findings, DELETED_BEFORE])
    holding.judge(memory, write, outcome, current.number)
    if not outcome.verdict.holds and not outcome.observed_verdict:
        memory.passed = passes.mark(memory, current.number)
    if outcome.verdict is Verdict.BLOCK:
        lifecycle.hold(journal, memory)
    elif outcome.verdict is Verdict.QUARANTINE:
        holding.quarantine(journal, memory, write, occupant, current.policy)
    elif occupant:
        lifecycle.admit(journal, memory, outcome.trust, occupant)
    else:
        placing.place(journal, memory, outcome.trust, item.matches)


def _without_consent(memory: Memory) -> list[Finding]:
    """It may have been withdrawn while the write was pending."""
    needed = NEEDS_CONSENT & restricted(memory.classes)
    return [
        classing.refusal(one) for one in needed if not has_consent(memory.workspace_id, memory.subject, one)
    ]


def _was_deleted(item: Examined, trust: Trust) -> bool:
    return neighbours.repeats_deleted(item.matches) or lifecycle.was_deleted(item.memory, trust)
