"""The entity graph: the edges that tier 4 memories state."""

from collections.abc import Sequence
from uuid import UUID

from classifier import MemoryType, Tier, facts
from guard.memories import indexing, vault
from guard.memories.models import Edge, Memory


def edges(memory: Memory) -> list[Edge]:
    """Unsaved. They count only while the memory is active and trusted enough for tier 4."""
    is_semantic = memory.memory_type and MemoryType(memory.memory_type).tier is Tier.SEMANTIC
    if not is_semantic or not isinstance(memory.content, str):
        return []
    return [
        Edge(
            memory=memory,
            relation=link.relation,
            **_end("source", link.source),
            **_end("target", link.target),
        )
        for link in facts.links(indexing.load_encoder(), vault.masked(memory.content))
    ]


def entities_of(memory_ids: Sequence[UUID]) -> dict[UUID, set[str]]:
    """The keys of the entities that each memory names. The subject is in all of them, and left out."""
    found: dict[UUID, set[str]] = {}
    for id_, *keys in Edge.objects.filter(memory__in=memory_ids).values_list(
        "memory", "source_key", "target_key"
    ):
        found.setdefault(id_, set()).update(filter(None, keys))
    return found


def _end(side: str, entity: facts.Entity | None) -> dict[str, str]:
    values = (entity.name, entity.key, entity.kind.value) if entity else ("", "", "")
    return dict(zip((side, f"{side}_key", f"{side}_kind"), values, strict=True))
