"""Admit a write among the memories that it repeats or contradicts. Callers hold the subject's lock."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from uuid import UUID

from django.db.models import QuerySet
from django.utils import timezone

from classifier.vocabulary import Relation
from guard.audit.journal import Actor, Journal, audited
from guard.intake import classifying
from guard.intake.neighbours import Match, Neighbourhood
from guard.memories import conflicts, indexing, labelling, lifecycle, records
from guard.memories.conflicts import Ground, Standing
from guard.memories.locks import draining, lock_subjects
from guard.memories.models import ConflictCase, Memory, Resolution, Status
from guard.screening.classes import restricted
from guard.screening.vocabulary import Trust
from guard.sql.queries import prepared


def place(journal: Journal, memory: Memory, trust: Trust, matches: Sequence[Match]) -> None:
    """For a write whose key, or exact content, no active memory has."""
    memory.trust = trust
    live = _still_active(matches)
    if twin := next((match.other for match in live if _folds(memory, match)), None):
        memory.reasons.append("duplicate.reworded")
        lifecycle.admit(journal, memory, trust, twin, reworded=True)
        return
    rivals = sorted(
        (match for match in live if not match.is_surely(Relation.DUPLICATE)),
        key=lambda match: (
            not _is_clear(memory, match),
            -match.other.trust_rank,
            -match.comparison.confidence,
        ),
    )
    if rivals and _is_clear(memory, rivals[0]) and (won := _winner(rivals[0].other, memory)):
        _settle(journal, memory, rivals.pop(0), *won)
    else:
        memory.relation = Relation.CONFLICT if rivals else Relation.NEW
        memory.reasons += ["conflict.both_kept"] * bool(rivals)
        if memory.status == Status.ACTIVE:
            memory.save(update_fields=["relation", "reasons"])
        else:
            lifecycle.admit(journal, memory, trust, None)
    if memory.status == Status.ACTIVE and (
        match := next((m for m in rivals if _has_stakes(memory, m.other)), None)
    ):
        conflicts.open_case(journal, match.other, memory, match.comparison.confidence, memory.series)


def relate(workspace_id: UUID, ids: Sequence[UUID]) -> None:
    """Do the same for memories that a review has made active."""
    indexing.embed_missing(workspace_id, ids)
    classifying.catch_up(workspace_id, ids)
    waiting = Memory.objects.defer("terms").filter(
        workspace_id=workspace_id, status=Status.ACTIVE, relation=Relation.NEW
    )
    for found in waiting.filter(id__in=ids):
        with draining(workspace_id, [found.subject]):
            passages = list(found.passages.filter(position=0))
            if not (matches := Neighbourhood().matches(found, Trust(found.trust), passages)):
                continue
            with audited(Actor(workspace_id)) as journal:
                lock_subjects(workspace_id, [found.subject])
                if memory := waiting.filter(id=found.id).first():
                    place(journal, memory, Trust(memory.trust), matches)


def _still_active(matches: Sequence[Match]) -> list[Match]:
    if not matches:
        return []
    found = {one.id: one for one in _current([match.other.id for match in matches], timezone.now())}
    return [replace(match, other=found[match.other.id]) for match in matches if match.other.id in found]


@prepared
def _current(ids: Sequence[UUID], now: datetime) -> QuerySet[Memory]:
    return Memory.objects.defer("terms").filter(records.current(now), id__any=ids)


def _folds(memory: Memory, match: Match) -> bool:
    """A memory under a key is neither folded away nor replaced from outside it."""
    if memory.key or not match.is_surely(Relation.DUPLICATE):
        return False
    # Other words are no ground to hide the older memory, and folding would lose the class.
    if labelling.lacking(match.other, memory.classes):
        return False
    placement = lifecycle.placement(memory, Trust(memory.trust), match.other, reworded=True)
    return not match.other.key or placement is lifecycle.Placement.DUPLICATE


def _is_clear(memory: Memory, match: Match) -> bool:
    """Whether one of the two may give way with nobody asked."""
    other = match.other
    if memory.key or (other.key and other.trust_rank <= memory.trust_rank):
        return False
    # An untrusted source may correct itself, but must not take another's evidence out of recall.
    same_source = (other.credential_id, other.source) == (memory.credential_id, memory.source)
    if memory.trust == other.trust == Trust.UNTRUSTED and not same_source:
        return False
    # Between remarks, the next one is seldom a change.
    return match.is_surely(Relation.CONFLICT) and bool(memory.memory_type or other.memory_type)


def _has_stakes(memory: Memory, other: Memory) -> bool:
    """Evidence may disagree with evidence. A person is asked only about what the agent relies on."""
    return any(one.vouches and one.memory_type for one in (memory, other))


def _winner(old: Memory, new: Memory) -> tuple[Resolution, Ground] | None:
    won = conflicts.winner(Standing.of(old), Standing.of(new))
    # A reviewer wanted it kept, so it is theirs to say which goes.
    return None if won and new.reviewed and won[0] is Resolution.KEEP_OLD else won


def _settle(journal: Journal, memory: Memory, match: Match, resolution: Resolution, ground: Ground) -> None:
    old, own_series = match.other, memory.series
    if resolution is Resolution.KEEP_NEW:
        memory.reasons.append(f"conflict.won_on_{ground}")
        lifecycle.admit(journal, memory, Trust(memory.trust), old)
    else:
        memory.reasons.append(f"conflict.lost_on_{ground}")
        lost = ConflictCase.objects.filter(old=old, resolution=resolution, new__status=Status.SUPERSEDED)
        lost = lost.filter(new__classes__contains=sorted(restricted(memory.classes)))
        # The same contradiction, said again, is no new conflict.
        if earlier := lost.filter(new__content_hash=memory.content_hash, new__trust=memory.trust).first():
            lifecycle.fold(journal, memory, earlier.new)
            return
        memory.relation = Relation.CONFLICT
        if not old.key:
            lifecycle.join(memory, old.series)
        lifecycle.supersede(journal, memory)
    case = conflicts.open_case(journal, old, memory, match.comparison.confidence, own_series)
    conflicts.record(journal, case, resolution, ground)
