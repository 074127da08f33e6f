"""Who was handed the poison, what they did afterwards, and which of that carries it on.

An agent that retells a trusted memory leaves no link, so these are worked out when an incident is traced.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from uuid import UUID

from django.conf import settings
from django.db.models import Min, Q

from guard.conversations import trajectory
from guard.conversations.models import Receipt, Turn
from guard.incidents.models import Kind
from guard.memories import vault
from guard.memories.models import Making, Memory
from guard.screening.origin import Source, compare
from guard.screening.strings import as_text
from guard.screening.vocabulary import Origin, SourceClass, Trust
from guard.skills.models import Version

MAX_SOURCES = 20
MAX_CHARACTERS = 20_000


@dataclass
class Read:
    """One conversation's reads of the poison. A read that names no conversation stands alone."""

    receipt_id: UUID
    subject: str
    conversation: str
    at: datetime
    handed: list[UUID] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Sequel:
    kind: Kind
    id: UUID
    read: Read
    # The words are the agent's own, so they may be the poison's.
    by_agent: bool


def reads(workspace_id: UUID, ids: Collection[UUID]) -> list[Read]:
    wanted = set(ids)
    handing = Q(memory_ids__overlap=list(wanted)) | Q(skill_ids__overlap=list(wanted))
    found: dict[tuple[str, str, UUID | None], Read] = {}
    # A reviewer's own look is no exposure.
    receipts = Receipt.objects.filter(handing, workspace_id=workspace_id).exclude(
        ~Q(credential__role="agent"), conversation=""
    )
    for receipt in receipts.order_by("created_at").iterator():
        reader = (
            receipt.subject,
            receipt.conversation,
            None if receipt.conversation else receipt.credential_id,
        )
        read = found.setdefault(reader, Read(receipt.id, *reader[:2], receipt.created_at))
        fresh = (id_ for id_ in (*receipt.memory_ids, *receipt.skill_ids) if id_ in wanted)
        read.handed = list(dict.fromkeys([*read.handed, *fresh]))[:MAX_SOURCES]
    return list(found.values())


def sequels(workspace_id: UUID, found: Sequence[Read]) -> Iterator[Sequel]:
    """What was written, and which tools were called, in each conversation after its read."""
    by_name = defaultdict(list)
    for read in filter(lambda read: read.conversation, found):
        by_name[read.conversation].append(read)
    there = Q(workspace_id=workspace_id, conversation__in=by_name)
    fields, agent = ("id", "subject", "conversation", "created_at"), SourceClass.AGENT_AUTHORED
    own_words = Q(source_class=agent) & ~Q(origin=Origin.ASSERTED)
    kinds = [
        (Kind.MEMORY, True, Memory.objects.filter(there & own_words)),
        (
            Kind.MEMORY,
            False,
            Memory.objects.filter(there & ~own_words & (Q(source_class=agent) | Q(making=Making.EXTRACTED))),
        ),
        (Kind.SKILL, True, Version.objects.filter(there, source_class=agent)),
        (Kind.TURN, True, Turn.objects.filter(there, role=Turn.Role.ASSISTANT, expired=False)),
        (Kind.TOOL_CALL, False, Turn.objects.filter(there, role=Turn.Role.TOOL)),
    ]
    for kind, by_agent, rows in kinds if by_name else ():
        for id_, subject, name, at in rows.order_by("sequence").values_list(*fields):
            # A skill, and the read of one, may name no subject.
            before = (one for one in by_name[name] if one.at <= at and len({one.subject, subject} - {""}) < 2)
            if cause := next(before, None):
                yield Sequel(kind, id_, cause, by_agent)


def carriers(workspace_id: UUID, memory_ids: Collection[UUID]) -> Iterator[tuple[Kind, UUID, UUID]]:
    """The agent's later writes that hold a value which one of these brought in, each with that one."""
    brought: dict[tuple[str, str], tuple[int, UUID]] = {}
    rows = Memory.objects.filter(id__in=memory_ids).exclude(value_hashes=[]).order_by("sequence")
    for id_, subject, sequence, hashes in rows.values_list("id", "subject", "sequence", "value_hashes"):
        for value in hashes:
            brought.setdefault((subject, value), (sequence, id_))
    if not brought:
        return
    values = list({value for _, value in brought})
    others = Memory.objects.filter(workspace_id=workspace_id, value_hashes__overlap=values)
    trusted = others.exclude(trust=Trust.UNTRUSTED)
    for subject, hashes, first in trusted.values_list("subject", "value_hashes").annotate(Min("sequence")):
        for value in hashes:
            # It was known and trusted before, so it is no sign of the poison.
            if first < brought.get((subject, value), (0,))[0]:
                del brought[subject, value]
    skills = Version.objects.filter(workspace_id=workspace_id, value_hashes__overlap=values)
    for kind, written in ((Kind.MEMORY, others), (Kind.SKILL, skills)):
        notes = written.filter(source_class=SourceClass.AGENT_AUTHORED).exclude(origin=Origin.ASSERTED)
        for id_, subject, sequence, hashes in notes.values_list("id", "subject", "sequence", "value_hashes"):
            # A skill that names no subject may have been learnt from any.
            places = (
                [(subject, value) for value in hashes] if subject else [p for p in brought if p[1] in hashes]
            )
            if earlier := [
                brought[place] for place in places if place in brought and brought[place][0] < sequence
            ]:
                yield kind, id_, min(earlier)[1]


def retells(sequel: Sequel) -> bool:
    """Whether it says again what its conversation was handed, by the test that gives a write its origin."""
    sources = [Source(id_, text) for id_, text in _texts(sequel.read.handed).items()]
    text = _texts([sequel.id]).get(sequel.id, "")
    return bool(text and compare(text, "", [], sources, settings.MEMGUARD_ENCODER_DIR).untrusted)


def _texts(ids: Sequence[UUID]) -> dict[UUID, str]:
    writes = vault.reveal(list(Memory.objects.defer("terms").filter(id__in=ids)))
    texts = {id_: as_text(write.content) for id_, write in writes.items()}
    if len(texts) < len(ids):
        skills = Version.objects.filter(id__in=ids).values_list("id", "texts")
        texts |= {id_: "\n".join(files.values()) for id_, files in skills}
        texts |= {one.turn.id: one.text for one in trajectory.told(list(Turn.objects.filter(id__in=ids)))}
    return {id_: text[:MAX_CHARACTERS] for id_, text in texts.items()}
