"""Refuse new work while a workspace has too much that is not done."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from uuid import UUID

from django.conf import settings

from guard.errors import RateLimited
from guard.outbox.delivery import Topic
from guard.sql import statements

RETRY_AFTER_SECONDS = 5
# For this long a count stands in for the next, so that a write seldom pays for one.
COUNT_LIFE_SECONDS = 1.0

_COUNTED = [Topic.SETTLE.value, Topic.EXTRACT.value, Topic.GATE.value]
_DEPTH = (
    "SELECT coalesce(sum(jsonb_array_length(ids)), 0) FROM outbox_message "
    "WHERE workspace_id = $1 AND topic = ANY($2)"
)


class BacklogFull(RateLimited):
    def __init__(self, limit: int) -> None:
        detail = (
            f"This workspace is at its backlog limit of {limit:,} unfinished writes, turns and skills. "
            "Nothing was stored. Try again."
        )
        super().__init__("backlog_full", detail, retry_after=RETRY_AFTER_SECONDS)


@dataclass
class _Count:
    taken_at: float
    found: int
    # By this process. It cannot know how many of them are done.
    added_since: int = 0


_counts: dict[UUID, _Count] = {}


def admit(workspace_id: UUID, accept: Callable[[], list[UUID]]) -> list[UUID]:
    """Run `accept` if there is any room, so that a batch larger than the limit is not refused for ever."""
    limit: int = settings.MEMGUARD_BACKLOG_LIMIT
    count, now = _counts.get(workspace_id), time.monotonic()
    if (
        count is None
        or now - count.taken_at > COUNT_LIFE_SECONDS
        or count.found < limit <= count.found + count.added_since
    ):
        count = _counts[workspace_id] = _Count(now, depth(workspace_id))
    if count.found >= limit:
        raise BacklogFull(limit)
    ids = accept()
    count.added_since += len(ids)
    return ids


def depth(workspace_id: UUID) -> int:
    [(found,)] = statements.run(_DEPTH, workspace_id, _COUNTED)
    return int(found)
