"""A period's report. It is built from the audit chain alone, so an erasure changes no past figure."""

from dataclasses import dataclass
from datetime import date, datetime
from uuid import UUID

from django.db.models import Count, QuerySet
from django.utils import timezone

from guard.audit import anchors, chain
from guard.audit.categories import Category, category_of
from guard.audit.models import Event
from guard.reports import deciders, episodes, log, reviews, verdicts
from guard.reports.deciders import Decided, Decider
from guard.reports.periods import Period
from guard.reports.reviews import Reviews
from guard.workspaces.access import Caller
from guard.workspaces.models import Workspace

# With a longer past than this, a page checks the chain only from the period's start.
QUICK_TO_CHECK = 50_000


@dataclass(frozen=True)
class ChainStatus:
    ok: bool
    events: int
    broken_at: int | None
    problem: str | None
    checked_from: int
    # The last event that a signed checkpoint covers.
    signed_up_to: int


@dataclass(frozen=True)
class Report:
    workspace_id: UUID
    workspace: str
    since: date
    until: date
    time_zone: str
    start: datetime
    end: datetime
    made_at: datetime
    # The period had ended.
    complete: bool
    # With no events, `first_event` is one more than `last_event`.
    first_event: int
    last_event: int
    events: int
    actions: dict[str, int]
    writes: verdicts.Writes
    skills: verdicts.Skills
    reviews: Reviews
    deciders: list[Decider]
    decisions: list[Decided]
    incidents: list[episodes.Incident]
    observe_periods: list[episodes.Observing]
    access_changes: list[log.Record]
    policy_changes: list[log.Record]
    chain: ChainStatus


def build(caller: Caller, period: Period, *, whole_chain: bool = False) -> Report:
    caller.require_every_subject()
    id_, now = caller.workspace_id, timezone.now()
    # Events never change, so a range of numbers is a snapshot for all the queries that follow.
    first, last = span(id_, period)
    history = Event.objects.filter(workspace_id=id_, number__lte=last)
    events = history.filter(number__gte=first)
    actions = dict(events.values_list("action").annotate(Count("id")).order_by("action"))
    decisions = deciders.decisions(id_, history, first)
    return Report(
        workspace_id=id_,
        workspace=Workspace.objects.get(id=id_).name,
        since=period.since,
        until=period.until,
        time_zone=period.zone.key,
        start=period.start,
        end=period.end,
        made_at=now,
        complete=period.end <= now,
        first_event=first,
        last_event=last,
        events=sum(actions.values()),
        actions=actions,
        writes=verdicts.of_writes(id_, events, period),
        skills=verdicts.of_skills(events),
        reviews=reviews.of(history, first, period, now),
        deciders=deciders.of(decisions),
        decisions=decisions,
        incidents=episodes.incidents(id_, history, first),
        observe_periods=episodes.observing(id_, history, first),
        access_changes=_changes(id_, events, actions, Category.ACCESS),
        policy_changes=_changes(id_, events, actions, Category.SETTINGS),
        chain=_chain_status(id_, 0 if whole_chain or first <= QUICK_TO_CHECK else first - 1),
    )


def span(workspace_id: UUID, period: Period) -> tuple[int, int]:
    """The numbers of the period's first and last events. Neighbouring periods share none, and miss none."""
    latest = Event.objects.filter(workspace_id=workspace_id).order_by("-at", "-number")
    before, last = (
        latest.filter(at__lt=moment).values_list("number", flat=True).first() or 0
        for moment in (period.start, period.end)
    )
    return before + 1, max(before, last)


def _changes(id_: UUID, events: QuerySet[Event], actions: dict[str, int], kind: Category) -> list[log.Record]:
    wanted = [action for action in actions if category_of(action) == kind]
    return log.event_records(id_, list(events.filter(action__in=wanted).order_by("number")))


def _chain_status(workspace_id: UUID, after: int) -> ChainStatus:
    result = chain.verify(workspace_id, after=after)
    return ChainStatus(
        **vars(result), checked_from=after + 1, signed_up_to=anchors.newest_number(workspace_id)
    )
