"""How long reviews took and how many waited, replayed from the chain."""

import math
from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date, datetime
from statistics import median
from uuid import UUID

from django.db.models import Q, QuerySet

from guard.audit.actions import Action
from guard.audit.journal import ActorKind
from guard.audit.models import Event
from guard.reports import periods
from guard.reports.periods import Period
from guard.skills.models import SkillStatus

_OPENING = (Action.CASE_OPENED, Action.CASE_REOPENED)
_RULINGS = (Action.CASE_APPROVED, Action.CASE_KEPT, Action.CASE_REJECTED)
_LAPSES = (Action.CASE_EXPIRED, Action.CASE_WITHDRAWN)
_SKILL_RULINGS = (SkillStatus.ACTIVE, SkillStatus.REJECTED, SkillStatus.CHANGES_REQUESTED)
_HELD = SkillStatus.QUARANTINED.value


@dataclass
class Wait:
    """One stay in the queue. An undone decision begins another."""

    began: Event
    ended: Event | None = None
    # A person ended it, rather than time, a deletion or an earlier decision.
    decided: bool = False


@dataclass(frozen=True)
class Queue:
    """`waiting_at_start + opened - decided - lapsed == waiting_at_end`"""

    waiting_at_start: int
    opened: int
    decided: int
    lapsed: int
    waiting_at_end: int
    median_seconds: int | None
    p90_seconds: int | None
    longest_seconds: int | None
    oldest_waiting_seconds: int | None


@dataclass(frozen=True)
class Backlog:
    """What waited when a day ended."""

    day: date
    memories: int
    skills: int


@dataclass(frozen=True)
class Reviews:
    memories: Queue
    skills: Queue
    backlog: list[Backlog]


@dataclass
class _Replay:
    waits: list[Wait] = field(default_factory=list)
    # By the memory or version that each is about, which is all that an erasure names, and then by case.
    open: dict[str, dict[UUID | None, Wait]] = field(default_factory=dict)

    def begin(self, about: str, event: Event) -> None:
        waiting = self.open.setdefault(about, {})
        if event.target_id not in waiting:
            waiting[event.target_id] = Wait(event)
            self.waits.append(waiting[event.target_id])

    def end(self, about: str, event: Event, *, is_ruling: bool) -> None:
        if wait := self.open.get(about, {}).pop(event.target_id, None):
            wait.ended, wait.decided = event, is_ruling and event.actor_kind != ActorKind.SERVER

    def erase(self, event: Event) -> None:
        for wait in self.open.pop(str(event.target_id), {}).values():
            wait.ended = event


def of(history: QuerySet[Event], first: int, period: Period, now: datetime) -> Reviews:
    """`history` is the chain up to the period's end, and `first` the number at which the period begins."""
    cases, skills = _replay(history)
    days = [day for day in period.days if periods.midnight(day, period.zone) <= now]
    ends = [periods.midnight(day + periods.DAY, period.zone) for day in days]
    counts = zip(days, _waiting_at(cases, ends), _waiting_at(skills, ends), strict=True)
    end = min(period.end, now)
    return Reviews(_queue(cases, first, end), _queue(skills, first, end), [Backlog(*row) for row in counts])


def _replay(history: QuerySet[Event]) -> tuple[list[Wait], list[Wait]]:
    moves = Q(action__in=[Action.SKILL_SETTLED, Action.SKILL_MOVED])
    relevant = history.filter(
        Q(action__in=[*_OPENING, *_RULINGS, *_LAPSES, Action.MEMORY_ERASED, "skill.erased"])
        | moves & (Q(data__status=_HELD) | Q(data__previous_status=_HELD))
    )
    cases, skills = _Replay(), _Replay()
    for event in relevant.order_by("number").defer("digest").iterator(chunk_size=2000):
        about = event.data.get("about", str(event.target_id))
        if event.action.endswith(".erased"):
            cases.erase(event)
            skills.erase(event)
        elif event.action in _OPENING:
            cases.begin(about, event)
        elif event.action.startswith("case."):
            cases.end(about, event, is_ruling=event.action in _RULINGS)
        elif event.data.get("status") == _HELD:
            skills.begin(about, event)
        else:
            skills.end(about, event, is_ruling=event.data.get("status") in _SKILL_RULINGS)
    return cases.waits, skills.waits


def _queue(waits: list[Wait], first: int, end: datetime) -> Queue:
    current = [wait for wait in waits if wait.ended is None or wait.ended.number >= first]
    opened = sum(wait.began.number >= first for wait in current)
    times = sorted(_seconds(wait, wait.ended.at) for wait in current if wait.ended and wait.decided)
    waiting = [_seconds(wait, end) for wait in current if wait.ended is None]
    return Queue(
        waiting_at_start=len(current) - opened,
        opened=opened,
        decided=len(times),
        lapsed=len(current) - len(times) - len(waiting),
        waiting_at_end=len(waiting),
        median_seconds=round(median(times)) if times else None,
        p90_seconds=times[math.ceil(0.9 * len(times)) - 1] if times else None,
        longest_seconds=max(times, default=None),
        oldest_waiting_seconds=max(waiting, default=None),
    )


def _seconds(wait: Wait, until: datetime) -> int:
    return max(0, round((until - wait.began.at).total_seconds()))


def _waiting_at(waits: list[Wait], moments: Iterable[datetime]) -> list[int]:
    began = sorted(wait.began.at for wait in waits)
    ended = sorted(wait.ended.at for wait in waits if wait.ended)
    return [bisect_left(began, moment) - bisect_left(ended, moment) for moment in moments]
