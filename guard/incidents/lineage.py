"""Follow the links that were recorded when things were written, backward and forward."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from uuid import UUID

from django.db import connection

from guard.conversations.models import TurnLink
from guard.incidents.models import Basis, Kind
from guard.memories.models import Derivation
from guard.skills.models import Parent

# One statement, as a chain may be thousands of links long. UNION ends it, also on a cycle.
# The same text as a new version is a repeat, unless the user or the system said it anew.
_DESCENDANTS = """
WITH RECURSIVE found(id, parent_id, basis) AS (
    SELECT id, NULL::uuid, '' FROM unnest(%s::uuid[]) AS id
    UNION
    SELECT link.id, found.id, link.basis FROM found CROSS JOIN LATERAL (
        SELECT child_id AS id, basis FROM memories_derivation WHERE parent_id = found.id
        UNION ALL
        SELECT id, 'repeat' FROM memories_memory WHERE duplicate_of_id = found.id
        UNION ALL
        SELECT later.id, 'repeat' FROM memories_memory AS later
        JOIN memories_memory AS own ON own.id = later.replaces_id
        WHERE later.replaces_id = found.id AND later.relation = 'duplicate'
            AND (later.source_class = own.source_class OR later.source_class NOT IN ('user_input', 'system'))
    ) AS link
)
SELECT id, parent_id, basis FROM found WHERE parent_id IS NOT NULL
"""


@dataclass(frozen=True, slots=True)
class Link:
    """`child` came from `parent`."""

    parent_kind: Kind
    parent: UUID
    child_kind: Kind
    child: UUID
    basis: Basis


def memories_from(memory_ids: Collection[UUID]) -> list[Link]:
    """All of their descendants among memories, the nearest first."""
    with connection.cursor() as cursor:
        cursor.execute(_DESCENDANTS, [list(memory_ids)])
        rows = cursor.fetchall()
    return [Link(Kind.MEMORY, parent, Kind.MEMORY, child, Basis(basis)) for child, parent, basis in rows]


def children(kind: Kind, ids: Collection[UUID]) -> Iterator[Link]:
    if kind is Kind.MEMORY:
        yield from memories_from(ids)
    if kind is Kind.TURN:
        yield from _of_turns(TurnLink.objects.filter(turn__in=ids).values_list("turn_id", "memory_id"))
    yield from skills_from(kind, ids)


def skills_from(kind: Kind, ids: Collection[UUID]) -> Iterator[Link]:
    return _of_skills(Parent.objects.filter(**{f"{kind}__in": ids}))


def parents(kind: Kind, ids: Collection[UUID]) -> Iterator[Link]:
    if kind is Kind.MEMORY:
        rows = Derivation.objects.filter(child__in=ids).values_list("parent_id", "child_id", "basis")
        yield from (
            Link(Kind.MEMORY, parent, Kind.MEMORY, child, Basis(basis)) for parent, child, basis in rows
        )
        yield from _of_turns(TurnLink.objects.filter(memory__in=ids).values_list("turn_id", "memory_id"))
    if kind is Kind.SKILL:
        yield from _of_skills(Parent.objects.filter(version__in=ids))


def _of_turns(rows: Iterable[tuple[UUID, UUID]]) -> Iterator[Link]:
    return (Link(Kind.TURN, turn, Kind.MEMORY, memory, Basis.TRACED) for turn, memory in rows)


def _of_skills(links: Iterable[Parent]) -> Iterator[Link]:
    for link in links:
        ends = {Kind.MEMORY: link.memory_id, Kind.SKILL: link.skill_id, Kind.TURN: link.turn_id}
        basis = Basis.DECLARED if link.declared else Basis.TRACED
        yield from (Link(kind, id_, Kind.SKILL, link.version_id, basis) for kind, id_ in ends.items() if id_)
