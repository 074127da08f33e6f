"""Tier 1: a conversation's recent turns, served back until they expire."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.utils import timezone

from guard.conversations import trajectory
from guard.conversations.models import Turn
from guard.policy import tuning, versions
from guard.screening.decision import screen
from guard.screening.policy import Policy
from guard.screening.vocabulary import SourceClass
from guard.screening.write import Write
from guard.workspaces import clearance
from guard.workspaces.access import Caller

MAX_TURNS = 100


@dataclass(frozen=True)
class Recent:
    turn: Turn
    name: str
    # None where it would be held as a memory, an incident has taken it, or its class is closed to the caller.
    content: Any
    expires_at: datetime


def recent(caller: Caller, subject: str, conversation: str, limit: int) -> list[Recent]:
    """The last turns, oldest first."""
    caller.require_subject(subject)
    life = timedelta(hours=tuning.current(caller.workspace_id).decay.working_hours)
    policy = versions.current(caller.workspace_id).policy
    live = trajectory.of_subject(caller.workspace_id, subject).filter(
        conversation=conversation, expired=False, created_at__gt=timezone.now() - life
    )
    turns = list(live.order_by("-sequence")[:limit])[::-1]
    revealed, closed = trajectory.disclose(turns), clearance.closed(caller, turns)
    found = []
    for turn, (name, content) in zip(turns, revealed, strict=True):
        withheld = turn.withheld or turn.id in closed or not _may_leave(turn, name, content, policy)
        found.append(
            Recent(turn, "" if withheld else name, None if withheld else content, turn.created_at + life)
        )
    return found


def _may_leave(turn: Turn, name: str, content: Any, policy: Policy) -> bool:
    """Tool turns were never screened, and tier 1 must be no way round the guard."""
    if not turn.taints or turn.standing == Turn.Standing.USER:
        return True
    return not screen(Write(content, SourceClass.EXTERNAL_TOOL, source=name), policy, []).verdict.holds
