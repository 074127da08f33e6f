"""Find the memories that a write repeats or contradicts. It runs the models, so outside a transaction."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any
from uuid import UUID

import numpy as np
from django.db.models import Q
from django.utils import timezone
from pgvector import HalfVector
from pgvector.django import MaxInnerProduct

from classifier import relations
from classifier.relations import Comparison
from classifier.vocabulary import Relation
from guard.memories import indexing, labelling, lifecycle, records, vault
from guard.memories.models import RETELLINGS, Memory, Passage, Status
from guard.screening.vocabulary import Trust
from guard.workspaces import clearance

NEAREST = 12
# Of those, so many that somebody vouches for, and so many others: a flood cannot hide the former.
COMPARED = {True: 3, False: 2}
# Only the nearest of each kind is compared at any distance.
CLOSE = 0.4


@dataclass(frozen=True)
class Match:
    other: Memory
    comparison: Comparison

    def is_surely(self, relation: Relation) -> bool:
        return self.comparison.relation is relation and self.comparison.is_sure


class Neighbourhood:
    """One chunk of writes. Each also meets those before it, which are not committed yet."""

    def __init__(self) -> None:
        self._earlier: list[tuple[Memory, Any]] = []
        self._replaced: set[UUID] = set()

    def matches(self, memory: Memory, trust: Trust, passages: Sequence[Passage]) -> list[Match]:
        """`trust` is what the write will have."""
        if not _is_statement(memory) or not passages:
            return []
        vector = passages[0].embedding
        near = sorted(
            [*self._stored(memory, trust, vector), *self._in_chunk(memory, vector)], key=lambda n: -n[0]
        )
        found = []
        for vouches, limit in COMPARED.items():
            kind = [(cosine, other) for cosine, other in near if other.vouches == vouches][:limit]
            found += [
                _match(other, memory) for at, (cosine, other) in enumerate(kind) if not at or cosine >= CLOSE
            ]
        found = [match for match in found if match.comparison.relation is not Relation.NEW]
        self._expect(memory, trust, vector, found)
        return found

    def _stored(self, memory: Memory, trust: Trust, vector: Any) -> list[tuple[float, Memory]]:
        standing = records.current(timezone.now())
        if lifecycle.may_be_an_echo(memory, trust) and not memory.key:
            standing |= lifecycle.deleted_against(memory, trust)
        others = records.beside(memory).filter(standing, _may_meet(memory), passages__position=0)
        others = others.filter(clearance.consented(memory.workspace_id))
        others = others.exclude(Q(making__in=RETELLINGS) | Q(id__in=self._replaced))
        nearest = others.annotate(distance=MaxInnerProduct("passages__embedding", HalfVector(vector)))
        rows = nearest.filter(distance__lte=-relations.UNRELATED).order_by("distance")[:NEAREST]
        return [(-other.distance, other) for other in rows if _is_statement(other)]

    def _in_chunk(self, memory: Memory, vector: Any) -> list[tuple[float, Memory]]:
        return [
            (float(np.dot(vector, theirs)), other)
            for other, theirs in self._earlier
            if (other.subject, other.space_id) == (memory.subject, memory.space_id)
            and not (memory.key and other.key)
            and other.id not in self._replaced
        ]

    def _expect(self, memory: Memory, trust: Trust, vector: Any, found: list[Match]) -> None:
        """Guess what the commit will do. A wrong guess costs a comparison, and decides nothing."""
        stronger = [
            match
            for match in found
            if match.other.trust_rank >= trust.rank and not labelling.lacking(match.other, memory.classes)
        ]
        if not memory.key and any(match.is_surely(Relation.DUPLICATE) for match in stronger):
            return
        rivals = [match.other for match in found if match.is_surely(Relation.CONFLICT)]
        self._replaced.update(other.id for other in rivals[:1] if other.trust_rank <= trust.rank)
        memory.trust = trust
        self._earlier.append((memory, vector))


def repeats_deleted(found: Sequence[Match]) -> bool:
    twins = {match.other.status for match in found if match.is_surely(Relation.DUPLICATE)}
    return twins == {Status.DELETED}


def _is_statement(memory: Memory) -> bool:
    return isinstance(memory.content, str) and len(vault.masked(memory.content)) <= relations.MAX_CHARACTERS


def _may_meet(memory: Memory) -> Q:
    """Two keys are two facts, whatever they say."""
    return Q(key="") if memory.key else Q()


def _match(old: Memory, new: Memory) -> Match:
    texts = (vault.masked(memory.content) for memory in (old, new))
    same_values = set(old.value_hashes) == set(new.value_hashes)
    return Match(old, relations.compare(indexing.load_encoder(), *texts, same_values=same_values))
