"""Everything that hands memory text to a caller: scanned once more, and with a receipt."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from uuid import UUID

from classifier.encoder import EncoderUnavailable
from guard.conversations import receipts
from guard.conversations.models import Receipt
from guard.errors import Unavailable
from guard.memories import records, vault
from guard.memories.models import Memory, Status
from guard.outbox.delivery import Topic, send
from guard.policy import versions
from guard.recall import outgoing, search
from guard.screening.redaction import remove_secrets
from guard.screening.write import Write, rewrite
from guard.workspaces.access import Caller, Permission

MAX_LIMIT = 100
# How far down the ranking to look for stand-ins for memories that are withheld.
MAX_SCANNED = 300


@dataclass(frozen=True)
class Reading:
    memory: Memory
    # None where the text is not for this caller.
    write: Write | None
    score: float | None = None
    # The caller wrote this in the same request.
    own: bool = False

    @property
    def key(self) -> str:
        """A key identifies a held write, so it is shown unless it could itself be the payload."""
        if self.write:
            return self.write.key
        suspect = self.memory.status == Status.PENDING or any(
            finding.path == "/key" and finding.hit.family != "key" for finding in self.memory.findings
        )
        return "" if suspect and not self.own else self.memory.key


@dataclass(frozen=True)
class Recalled:
    readings: list[Reading]
    withheld: int
    receipt: Receipt | None


def recall(caller: Caller, subject: str, query: str, limit: int, conversation: str = "") -> Recalled:
    caller.require_subject(subject)
    try:
        ranked = search.rank(caller.workspace_id, subject, remove_secrets(query).value)[:MAX_SCANNED]
    except EncoderUnavailable as error:
        raise Unavailable("encoder_unavailable", "The encoder is not ready.") from error
    readings: list[Reading] = []
    withheld = 0
    while ranked and (room := limit - len(readings)):
        scores, ranked = dict(ranked[:room]), ranked[room:]
        found = records.visible(caller).filter(status=Status.ACTIVE).in_bulk(scores)
        # Even a reviewer's key recalls only what an agent would get.
        released = _release(caller.workspace_id, [found[id_] for id_ in scores if id_ in found])
        readings += [replace(item, score=scores[item.memory.id]) for item in released if item.write]
        withheld += sum(item.write is None for item in released)
    ids = [reading.memory.id for reading in readings]
    return Recalled(
        readings, withheld, receipts.issue(caller, Receipt.Kind.RECALL, subject, conversation, ids)
    )


def read(
    caller: Caller, memories: Sequence[Memory], kind: Receipt.Kind, conversation: str = ""
) -> list[Reading]:
    """Read memories of one subject by id. Reviewers also get held text."""
    readings = inspect(memories) if caller.may(Permission.REVIEW) else _release(caller.workspace_id, memories)
    if handed := [reading.memory for reading in readings if reading.write]:
        receipts.issue(caller, kind, handed[0].subject, conversation, [memory.id for memory in handed])
    return readings


def echo(caller: Caller, memories: Sequence[Memory]) -> list[Reading]:
    """Reply to the caller's own write or change. It was screened a moment ago, and is no new read."""
    sees_held = caller.may(Permission.REVIEW)
    return [
        item if sees_held or not item.memory.held else Reading(item.memory, None, own=True)
        for item in inspect(memories)
    ]


def inspect(memories: Sequence[Memory]) -> list[Reading]:
    """The text of any memory, held or not, with redaction run over it again."""
    writes = vault.reveal(memories)
    return [Reading(memory, rewrite(writes[memory.id], remove_secrets)[0]) for memory in memories]


def _release(workspace_id: UUID, memories: Sequence[Memory]) -> list[Reading]:
    """Withhold what is held, and what today's rules and policy would hold; the latter goes to review."""
    policy = versions.current(workspace_id).policy
    writes = vault.reveal([memory for memory in memories if not memory.held])
    readings = [
        Reading(memory, None if memory.held else outgoing.scan(memory, writes[memory.id], policy))
        for memory in memories
    ]
    if failed := [
        item.memory.id for item in readings if not item.write and item.memory.status == Status.ACTIVE
    ]:
        send(workspace_id, Topic.RESCREEN, failed)
    return readings
