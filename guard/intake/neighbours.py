"""Find the memories that a write repeats or contradicts. It runs the models, so outside a transaction."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any
from uuid import UUID

import numpy as np
from django.db.models import Q, QuerySet
from django.utils import timezone
from pgvector.django import MaxInnerProduct

from classifier import relations
from classifier.cores import side_by_side
from classifier.relations import Comparison
from classifier.vocabulary import Relation
from guard.memories import indexing, labelling, lifecycle, records, vault
from guard.memories.models import RETELLINGS, Memory, Passage, Status
from guard.screening.vocabulary import Trust
from guard.sql import rows
from guard.sql.queries import prepared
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
        compared = []
        for vouches, limit in COMPARED.items():
            kind = [(cosine, other) for cosine, other in near if other.vouches == vouches][:limit]
            compared += [other for at, (cosine, other) in enumerate(kind) if not at or cosine >= CLOSE]
        found = side_by_side(lambda other: _match(other, memory), compared)
        found = _whole([match for match in found if match.comparison.relation is not Relation.NEW])
        self._expect(memory, trust, vector, found)
        return found

    def _stored(self, memory: Memory, trust: Trust, vector: Any) -> list[tuple[float, Memory]]:
        # Deleted memories are few, and which of them count depends on the write.
        deleted = []
        is_echo = lifecycle.may_be_an_echo(memory, trust) and not memory.key
        if is_echo and _any_deleted(*records.place_of(memory)):
            against = records.beside(memory).filter(lifecycle.deleted_against(memory, trust))
            deleted = list(against.values_list("id", flat=True))
        found = _nearest(
            *records.place_of(memory),
            *(rows.vector_text(vector), timezone.now(), deleted, self._replaced),
            keyed=bool(memory.key),
        )
        near = [(-other.distance, other) for other in found if _is_statement(other)]
        return [(cosine, other) for cosine, other in near if cosine >= relations.UNRELATED]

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


@prepared
def _any_deleted(*place: Any) -> QuerySet[Memory, UUID]:
    return records.beside_place(*place).filter(status=Status.DELETED).values_list("id", flat=True)[:1]


@prepared
def _nearest(*values: Any, keyed: bool) -> QuerySet[Any]:
    *place, vector, now, deleted, replaced = values
    others = records.beside_place(*place).filter(records.current(now) | Q(id__any=deleted))
    # Two keys are two facts, whatever they say.
    others = others.filter(Q(key="") if keyed else Q(), clearance.consented(place[0]), passages__position=0)
    others = others.exclude(Q(making__in=RETELLINGS) | Q(id__any=replaced))
    nearest = others.annotate(distance=MaxInnerProduct("passages__embedding", vector))
    return nearest.order_by("distance").only("content", "trust", "value_hashes")[:NEAREST]


def _whole(found: list[Match]) -> list[Match]:
    """Most neighbours are unrelated, so only now is the rest of a stored one read, unless it was erased."""
    if not (ids := [match.other.id for match in found if hasattr(match.other, "distance")]):
        return found
    others = {match.other.id: match.other for match in found if match.other.id not in ids}
    others |= {other.id: other for other in _fetched(ids)}
    return [Match(others[match.other.id], match.comparison) for match in found if match.other.id in others]


@prepared
def _fetched(ids: Sequence[UUID]) -> QuerySet[Memory]:
    return Memory.objects.defer("terms").filter(id__any=ids)


def _match(old: Memory, new: Memory) -> Match:
    texts = (vault.masked(memory.content) for memory in (old, new))
    same_values = set(old.value_hashes) == set(new.value_hashes)
    return Match(old, relations.compare(indexing.load_encoder(), *texts, same_values=same_values))
