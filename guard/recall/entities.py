"""Read a subject's entity graph."""

from collections import Counter
from dataclasses import dataclass, field
from uuid import UUID

from classifier.facts import key_of
from classifier.vocabulary import Tier
from guard.conversations import receipts
from guard.conversations.models import Receipt
from guard.memories import vault
from guard.memories.models import Edge
from guard.policy import versions
from guard.recall import reading
from guard.recall.filters import pool
from guard.workspaces.access import Caller

# The newest memories of tier 4 that the graph is drawn from.
MAX_MEMORIES = 300
# No name has this key, since keys hold no punctuation.
SUBJECT = "@subject"


@dataclass
class Entity:
    id: str
    name: str
    kind: str
    memory_ids: list[UUID] = field(default_factory=list)


@dataclass(frozen=True)
class Link:
    source: str
    relation: str
    target: str
    memory_id: UUID


@dataclass(frozen=True)
class Graph:
    entities: list[Entity]
    links: list[Link]
    # Older memories were left out.
    truncated: bool


def graph(caller: Caller, subject: str, around: str = "", conversation: str = "", *, most: int = 0) -> Graph:
    """All of it, or the memories that name the entity `around`."""
    most = most or MAX_MEMORIES
    rows = pool(caller, subject).filter(tier=Tier.SEMANTIC)
    edges = Edge.objects.filter(memory__in=rows.values("id"))
    if around:
        key = key_of(around) or SUBJECT
        edges = edges.filter(source_key=key) | edges.filter(target_key=key)
    newest = list(rows.filter(id__in=edges.values("memory")).order_by("-sequence")[: most + 1])
    released = reading.release(newest[:most], versions.current(caller.workspace_id))
    stored = vault.reveal([item.memory for item in released])
    # Edges were cut from the stored text, so one may hold a secret that the scan has just removed.
    ids = [item.memory.id for item in released if item.write == stored[item.memory.id]]
    receipts.issue(caller, Receipt.Kind.GRAPH, subject, conversation, ids)
    shown = list(Edge.objects.filter(memory__in=ids).order_by("id"))
    links = [
        Link(edge.source_key or SUBJECT, edge.relation, edge.target_key, edge.memory_id)
        for edge in shown
        if edge.target_key
    ]
    return Graph(_entities(subject, shown), links, len(newest) > most)


def _entities(subject: str, edges: list[Edge]) -> list[Entity]:
    """Each under its shortest spelling, which in Russian is mostly the uninflected one."""
    mentions: dict[str, list[tuple[str, str, UUID]]] = {}
    for edge in edges:
        source = (edge.source or subject, edge.source_kind or "subject", edge.memory_id)
        mentions.setdefault(edge.source_key or SUBJECT, []).append(source)
        if edge.target_key:
            mentions.setdefault(edge.target_key, []).append((edge.target, edge.target_kind, edge.memory_id))
    found = []
    for key, named in mentions.items():
        names, kinds, ids = zip(*named, strict=True)
        found.append(
            Entity(key, min(names, key=len), Counter(kinds).most_common(1)[0][0], list(dict.fromkeys(ids)))
        )
    return sorted(found, key=lambda entity: -len(entity.memory_ids))
