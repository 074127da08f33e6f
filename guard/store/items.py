"""An item, as its memory gives it back."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from guard.memories.models import Memory
from guard.screening.write import Write
from guard.store import addresses, shapes
from guard.store.layout import Namespace

# Ten years, in minutes.
MAX_TTL = 10 * 366 * 24 * 60


@dataclass
class Item:
    memory: Memory
    namespace: Namespace
    key: str
    value: dict[str, Any]
    # Minutes.
    ttl: float | None
    written_at: datetime
    score: float | None = None


def item_of(memory: Memory, write: Write | None) -> Item | None:
    """None if the text is withheld, or if the memory only looks like an item."""
    if write is None or not isinstance(about := write.metadata.get(addresses.MEMBER), dict):
        return None
    namespace = addresses.namespace_in(about.get("namespace"), memory.subject)
    key = addresses.unpacked(about.get("item"))
    if namespace is None or key is None:
        return None
    ttl = about.get("ttl")
    ttl = ttl if isinstance(ttl, int | float) and 0 <= ttl <= MAX_TTL else None
    return Item(memory, namespace, key, value_of(write.content, write.metadata), ttl, memory.created_at)


def value_of(content: Any, metadata: dict[str, Any]) -> dict[str, Any]:
    # A reviewer's edit may be plain text.
    value = content if isinstance(content, dict) else {"content": content}
    return dict(shapes.reshaped(value, metadata[addresses.MEMBER]))
