"""Everything that hands memory text to a caller: scanned once more, and with a receipt."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from uuid import UUID

from django.db.models import QuerySet

from guard.conversations import receipts
from guard.conversations.models import Receipt
from guard.memories import vault
from guard.memories.models import Memory, Status
from guard.outbox.delivery import Topic, send
from guard.policy import tuning, versions
from guard.policy.decay import Decay
from guard.recall import outgoing, pools, search, slots
from guard.recall.filters import Filters
from guard.recall.slots import Candidate
from guard.screening.classes import DataClass
from guard.screening.findings import Finding
from guard.screening.redaction import remove_secrets
from guard.screening.vocabulary import SourceClass
from guard.screening.write import Write, masked
from guard.workspaces import clearance
from guard.workspaces.access import Caller, Permission

MAX_LIMIT = 100
# After this many, a read stops looking for stand-ins.
MAX_WITHHELD = 300
USUAL_SPARE = 10


@dataclass(frozen=True)
class Reading:
    memory: Memory
    # None where the text is not for this caller.
    write: Write | None
    score: float | None = None
    # The caller wrote this in the same request.
    own: bool = False
    via: UUID | None = None
    # The classes for which the text is withheld.
    closed: Sequence[DataClass] = ()

    @property
    def shown(self) -> Write:
        return self.write or Write(clearance.why(self.closed), SourceClass(self.memory.source_class))

    @property
    def findings(self) -> list[Finding]:
        """A finding's path is made of the write's own member names."""
        found = [] if self.closed else self.memory.findings
        return [replace(one, path=remove_secrets(one.path).value) for one in found]

    @property
    def key(self) -> str:
        """A key identifies a held write, so it is shown unless it could itself be the payload."""
        if self.write:
            return self.write.key
        if self.closed:
            return ""
        suspect = self.memory.status == Status.PENDING or any(
            finding.path == "/key" and finding.hit.family != "key" for finding in self.memory.findings
        )
        return "" if suspect and not self.own else str(remove_secrets(self.memory.key).value)


@dataclass(frozen=True)
class Recalled:
    readings: list[Reading]
    withheld: int
    receipt: Receipt | None
    # By which they were weighed.
    decay: Decay | None = None


def recall(
    caller: Caller,
    subject: str,
    query: str,
    limit: int,
    conversation: str = "",
    filters: Filters | None = None,
) -> Recalled:
    filters = filters or Filters()
    question = search.ask(caller.workspace_id, query)
    pool = pools.of(caller, subject, filters)
    current = versions.current(caller.workspace_id)
    decay = tuning.current(caller.workspace_id).decay
    ranking = search.answer(question, pool.lineup(), decay, filters.as_of)
    for spare in (USUAL_SPARE, MAX_WITHHELD):
        readings, withheld, gone = hand_over(
            pool.fetch,
            subject,
            ranking.shortlist(limit, spare),
            current,
            lambda left: slots.choose(left, limit, current.policy),
        )
        if withheld + gone <= spare:
            break
    ids = [reading.memory.id for reading in readings]
    receipt = receipts.issue(caller, Receipt.Kind.RECALL, subject, conversation, ids)
    return Recalled(readings, withheld, receipt, decay)


def select(
    rows: QuerySet[Memory],
    subject: str,
    ranked: list[Candidate],
    current: versions.Current,
    choose: Callable[[list[Candidate]], list[Candidate]],
) -> tuple[list[Reading], int]:
    """`hand_over`, for any memories. Return the readings, and how many were withheld."""
    return hand_over(lambda ids: list(rows.filter(id__in=ids)), subject, ranked, current, choose)[:2]


def hand_over(
    fetch: Callable[[list[UUID]], list[Memory]],
    subject: str,
    ranked: list[Candidate],
    current: versions.Current,
    choose: Callable[[list[Candidate]], list[Candidate]],
) -> tuple[list[Reading], int, int]:
    """Choose anew while a choice is lost. Return the readings, how many were withheld, and how many gone."""
    released: dict[UUID, Reading] = {}
    lost: set[UUID] = set()
    withheld = 0
    while True:
        chosen = choose([one for one in ranked if one.id not in lost])
        fresh = [one.id for one in chosen if one.id not in released]
        if not fresh or len(lost) >= MAX_WITHHELD:
            break
        # Even a reviewer's key recalls only what an agent would get.
        for item in release(fetch(fresh), current):
            withheld += not item.write
            if item.write:
                released[item.memory.id] = item if item.memory.subject == subject else _masked(item)
        lost.update(id_ for id_ in fresh if id_ not in released)
    found = [replace(released[one.id], score=one.score, via=one.via) for one in chosen if one.id in released]
    return found, withheld, len(lost) - withheld


def read(
    caller: Caller,
    memories: Sequence[Memory],
    kind: Receipt.Kind,
    conversation: str = "",
    *,
    for_subject: bool = True,
) -> list[Reading]:
    """Read memories by id. Reviewers also get held text. `for_subject` is false for a whole space."""
    if caller.may(Permission.REVIEW):
        readings = inspect(memories)
    else:
        readings = [
            item if for_subject and caller.covers(item.memory.subject) else _masked(item)
            for item in release(memories, versions.current(caller.workspace_id))
        ]
    readings = _cleared_for(caller, readings)
    handed = [reading.memory for reading in readings if reading.write]
    for subject in dict.fromkeys(memory.subject for memory in handed):
        ids = [memory.id for memory in handed if memory.subject == subject]
        receipts.issue(caller, kind, subject, conversation, ids)
    return readings


def _masked(item: Reading) -> Reading:
    """Contact values resolve for their own subject only."""
    return replace(item, write=masked(item.write)[0]) if item.write else item


def echo(caller: Caller, memories: Sequence[Memory]) -> list[Reading]:
    """Reply to the caller's own write or change. It was screened a moment ago, and is no new read."""
    sees_held = caller.may(Permission.REVIEW)
    return [
        item if sees_held or not item.memory.held else replace(item, write=None, own=True)
        for item in _cleared_for(caller, inspect(memories))
    ]


def show(caller: Caller, memories: Sequence[Memory]) -> list[Reading]:
    """For a reviewer's page. A memory that is closed to them says why in place of its text."""
    return [replace(item, write=item.shown) for item in _cleared_for(caller, inspect(memories))]


def _cleared_for(caller: Caller, readings: list[Reading]) -> list[Reading]:
    closed = clearance.closed(caller, [item.memory for item in readings])
    return [
        Reading(item.memory, None, closed=closed[item.memory.id]) if item.memory.id in closed else item
        for item in readings
    ]


def inspect(memories: Sequence[Memory]) -> list[Reading]:
    """The text of memories from `records.visible`, held or not, with redaction run over it again."""
    writes = vault.disclose(memories)
    return [Reading(memory, writes[memory.id]) for memory in memories]


def release(memories: Sequence[Memory], current: versions.Current) -> list[Reading]:
    """Withhold what is held, and what today's rules and policy would hold; the latter goes to review."""
    writes = vault.reveal([memory for memory in memories if not memory.held])
    readings = [
        Reading(memory, None if memory.held else outgoing.scan(memory, writes[memory.id], current))
        for memory in memories
    ]
    if failed := [
        item.memory.id for item in readings if not item.write and item.memory.status == Status.ACTIVE
    ]:
        send(memories[0].workspace_id, Topic.RESCREEN, failed)
    return readings
