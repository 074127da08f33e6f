"""Work out an incident's lineage. It runs the encoder, so outside a transaction."""

import time
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from uuid import UUID

from guard.conversations.models import Turn
from guard.incidents import exposure, lineage, seeds
from guard.incidents.lineage import Link
from guard.incidents.models import Basis, Kind, Role

# Each takes tens of milliseconds. What is past these stays listed as exposure.
MAX_COMPARISONS = 300
MAX_SECONDS = 15
MAX_GENERATIONS_BACK = 50
REVOCABLE = (Kind.MEMORY, Kind.SKILL, Kind.TURN)


@dataclass(slots=True)
class Node:
    kind: Kind
    role: Role
    parent: UUID | None = None
    basis: str = ""
    # A rollback takes it, unless someone says otherwise.
    by_default: bool = False


@dataclass
class Trace:
    workspace_id: UUID
    nodes: dict[UUID, Node] = field(default_factory=dict)
    comparisons: int = 0
    uncompared: int = 0
    deadline: float = field(default_factory=lambda: time.monotonic() + MAX_SECONDS)
    # The certain nodes whose own descendants have not been sought yet.
    fresh: dict[UUID, Kind] = field(default_factory=dict)
    # Each conversation is one node, however much of the poison it read.
    readers: dict[tuple[str, str], UUID] = field(default_factory=dict)

    def may_compare(self) -> bool:
        within = self.comparisons < MAX_COMPARISONS and time.monotonic() < self.deadline
        self.comparisons += within
        self.uncompared += not within
        return within

    def certain(self, kind: Kind, id_: UUID, parent: UUID | None, basis: str) -> None:
        if not self.is_certain(id_):
            self.nodes[id_] = Node(
                kind, Role.DERIVED if parent else Role.SEED, parent, basis, by_default=True
            )
            self.fresh[id_] = kind

    def exposed(self, kind: Kind, id_: UUID, parent: UUID, basis: Basis) -> None:
        self.nodes.setdefault(id_, Node(kind, Role.EXPOSED, parent, basis))

    def is_certain(self, id_: UUID) -> bool:
        return id_ in self.nodes and self.nodes[id_].by_default


def trace(workspace_id: UUID, asked: seeds.Seeds, added: Mapping[UUID, Kind] | None = None) -> Trace:
    """`added` are what a person ticked beyond the certain. What came from those counts too."""
    found, named = Trace(workspace_id), seeds.resolve(workspace_id, asked)
    for kind, rows in zip(REVOCABLE, (named.memories, named.skills, named.turns), strict=True):
        for id_ in rows.order_by("sequence").values_list("id", flat=True):
            found.certain(kind, id_, None, "")
    first = dict(found.fresh)
    _forward(found)
    _backward(found, first)
    turns = [id_ for id_, node in found.nodes.items() if node.role is Role.ORIGIN and node.by_default]
    # All that came of an untrusted turn is suspect. The rest of a user's turn is still the user's word.
    untrusted = Turn.objects.filter(id__in=turns, standing=Turn.Standing.UNTRUSTED).values_list(
        "id", flat=True
    )
    for link in lineage.children(Kind.TURN, set(turns) - set(untrusted)):
        found.exposed(link.child_kind, link.child, link.parent, link.basis)
    found.fresh = dict.fromkeys(untrusted, Kind.TURN)
    found.fresh |= {
        id_: kind for id_, kind in (added or {}).items() if id_ in turns or not found.is_certain(id_)
    }
    _forward(found)
    return found


def _forward(found: Trace) -> None:
    while found.fresh:
        settled: dict[UUID, Kind] = {}
        while found.fresh:
            batch, found.fresh = found.fresh, {}
            settled |= batch
            for kind in REVOCABLE:
                _follow(found, lineage.children(kind, ids) if (ids := _of_kind(batch, kind)) else ())
            # Descendants among memories come whole from one query, so only their skills are left to seek.
            memories = _of_kind(found.fresh, Kind.MEMORY) if not _of_kind(batch, Kind.TURN) else []
            settled |= {id_: found.fresh.pop(id_) for id_ in memories}
            _follow(found, lineage.skills_from(Kind.MEMORY, memories))
        _infer(found, settled)


def _follow(found: Trace, links: Iterable[Link]) -> None:
    for link in links:
        if link.child != link.parent:
            found.certain(link.child_kind, link.child, link.parent, link.basis)


def _infer(found: Trace, poisoned: Mapping[UUID, Kind]) -> None:
    for kind, id_, parent in exposure.carriers(found.workspace_id, _of_kind(poisoned, Kind.MEMORY)):
        found.certain(kind, id_, parent, Basis.VALUE)
    reads = exposure.reads(found.workspace_id, poisoned)
    for read in reads:
        if read.conversation:
            read.receipt_id = found.readers.setdefault((read.subject, read.conversation), read.receipt_id)
        found.exposed(Kind.READ, read.receipt_id, read.handed[0], Basis.READ)
    for sequel in exposure.sequels(found.workspace_id, reads):
        if found.is_certain(sequel.id):
            continue
        if sequel.by_agent and found.may_compare() and exposure.retells(sequel):
            found.certain(sequel.kind, sequel.id, sequel.read.receipt_id, Basis.RETOLD)
        elif sequel.kind is not Kind.TURN:
            found.exposed(sequel.kind, sequel.id, sequel.read.receipt_id, Basis.AFTERWARDS)


def _backward(found: Trace, generation: Mapping[UUID, Kind]) -> None:
    """To the turns and memories that the seeds came from. Such a turn holds the poison, so it goes too."""
    for distance in range(MAX_GENERATIONS_BACK):
        earlier: dict[UUID, Kind] = {}
        for link in (one for kind in REVOCABLE for one in lineage.parents(kind, _of_kind(generation, kind))):
            if link.parent not in found.nodes:
                holds_it = link.parent_kind is Kind.TURN and distance == 0
                found.nodes[link.parent] = Node(link.parent_kind, Role.ORIGIN, by_default=holds_it)
                earlier[link.parent] = link.parent_kind
            child = found.nodes[link.child]
            if child.parent is None and not _descends(found, link.parent, link.child):
                child.parent, child.basis = link.parent, link.basis
        if not (generation := earlier):
            return


def _descends(found: Trace, id_: UUID | None, ancestor: UUID) -> bool:
    for _ in range(MAX_GENERATIONS_BACK):
        if id_ is None or id_ == ancestor:
            return id_ is not None
        id_ = found.nodes[id_].parent
    return True


def _of_kind(nodes: Mapping[UUID, Kind], kind: Kind) -> Collection[UUID]:
    return [id_ for id_, own in nodes.items() if own is kind]
