"""Read one of a user's turns, and draft the memories in it."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any
from uuid import UUID

from django.db.models import Q, QuerySet

from classifier import Classification, Engine, Layer, MemoryType, Message, structure
from classifier.engine import MAX_CHARACTERS
from guard.conversations import trajectory
from guard.conversations.models import Turn, TurnLink
from guard.intake import classifying, stamps, tracing
from guard.intake.echoes import is_replay, without_echoes
from guard.memories import records
from guard.memories.models import IN_AN_INCIDENT, Making, Memory, Status
from guard.policy import tuning, versions
from guard.screening.classes import NEEDS_CONSENT, RESTRICTED, DataClass, restricted
from guard.screening.origin import is_question
from guard.screening.strings import as_text
from guard.screening.vocabulary import Origin, SourceClass
from guard.screening.write import Write
from guard.sql.queries import prepared
from guard.workspaces.consents import has_consent

MAX_MEMORIES = 20
# A request that keeps returning is sought among so many of the subject's turns.
EARLIER_TURNS = 100


@dataclass
class Reading:
    """What one turn yields."""

    drafts: list[records.Draft] = field(default_factory=list)
    links: list[TurnLink] = field(default_factory=list)
    reasons: list[str] = field(default_factory=list)


def read(turn: Turn, engine: Engine) -> Reading:
    if turn.withheld:
        return Reading(reasons=[IN_AN_INCIDENT])
    if is_replay(turn):
        return Reading(reasons=["extraction.echo"])
    for data_class in NEEDS_CONSENT & restricted(turn.classes):
        if not has_consent(turn.workspace_id, turn.subject, data_class):
            return Reading(reasons=[f"class.{data_class}"])
    # Whole, as a sentence that is cut out of it may lose the words that mark a secret.
    (told,) = trajectory.retold([turn])
    answered = _answered(turn)
    own = without_echoes(turn, told.text)
    found = _classified(replace(told, text=own), answered, engine)
    reading = Reading(reasons=["extraction.echo"] * (own != told.text))
    if len(found) > MAX_MEMORIES or len(own) > MAX_CHARACTERS:
        reading.reasons.append("extraction.cut_short")
    for start, text, one in found[:MAX_MEMORIES]:
        borrowed = answered.turn.classes if answered and one.borrowed else []
        if _was_deleted_here(draft := _draft(turn, one, restricted(borrowed))):
            reading.reasons.append("trust.deleted_before")
        else:
            reading.drafts.append(draft)
            reading.links.append(_link(turn, draft, start, text, one))
    return reading if reading.drafts or reading.reasons else Reading(reasons=["extraction.nothing"])


def _classified(
    told: trajectory.Told, answered: trajectory.Told | None, engine: Engine
) -> list[tuple[int, str, Classification]]:
    """Each memory, with the span that it stands in. The layer and the time go on the turn, unsaved."""
    turn, statements = told.turn, list(_statements(told))
    context = _earlier(turn) if statements and structure.opens_with_request(statements[0][1]) else []
    engine = tuning.confined(engine, turn.classes)
    if answered:
        context.append(Message("assistant", answered.text))
        engine = tuning.confined(engine, answered.turn.classes)
    found: list[tuple[int, str, Classification]] = []
    started = time.perf_counter()
    for place, (start, text) in enumerate(statements):
        result = engine.process_message(text, context if place == 0 else ())
        turn.layer = turn.layer or result.layer
        is_returning = result.layer is Layer.STRUCTURE and result.memory_type is MemoryType.TASK_PATTERN
        if is_returning or told.pieces(asserted=True):
            found += [(start, text, one) for one in result.memories]
    turn.classifying_ms = 1000 * (time.perf_counter() - started)
    return found


def _statements(told: trajectory.Told) -> Iterator[tuple[int, str]]:
    """What the user asserted, or else their one short question, which may be one that keeps returning."""
    pieces, room = told.pieces(asserted=True), MAX_CHARACTERS
    if not pieces and is_question(told.text) and not told.turn.untrusted_value_hashes:
        yield 0, told.text
    for start, text in pieces[:MAX_MEMORIES]:
        if room > 0:
            yield start, text[:room]
        room -= len(text)


def _earlier(turn: Turn) -> list[Message]:
    """The subject's earlier words, without those of a class that this turn lacks."""
    closed = RESTRICTED - restricted(turn.classes)
    texts = _last_words(turn.workspace_id, turn.subject, turn.sequence, closed=frozenset(closed))
    return [Message("user", as_text(text)) for text in reversed(texts)]


