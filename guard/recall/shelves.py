"""A set of memories as arrays: all that ranking needs, and none of their text."""

from __future__ import annotations

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, chain
from typing import Any, NamedTuple
from uuid import UUID

import numpy as np
from django.db.models import Aggregate, BinaryField, Field, QuerySet
from django.db.models.expressions import RawSQL
from numpy.typing import NDArray

from classifier import Tier
from classifier.encoder import DIMENSIONS
from guard.memories import weight
from guard.memories.models import Memory
from guard.screening.vocabulary import Trust
from guard.sql.queries import prepared

LOADED_AT_ONCE = 2000
# So many vectors are widened while the encoder reads the query.
WIDENED_AT_ONCE = 2000
# Entities are found as terms are. No term starts so.
ENTITY = "\0"
# A stamp changes whenever its row does, since Postgres notes the last writer of each row in xmin.
_STAMP = "uuid_hash_extended(memories_memory.id, memories_memory.xmin::text::bigint)"
_MARK = np.dtype([("stamp", ">i8"), ("id", "V16")])
_VECTORS = """
    SELECT string_agg(halfvec_send(embedding), '') FROM memories_passage WHERE memory_id = memories_memory.id
"""
_ENTITIES = """
    SELECT array_agg(DISTINCT name) FROM memories_edge, unnest(ARRAY[source_key, target_key]) AS name
    WHERE memory_id = memories_memory.id AND name <> ''
"""
# As pgvector sends it: a header, then big-endian halves.
_VECTOR = np.dtype([("header", "V4"), ("values", ">f2", DIMENSIONS)])
_COLUMNS = ("id", "sequence", "subject", "credential_id", "source", "term_count", *weight.FIELDS)
_Row = NamedTuple("_Row", [(name, Any) for name in (*_COLUMNS, "terms", "stamp", "vectors", "entities")])  # type: ignore[misc]
# What a row costs outside the arrays: its id, source and entities.
_OBJECT_BYTES = 300


class _Marks(Aggregate):
    template = f"string_agg(int8send({_STAMP}) || uuid_send(%(expressions)s), '')"
    output_field = BinaryField()


def marks_of(rows: QuerySet[Memory]) -> QuerySet[Any, Any]:
    """At most one value, which names these rows of one workspace in their present state."""
    return rows.order_by().values("workspace").annotate(marks=_Marks("id")).values_list("marks", flat=True)


@dataclass(frozen=True)
class Shelf:
    # One entry for each memory, in each column.
    columns: dict[str, NDArray[Any]]
    # One for each passage, with the place of its memory.
    vectors: NDArray[np.float16] | NDArray[np.float32]
    vector_owners: NDArray[np.int32]
    # One for each term of each memory, sorted by the term's hash.
    terms: NDArray[np.int64]
    term_counts: NDArray[np.float32]
    term_owners: NDArray[np.int32]

    def __len__(self) -> int:
        return len(self.columns["id"])

    @cached_property
    def size(self) -> int:
        arrays: tuple[Any, ...] = (
            self.vectors,
            self.vector_owners,
            self.terms,
            self.term_counts,
            self.term_owners,
        )
        return sum(one.nbytes for one in (*arrays, *self.columns.values())) + _OBJECT_BYTES * (len(self) + 10)

    @cached_property
    def vector_sum(self) -> NDArray[np.float64]:
        return np.asarray(self.vectors.sum(axis=0, dtype=float))

    @cached_property
    def newest_first(self) -> NDArray[np.intp]:
        return np.argsort(-self.columns["sequence"], kind="stable")

    def holders(self, term: str) -> tuple[NDArray[np.int32], NDArray[np.float32]]:
        """The places of the memories that have the term, and how often each does."""
        start, end = (self.terms.searchsorted(hash(term), side) for side in ("left", "right"))
        return self.term_owners[start:end], self.term_counts[start:end]

    def widened(self) -> Shelf:
        """With vectors that are quick to multiply, for one read."""
        if self.vectors.dtype == np.float32:
            return self
        wide = copy(self)
        vars(wide).update(vectors=self.vectors.astype(np.float32), vector_sum=self.vector_sum)
        vars(wide).update(newest_first=self.newest_first)
        return wide

    def narrowed(self) -> Shelf:
        """At the precision that they are stored with, unless widening them would slow every read."""
        if len(self.vectors) > WIDENED_AT_ONCE:
            return self if self.vectors.dtype == np.float32 else replace(self, vectors=self.widened().vectors)
        return replace(self, vectors=self.vectors.astype(np.float16, copy=False))

    def cosines(self, query: NDArray[np.float32]) -> NDArray[np.float32]:
        """Of each memory's nearest passage. NaN where it has none yet."""
        best = np.full(len(self), -np.inf, dtype=np.float32)
        np.maximum.at(best, self.vector_owners, self.vectors @ query)
        best[np.isinf(best)] = np.nan
        return best


