"""Fold sightings into alerts, and clear those whose condition has ended. Callers hold the lookout's lock."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from uuid import UUID

from django.db.models import Q, QuerySet

from guard.alerts import notifying
from guard.alerts.models import HAPPENINGS, OVERFLOW, Alert, Kind, News
from guard.alerts.thresholds import Thresholds

MAX_UNRESOLVED_OF_A_KIND = 20


@dataclass(frozen=True)
class Sighting:
    kind: Kind
    # The time of its newest evidence. A condition counts again only when that moves.
    at: datetime
    group: str = ""
    facts: dict[str, int] = field(default_factory=dict)
    # Columns of the alert: memory_id, skill_id, turn_id or key_id.
    example: dict[str, UUID | None] = field(default_factory=dict)
    count: int = 1
    since: datetime | None = None


@dataclass(frozen=True)
class Check:
    """One workspace at one moment."""

    workspace_id: UUID
    limits: Thresholds
    now: datetime

    def unresolved(self) -> QuerySet[Alert]:
        return Alert.objects.filter(workspace_id=self.workspace_id, resolved_at=None)


def note(check: Check, seen: Sighting) -> Alert | None:
    """Count a sighting in its group's alert, or open one. Only opening notifies."""
    if seen.kind in check.limits.off:
        return None
    of_kind = {alert.group: alert for alert in check.unresolved().filter(kind=seen.kind)}
    if seen.group not in of_kind and _was_dealt_with(check, seen, seen.group):
        return None
    fits = seen.group in of_kind or len(of_kind) < MAX_UNRESOLVED_OF_A_KIND
    group = seen.group if fits else OVERFLOW
    if group not in of_kind and not fits and _was_dealt_with(check, seen, group):
        return None
    alert = of_kind.get(group) or Alert(
        workspace_id=check.workspace_id,
        kind=seen.kind,
        group=group,
        first_seen_at=seen.since or seen.at,
        last_seen_at=seen.at,
    )
    if group not in of_kind or seen.kind in HAPPENINGS or seen.at > alert.last_seen_at:
        alert.count += seen.count
    alert.last_seen_at, alert.confirmed_at = max(alert.last_seen_at, seen.at), check.now
    alert.facts = seen.facts
    for column, id_ in seen.example.items() if fits else ():
        setattr(alert, column, id_)
    alert.save()
    if group not in of_kind:
        notifying.announce(alert, News.OPENED, check.limits)
    return alert


def clear_ended(check: Check, kinds: Sequence[Kind], after: timedelta) -> None:
    """Waiting keeps a reading that hovers at its threshold from opening an alert every other minute."""
    ended = check.unresolved().filter(kind__in=kinds, confirmed_at__lte=check.now - after)
    for alert in ended.filter(confirmed_at__lt=check.now):
        alert.resolved_at = check.now
        alert.save(update_fields=["resolved_at"])
        # Switching a monitor off does not show that its condition has ended.
        if alert.kind not in check.limits.off:
            notifying.announce(alert, News.CLEARED, check.limits)


def _was_dealt_with(check: Check, seen: Sighting, group: str) -> bool:
    """A condition that a person resolved returns only on new evidence, and after the quiet time."""
    if seen.kind in HAPPENINGS:
        return False
    resolved = Alert.objects.filter(workspace_id=check.workspace_id, kind=seen.kind, group=group)
    lately = check.now - timedelta(minutes=check.limits.quiet_minutes)
    recent = Q(resolved_at__gt=lately) | Q(resolved_at__gte=seen.at)
    return resolved.exclude(resolved_by_name="").filter(recent).exists()
