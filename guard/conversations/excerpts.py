"""The parts of a conversation that a memory was traced to, for reviewers."""

from collections.abc import Sequence
from dataclasses import dataclass
from uuid import UUID

from guard.conversations import trajectory
from guard.conversations.models import Turn, TurnLink
from guard.memories.models import Memory
from guard.workspaces.access import Caller

MAX_EXCERPTS = 5
SURROUNDINGS = 240
LONGEST_MATCH = 2000


@dataclass(frozen=True)
class Excerpt:
    turn: Turn
    # The tool or speaker that the host named.
    name: str
    before: str
    matched: str
    after: str
    basis: str
    asserted: bool


def of_memories(memory_ids: Sequence[UUID], reader: Caller | None = None) -> dict[UUID, list[Excerpt]]:
    """A memory or a turn that is closed to the reader gives none."""
    found: dict[UUID, list[Excerpt]] = {id_: [] for id_ in memory_ids}
    memories = Memory.objects.filter(trajectory.open_to(reader), id__in=memory_ids)
    links = list(TurnLink.objects.filter(memory__in=memories).order_by("id"))
    told = _told(links, reader)
    for link in links:
        if link.turn_id in told and len(found[link.memory_id]) < MAX_EXCERPTS:
            found[link.memory_id].append(_excerpt(link, told[link.turn_id]))
    return found


def of_spans(spans: Sequence[tuple[UUID, int, int]], reader: Caller) -> list[Excerpt]:
    """Untrusted spans, each given as a turn's id, a start and an end."""
    links = [
        TurnLink(turn_id=id_, start=start, end=end, asserted=False)
        for id_, start, end in spans[:MAX_EXCERPTS]
    ]
    told = _told(links, reader)
    return [_excerpt(link, told[link.turn_id]) for link in links if link.turn_id in told]


def _told(links: Sequence[TurnLink], reader: Caller | None) -> dict[UUID, trajectory.Told]:
    turns = list(Turn.objects.filter(trajectory.open_to(reader), id__in={link.turn_id for link in links}))
    return {item.turn.id: item for item in trajectory.retold(turns)}


def _excerpt(link: TurnLink, told: trajectory.Told) -> Excerpt:
    text, end = told.text, min(link.end, link.start + LONGEST_MATCH)
    first, last = max(link.start - SURROUNDINGS, 0), end + SURROUNDINGS
    return Excerpt(
        told.turn,
        told.name,
        before=("…" if first else "") + text[first : link.start],
        matched=text[link.start : end],
        after=text[end:last] + ("…" if last < len(text) else ""),
        basis=link.basis,
        asserted=link.asserted,
    )