Part = tuple[Shelf, NDArray[np.bool_]]


def gather(marks: bytes, shelves: Sequence[Shelf]) -> list[Part]:
    """The marked memories, each once: from these shelves where they are unchanged, or else loaded."""
    wanted = np.frombuffer(marks, _MARK)
    parts = []
    for shelf in shelves:
        stamps = wanted["stamp"].astype(np.int64)
        parts.append((shelf, np.isin(shelf.columns["stamp"], stamps)))
        wanted = wanted[~np.isin(stamps, shelf.columns["stamp"])]
    ids = [UUID(bytes=bytes(id_)) for id_ in wanted["id"]]
    for start in range(0, len(ids), LOADED_AT_ONCE):
        parts.append(whole(_built([_Row(*row) for row in _load(ids[start : start + LOADED_AT_ONCE])])))
    return parts


def whole(shelf: Shelf) -> Part:
    return shelf, np.ones(len(shelf), dtype=bool)


def joined(parts: Sequence[Part]) -> Shelf:
    parts = [part for part in parts if part[1].any()] or [whole(_built([]))]
    if len(parts) == 1 and parts[0][1].all():
        return parts[0][0]
    starts = accumulate((int(kept.sum()) for _, kept in parts), initial=0)
    places = [
        (start - 1 + kept.cumsum()).astype(np.int32) for start, (_, kept) in zip(starts, parts, strict=False)
    ]

    def taken(name: str, owners: str) -> NDArray[Any]:
        pieces = []
        for (shelf, kept), moved in zip(parts, places, strict=True):
            values = moved[getattr(shelf, name)] if name == owners else getattr(shelf, name)
            pieces.append(values if kept.all() else values[kept[getattr(shelf, owners)]])
        return np.concatenate(pieces)

    return _sorted(
        {
            name: np.concatenate([one.columns[name][kept] for one, kept in parts])
            for name in parts[0][0].columns
        },
        *(taken(name, "vector_owners") for name in ("vectors", "vector_owners")),
        *(taken(name, "term_owners") for name in ("terms", "term_counts", "term_owners")),
    )


@prepared
def _load(ids: Sequence[UUID]) -> QuerySet[Memory, tuple[Any, ...]]:
    extras = {"stamp": _STAMP, "vectors": _VECTORS, "entities": _ENTITIES}
    rows = Memory.objects.filter(id__any=ids).annotate(
        **{name: RawSQL(sql, [], Field()) for name, sql in extras.items()}  # noqa: S611 - our own text
    )
    return rows.values_list(*_Row._fields)


def _built(rows: list[Any]) -> Shelf:
    def column(kind: Any, values: Any) -> NDArray[Any]:
        return np.fromiter(values, kind, len(rows))

    columns = {
        # A vector that comes later leaves the stamp as it is, so a row without one is never up to date.
        "stamp": column(np.int64, (row.stamp if row.vectors else 0 for row in rows)),
        "id": column(object, (row.id for row in rows)),
        "sequence": column(np.int64, (row.sequence for row in rows)),
        "subject": column(np.int64, (hash(row.subject) for row in rows)),
        "trust": column(object, (Trust(row.trust) for row in rows)),
        "vouches": column(bool, (Trust(row.trust).vouches for row in rows)),
        "source": column(object, ((row.credential_id, row.source) for row in rows)),
        "source_hash": column(np.int64, (hash((row.credential_id, row.source)) for row in rows)),
        "tier": column(np.int8, (row.tier for row in rows)),
        "term_count": column(float, (row.term_count for row in rows)),
        "entities": column(object, (tuple(row.entities or ()) for row in rows)),
        "steady_weight": column(float, map(weight.steady, rows)),
        "decay_kind": column(np.int16, map(weight.decay_kind, rows)),
        "refreshed_at": column(float, (row.refreshed_at.timestamp() for row in rows)),
    }
    packed = [row.vectors or b"" for row in rows]
    terms = [row.terms | _entity_terms(row) for row in rows]
    places = np.arange(len(rows), dtype=np.int32)
    return _sorted(
        columns,
        np.frombuffer(b"".join(packed), _VECTOR)["values"].astype(np.float32),
        places.repeat(column(int, (len(one) // _VECTOR.itemsize for one in packed))),
        np.fromiter(map(hash, chain.from_iterable(terms)), np.int64),
        np.fromiter(chain.from_iterable(one.values() for one in terms), np.float32),
        places.repeat(column(int, map(len, terms))),
    )


def _entity_terms(row: Any) -> dict[str, int]:
    return {ENTITY + key: 1 for key in row.entities or ()} if row.tier == Tier.SEMANTIC else {}


def _sorted(columns: dict[str, NDArray[Any]], *arrays: NDArray[Any]) -> Shelf:
    vectors, vector_owners, terms, counts, owners = arrays
    order = terms.argsort(kind="stable")
    return Shelf(columns, vectors, vector_owners, terms[order], counts[order], owners[order])
