"""Incidents and observe-only periods. Either may have begun before the period of a report."""

from dataclasses import dataclass, replace
from datetime import datetime
from uuid import UUID

from django.db.models import QuerySet

from guard.audit.actions import Action
from guard.audit.models import Event
from guard.screening.policy import Mode
from guard.workspaces import members

_STATUSES = {
    "incident.opened": "open",
    "incident.suspended": "suspended",
    "incident.rolled_back": "rolled_back",
    "incident.undone": "undone",
    "incident.closed": "closed",
    "incident.released": "open",
    "incident.reopened": "open",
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
    events = list(history.filter(action__in=_STATUSES).order_by("number"))
    names = members.names(workspace_id, (event.actor_id for event in events))
    found: dict[UUID | None, Incident] = {}
    for event in events:
        opener = names.get(event.actor_id, event.actor_kind)
        before = found.get(event.target_id) or Incident(event.target_id, event.at, opener)
        found[event.target_id] = _after(before, event)
    touched = {event.target_id for event in events if event.number >= first}
    return [one for one in found.values() if one.id in touched or one.status != "closed"]


def _after(incident: Incident, event: Event) -> Incident:
    status = _STATUSES[event.action]
    incident = replace(incident, status=status, closed_at=event.at if status == "closed" else None)
    if status == "rolled_back":
        # Each rollback states the incident's whole count, so a repeat adds nothing.
        return replace(incident, memories=event.data.get("memories", 0), skills=event.data.get("skills", 0))
    return replace(incident, memories=0, skills=0) if status == "undone" else incident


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
