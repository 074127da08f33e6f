"""Incidents and observe-only periods. Either may have begun before the period of a report."""

from dataclasses import dataclass, replace
from datetime import datetime
from uuid import UUID

from django.db.models import QuerySet

from guard.audit.actions import Action
from guard.audit.models import Event
from guard.screening.policy import Mode
from guard.workspaces import members

_OPENED, _UNDONE = Action.INCIDENT_OPENED, Action.INCIDENT_UNDONE
# An incident's switches, the one that names its status first, each with the events that turn it on and off.
_SWITCHES = {
    "closed": (Action.INCIDENT_CLOSED, Action.INCIDENT_REOPENED),
    "rolled_back": (Action.INCIDENT_ROLLED_BACK, _UNDONE),
    "suspended": (Action.INCIDENT_SUSPENDED, Action.INCIDENT_RELEASED),
}


@dataclass(frozen=True)
class Incident:
    """As it stood when the period ended."""

    id: UUID | None
    opened_at: datetime
    opened_by: str
    status: str = "open"
    closed_at: datetime | None = None
    # Rolled back, and not undone.
    memories: int = 0
    skills: int = 0


@dataclass(frozen=True)
class Observing:
    began_at: datetime
    began_by: str
    policy_version: int
    began_before_period: bool
    # Neither is set if it outlasted the period.
    ended_at: datetime | None = None
    ended_by: str | None = None


def incidents(workspace_id: UUID, history: QuerySet[Event], first: int) -> list[Incident]:
    """Those that were open at some time in the period, or were acted on in it."""
    actions = [_OPENED, *(action for pair in _SWITCHES.values() for action in pair)]
    events = list(history.filter(action__in=actions).order_by("number"))
    names = members.names(workspace_id, (event.actor_id for event in events))
    own: dict[UUID | None, list[Event]] = {}
    for event in events:
        own.setdefault(event.target_id, []).append(event)
    found = [(_replayed(its, names.get(its[0].actor_id, its[0].actor_kind)), its[-1]) for its in own.values()]
    return [one for one, last in found if last.number >= first or one.status != "closed"]


def _replayed(events: list[Event], opener: str) -> Incident:
    on: dict[str, Event] = {}
    for event in events:
        for name, (turns_on, turns_off) in _SWITCHES.items():
            if event.action == turns_on:
                on[name] = event
            elif event.action == turns_off:
                on.pop(name, None)
    # Each rollback states the incident's whole count, so a repeat adds nothing.
    counts = on["rolled_back"].data if "rolled_back" in on else {}
    return Incident(
        events[0].target_id,
        events[0].at,
        opener,
        next(
            (name for name in _SWITCHES if name in on), "undone" if events[-1].action == _UNDONE else "open"
        ),
        on["closed"].at if "closed" in on else None,
        counts.get("memories", 0),
        counts.get("skills", 0),
    )


def observing(workspace_id: UUID, history: QuerySet[Event], first: int) -> list[Observing]:
    events = list(history.filter(action=Action.POLICY_PUBLISHED).order_by("number"))
    names = members.names(workspace_id, (event.actor_id for event in events))
    found: list[Observing] = []
    current = None
    for event in events:
        name, observes = names.get(event.actor_id, event.actor_kind), event.data.get("mode") == Mode.OBSERVE
        if observes and not current:
            current = Observing(event.at, name, event.data.get("version", 0), event.number < first)
        elif current and not observes:
            if event.number >= first:
                found.append(replace(current, ended_at=event.at, ended_by=name))
            current = None
    return [*found, current] if current else found
