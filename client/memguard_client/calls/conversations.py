"""Record a conversation's turns, and end it."""

import uuid
from collections.abc import Iterable, Iterator
from typing import Any

from memguard_client.errors import NotFound, Unavailable
from memguard_client.exchange import Plan, encode, store
from memguard_client.link import Link
from memguard_client.results import Memory, RecordedTurn
from memguard_client.turns import Turn, turns_from

MAX_TURNS = 500
# The server takes 8 MB.
MAX_BATCH_BYTES = 7 * 2**20


def record(
    link: Link,
    subject: str,
    conversation: str,
    turns: Iterable[Any],
    *,
    idempotency_key: str | None = None,
    wait: float | None = None,
) -> Plan[list[RecordedTurn]]:
    """Record new turns, or messages in any form that `turns_from` reads, in as many requests as it takes."""
    recorded, key = [], idempotency_key or str(uuid.uuid4())
    for number, batch in enumerate(_batches(turns_from(turns))):
        body = {"subject": subject, "conversation": conversation, "turns": batch}
        try:
            reply = yield from store(link, "turns/", body, f"{key}:{number}", wait)
        except Unavailable as error:
            # The key that repeats the whole call, and not this one batch.
            error.idempotency_key = key
            raise
        recorded += [RecordedTurn.from_json(row) for row in reply["results"]]
    return recorded


def close_conversation(
    link: Link, subject: str, conversation: str, *, wait: float | None = None
) -> Plan[Memory | None]:
    """End a conversation, and return its summary. There is none if nothing in it mattered, or not yet."""
    body = {"subject": subject, "conversation": conversation}
    try:
        reply = yield from store(link, "conversations/close/", body, None, wait)
    except NotFound:
        # It never had a turn.
        return None
    return Memory.from_json(reply["summary"]) if reply["summary"] else None


def _batches(turns: list[Turn]) -> Iterator[list[Turn]]:
    batch: list[Turn] = []
    total = 0
    for turn in turns:
        size = len(encode(turn))
        if batch and (len(batch) == MAX_TURNS or total + size > MAX_BATCH_BYTES):
            yield batch
            batch, total = [], 0
        batch.append(turn)
        total += size
    if batch:
        yield batch
