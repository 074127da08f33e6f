"""Say what an incident's items are, as far as the caller may know."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from uuid import UUID

from guard.conversations import trajectory
from guard.conversations.models import Receipt, Turn
from guard.incidents.models import Item, Kind
from guard.memories import records as memories
from guard.memories.models import Making, Promotion
from guard.recall import reading
from guard.screening.strings import as_text
from guard.skills import records as skills
from guard.skills import serving
from guard.workspaces import members
from guard.workspaces.access import Caller

MAX_TEXT = 300


@dataclass(frozen=True)
class Facts:
    # Such as "summary" or "tool turn".
    what: str
    text: str
    status: str = ""
    subject: str = ""
    conversation: str = ""
    key_id: UUID | None = None
    source: str = ""


@dataclass(frozen=True)
class Described:
    item: Item
    facts: Facts
    # The name of the key that sent or read it.
    sender: str
    # It still exists, and is open to the caller.
    known: bool


def describe(caller: Caller, items: Sequence[Item]) -> list[Described]:
    ids = [item.target_id for item in items]
    facts = dict(pair for find in (_memories, _skills, _turns, _reads) for pair in find(caller, ids))
    names = members.names(caller.workspace_id, (one.key_id for one in facts.values()))
    described = []
    for item in items:
        one = facts.get(item.target_id) or Facts(
            Kind(item.kind).label.lower(), "Erased, or not for you to see."
        )
        described.append(Described(item, one, names.get(one.key_id, ""), item.target_id in facts))
    return described


def _memories(caller: Caller, ids: Sequence[UUID]) -> Iterator[tuple[UUID, Facts]]:
    for shown in reading.show(caller, list(memories.known(caller).filter(id__in=ids))):
        memory, write = shown.memory, shown.shown
        what = "memory" if memory.making in (Making.WRITTEN, Making.EXTRACTED) else memory.making
        what = "promoted rule" if memory.promotion == Promotion.PROMOTED else what
        where = (memory.subject, memory.conversation, memory.credential_id, write.source)
        yield memory.id, Facts(what, as_text(write.content)[:MAX_TEXT], memory.status, *where)


def _skills(caller: Caller, ids: Sequence[UUID]) -> Iterator[tuple[UUID, Facts]]:
    for version in skills.visible(caller).filter(id__in=ids):
        about = serving.cleared_text(version.description) if serving.may_read(caller, version) else ""
        where = (version.subject, version.conversation, version.credential_id, version.source)
        yield version.id, Facts("skill", f"{version.title}: {about}"[:MAX_TEXT], version.status, *where)


def _turns(caller: Caller, ids: Sequence[UUID]) -> Iterator[tuple[UUID, Facts]]:
    for told in trajectory.shown(
        caller, list(Turn.objects.filter(workspace_id=caller.workspace_id, id__in=ids))
    ):
        turn = told.turn
        text = f"{told.name}: {told.text}" if told.name else told.text
        where = (
            turn.subject,
            turn.conversation,
            turn.credential_id,
            told.name * (turn.role == Turn.Role.TOOL),
        )
        yield turn.id, Facts(f"{turn.role} turn", text[:MAX_TEXT], "withheld" * turn.withheld, *where)


def _reads(caller: Caller, ids: Sequence[UUID]) -> Iterator[tuple[UUID, Facts]]:
    for read in Receipt.objects.filter(workspace_id=caller.workspace_id, id__in=ids):
        text = read.conversation or "A read that named no conversation"
        yield read.id, Facts("conversation", text, "", read.subject, read.conversation, read.credential_id)