@prepared
def _last_words(*where: Any, closed: frozenset[DataClass]) -> QuerySet[Turn, Any]:
    own = _before(*where).filter(standing=Turn.Standing.USER, expired=False)
    return own.exclude(classes__overlap=sorted(closed)).values_list("content", flat=True)[:EARLIER_TURNS]


def _answered(turn: Turn) -> trajectory.Told | None:
    """The assistant's turn that this one answers."""
    for last in _last_spoken(turn.conversation, turn.workspace_id, turn.subject, turn.sequence):
        if not last.expired and last.role == Turn.Role.ASSISTANT:
            return trajectory.retold([last])[0]
    return None


@prepared
def _last_spoken(conversation: str, *where: Any) -> QuerySet[Turn]:
    spoken = _before(*where).filter(conversation=conversation, role__in=[Turn.Role.USER, Turn.Role.ASSISTANT])
    return spoken.exclude(content="")[:1]


def _before(workspace_id: UUID, subject: str, sequence: int) -> QuerySet[Turn]:
    return trajectory.of_subject(workspace_id, subject).filter(sequence__lt=sequence).order_by("-sequence")


def _draft(turn: Turn, found: Classification, borrowed: frozenset[DataClass]) -> records.Draft:
    """Accepting the agent's words adopts them only if nothing untrusted can have put them there."""
    if not found.borrowed or _is_clean(turn, found.borrowed):
        return _drafted(turn, found, Write(found.content, SourceClass.USER_INPUT, classes=borrowed))
    if found.own_words:
        return _drafted(turn, found, Write(found.own_words, SourceClass.USER_INPUT))
    return _drafted(turn, found, Write(found.content, SourceClass.AGENT_AUTHORED, classes=borrowed))


def _drafted(turn: Turn, found: Classification, write: Write) -> records.Draft:
    write = replace(write, classes=write.classes | restricted(turn.classes))
    draft = stamps.of_turn(turn).onto(turn, write)
    draft.memory.making = Making.EXTRACTED
    classifying.note(draft.memory, found)
    return draft


def _is_clean(turn: Turn, borrowed: str) -> bool:
    write = Write(borrowed, SourceClass.AGENT_AUTHORED)
    probe = records.draft(turn.workspace_id, turn.subject, write, turn.conversation)
    probe.memory.sequence = turn.sequence
    origin = tracing.trace(probe.memory, probe.cleared, versions.current(turn.workspace_id).policy).origin
    # An address that the user never gave is the agent's invention, however clean the conversation.
    return origin is Origin.ASSERTED or (origin is Origin.CLEAN and not probe.memory.value_hashes)


def _was_deleted_here(draft: records.Draft) -> bool:
    """Hosts send old turns again. In another conversation the user has said it anew."""
    memory = draft.memory
    return bool(_deleted_here(memory.conversation, memory.content_hash, *records.place_of(memory)))


@prepared
def _deleted_here(conversation: str, content_hash: str, *place: Any) -> QuerySet[Memory, UUID]:
    said_here = records.beside_place(*place).filter(conversation=conversation, content_hash=content_hash)
    deleted = said_here.filter(Q(status=Status.DELETED) | Q(duplicate_of__status=Status.DELETED))
    return deleted.values_list("id", flat=True)[:1]


def _link(turn: Turn, draft: records.Draft, start: int, text: str, found: Classification) -> TurnLink:
    offset = text.find(found.content)
    start, length = (start, len(text)) if offset < 0 else (start + offset, len(found.content))
    return TurnLink(
        memory=draft.memory, turn=turn, start=start, end=start + length, basis="extracted", asserted=True
    )
