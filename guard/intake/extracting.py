"""Take the memories out of a user's turns, and send each down the write path."""

import logging
from collections.abc import Sequence
from itertools import takewhile
from typing import Any
from uuid import UUID

from django.db import InterfaceError, OperationalError, transaction
from django.db.models import QuerySet

from classifier import Engine
from guard.conversations import trajectory
from guard.conversations.models import Turn
from guard.intake import backlog, settling
from guard.intake.accepting import SHORT_WRITE_BYTES, chunks
from guard.intake.turn_reading import EARLIER_TURNS, MAX_MEMORIES, Reading, read
from guard.intake.turns import CHUNK_TURNS
from guard.memories import records
from guard.memories.locks import draining_or_giving_way, hold_off_erasure
from guard.outbox import broker, sharing
from guard.policy import tuning
from guard.screening.write import size_of
from guard.sql import rows, statements
from guard.sql.queries import prepared

__all__ = ["EARLIER_TURNS", "MAX_MEMORIES", "Reading", "extract"]

logger = logging.getLogger(__name__)


def extract(workspace_id: UUID, turn_ids: Sequence[UUID]) -> None:
    """Read these turns, all of one subject, and before them every earlier one."""
    if not (wanted := _unread_among(workspace_id, turn_ids)):
        return
    subject, last = max(wanted)
    engine = tuning.engine(workspace_id)
    with draining_or_giving_way(workspace_id, [subject]):
        while waiting := _oldest_unread(workspace_id, subject, last):
            turns = _read_chunk(waiting, engine)
            ids, memory_ids = [turn.id for turn in turns], [id_ for turn in turns for id_ in turn.memory_ids]
            if memory_ids:
                settling.settle(workspace_id, memory_ids)
            statements.run("UPDATE conversations_turn SET unread = false WHERE id = ANY($1)", ids)
            broker.wake(ids)
            if turns[-1].sequence == last:
                return
            sharing.give_way_if_due()


@prepared
def _unread_among(workspace_id: UUID, ids: Sequence[UUID]) -> QuerySet[Turn, tuple[str, int]]:
    unread = Turn.objects.filter(workspace_id=workspace_id, id__any=ids, unread=True)
    return unread.values_list("subject", "sequence")


@prepared
def _oldest_unread(workspace_id: UUID, subject: str, last: int) -> QuerySet[Turn]:
    unread = trajectory.of_subject(workspace_id, subject).filter(unread=True, sequence__lte=last)
    return unread.order_by("sequence")[:CHUNK_TURNS]


def _read_chunk(waiting: list[Turn], engine: Engine) -> list[Turn]:
    """Read the first few, store what they yield, and return them."""
    # After a crash each turn of that chunk goes alone, so that only the guilty one runs out of attempts.
    # So does one with a stamp, which gives a repeat the key of the settled memory that it repeats.
    turns = list(takewhile(lambda turn: not turn.attempts and not turn.sealed_stamp, waiting)) or waiting[:1]
    turns = next(chunks(turns, lambda turn: size_of(turn.content)))
    if sum(size_of(turn.content) for turn in turns) > SHORT_WRITE_BYTES:
        sharing.before_long_work()
    # With memories already, a turn lost its worker between storing and settling them.
    if unread := [turn for turn in turns if not turn.memory_ids]:
        backlog.count_attempt(Turn, [turn.id for turn in unread])
        _store([(turn, _read_safely(turn, engine)) for turn in unread])
    return turns


def _read_safely(turn: Turn, engine: Engine) -> Reading:
    try:
        if turn.attempts < settling.MAX_ATTEMPTS:
            return read(turn, engine)
    except (OperationalError, InterfaceError):
        raise
    except Exception as error:
        logger.error("Turn %s could not be read: %s", turn.id, type(error).__name__)
    return Reading(reasons=["failure.extraction"])


def _store(readings: Sequence[tuple[Turn, Reading]]) -> None:
    with transaction.atomic():
        hold_off_erasure(readings[0][0].workspace_id)
        stored = dict(_contents([turn.id for turn, _ in readings]))
        for turn, reading in (pair for pair in readings if pair[0].id in stored):
            # It may have been erased while it was read.
            if stored[turn.id] != turn.content:
                reading = Reading(reasons=["extraction.nothing"])
            turn.memory_ids = [draft.memory.id for draft in reading.drafts]
            turn.reasons += list(dict.fromkeys(reading.reasons))
            turn.sealed_stamp = ""
            rows.update(turn, ("memory_ids", "reasons", "layer", "classifying_ms", "sealed_stamp"))
            records.store(reading.drafts, [])
            rows.insert(reading.links)


@prepared
def _contents(ids: Sequence[UUID]) -> QuerySet[Turn, tuple[UUID, Any]]:
    return Turn.objects.filter(id__any=ids).values_list("id", "content")
