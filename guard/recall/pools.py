"""The memories that one read draws on, as arrays to rank and as records to hand over."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property, partial
from typing import Any
from uuid import UUID

import numpy as np
from django.db.models import Q, QuerySet
from django.utils import timezone
from numpy.typing import NDArray

from guard.memories import records
from guard.memories.models import Memory
from guard.recall import filters, shelves, stock
from guard.recall.filters import Filters
from guard.recall.shelves import Part
from guard.sql.queries import prepared
from guard.workspaces import spaces
from guard.workspaces.access import Caller


class Lineup:
    """Parts of shelves as one list, newest first."""

    def __init__(self, parts: Sequence[Part]) -> None:
        filled = [(shelf.widened(), kept) for shelf, kept in parts if kept.any()]
        self._parts = filled or [shelves.whole(shelves.joined([]))]
        self._starts = np.cumsum([0, *(len(shelf) for shelf, _ in self._parts)])
        # Each part comes sorted, and a stable sort then only merges.
        placed = zip(self._parts, self._starts, strict=False)
        rows = np.concatenate([at + one.newest_first[kept[one.newest_first]] for (one, kept), at in placed])
        self._order = rows[np.argsort(-self._all("sequence")[rows], kind="stable")]
        self._columns: dict[str, NDArray[Any]] = {}

    def __len__(self) -> int:
        return len(self._order)

    def __getitem__(self, name: str) -> NDArray[Any]:
        if name not in self._columns:
            self._columns[name] = self._all(name)[self._order]
        return self._columns[name]

    def pick(self, name: str, places: NDArray[np.intp]) -> list[Any]:
        """A few values of a column, without the cost of lining up all of it."""
        rows = self._order[places]
        if len(self._parts) == 1:
            return list(self._parts[0][0].columns[name][rows].tolist())
        owners = self._starts.searchsorted(rows, "right") - 1
        columns = [shelf.columns[name] for shelf, _ in self._parts]
        return [columns[at][row] for at, row in zip(owners, rows - self._starts[owners], strict=True)]

    def holders(self, term: str) -> tuple[NDArray[np.intp], NDArray[np.float32]]:
        found = [shelf.holders(term) for shelf, _ in self._parts]
        rows = np.concatenate([own + start for (own, _), start in zip(found, self._starts, strict=False)])
        places = self._places[rows]
        return places[places >= 0], np.concatenate([counts for _, counts in found])[places >= 0]

    def mean_vector(self) -> tuple[NDArray[np.float64], int]:
        """Of the passages, and how many there are."""
        total, count = 0.0, 0
        for shelf, kept in self._parts:
            left_out = shelf.vectors[~kept[shelf.vector_owners]]
            total += shelf.vector_sum - left_out.sum(axis=0, dtype=float)
            count += len(shelf.vectors) - len(left_out)
        return np.asarray(total) / max(count, 1), count

    def cosines(self, query: NDArray[np.float32]) -> NDArray[np.float64]:
        found = np.concatenate([shelf.cosines(query) for shelf, _ in self._parts])
        # The last bits depend on a vector's place in the matrix, and would order equal memories by chance.
        return np.asarray(found[self._order].astype(float).round(5))

    @cached_property
    def _places(self) -> NDArray[np.intp]:
        places = np.full(self._starts[-1], -1)
        places[self._order] = np.arange(len(self))
        return places

    def _all(self, name: str) -> NDArray[Any]:
        columns = [shelf.columns[name] for shelf, _ in self._parts]
        return np.concatenate(columns) if columns[1:] else columns[0]


@dataclass(frozen=True)
class Pool:
    caller: Caller
    subject: str
    space_ids: list[UUID]
    # Only where a filter narrows it. The usual read never builds a queryset.
    narrowed: QuerySet[Memory] | None

    def lineup(self) -> Lineup:
        """In a large space, other subjects' changes take some seconds to show here. `fetch` has no lag."""
        caller, now = self.caller, timezone.now()
        # Callers with other grants share a subject's shelf: each one's marks decide what is on it.
        marks = partial(_own_marks, self.subject, now, caller=caller)
        parts = [shelves.whole(stock.shelf((caller.workspace_id, self.subject), marks))]
        for id_ in self.space_ids:
            marks = partial(_space_marks, id_, now, caller=caller)
            shared = stock.shelf((id_, caller.classes), marks, may_lag=True)
            parts.append((shared, shared.columns["subject"] != hash(self.subject)))
        if self.narrowed is not None:
            parts = shelves.gather(b"".join(shelves.marks_of(self.narrowed)), [shelf for shelf, _ in parts])
        return Lineup(parts)

    def fetch(self, ids: Sequence[UUID]) -> list[Memory]:
        """Those of them that are in the pool at this moment."""
        if self.narrowed is not None:
            return list(self.narrowed.filter(id__in=ids))
        return _current(ids, self.subject, self.space_ids, timezone.now(), caller=self.caller)


def of(caller: Caller, subject: str, wanted: Filters) -> Pool:
    caller.require_subject(subject)
    shared = [spaces.get(caller, name).id for name in dict.fromkeys(wanted.spaces)]
    narrowed = filters.pool(caller, subject, wanted) if wanted.narrows else None
    return Pool(caller, subject, shared, narrowed)


def lineup_of(workspace_id: UUID, rows: QuerySet[Memory], subject: str = "") -> Lineup:
    """For any memories of one workspace. With their subject named, they are kept for next time."""
    if not subject:
        return Lineup(shelves.gather(b"".join(shelves.marks_of(rows)), []))
    kept = stock.shelf((workspace_id, subject, "chosen"), lambda: list(shelves.marks_of(rows)))
    return Lineup([shelves.whole(kept)])


@prepared
def _own_marks(subject: str, now: datetime, *, caller: Caller) -> QuerySet[Any, bytes]:
    return shelves.marks_of(records.visible(caller).filter(records.current(now), subject=subject))


@prepared
def _space_marks(space_id: UUID, now: datetime, *, caller: Caller) -> QuerySet[Any, bytes]:
    return shelves.marks_of(records.visible(caller).filter(records.current(now), space=space_id))


@prepared
def _current(
    ids: Sequence[UUID], subject: str, space_ids: list[UUID], now: datetime, *, caller: Caller
) -> QuerySet[Memory]:
    rows = records.visible(caller).filter(Q(subject=subject) | Q(space__any=space_ids))
    return records.with_lineage_noted(rows.filter(records.current(now), id__any=ids))
