"""An alert as one caller may see it: the names behind its ids, and where an incident would start."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.db.models import QuerySet

from guard.alerts import reporting, wording
from guard.alerts.models import OVERFLOW, Alert, Kind, Report
from guard.conversations.models import Turn
from guard.memories import records as memories
from guard.memories import vault
from guard.skills import records as skills
from guard.workspaces import clearance
from guard.workspaces.access import Caller
from guard.workspaces.models import ApiKey

# The narrowest thing that explains the alert comes first. A blocked or held write has no descendants.
_SEEDS: dict[str, tuple[str, ...]] = {
    Kind.SKILL_FAILING: ("skill",),
    Kind.WRITE_BLOCKED: ("source", "key"),
    Kind.HELD_SPIKE: ("source", "key"),
    Kind.TOOL_SPIKE: ("conversation", "key"),
    Kind.REPORTED: ("memory", "skill", "conversation", "source"),
}


@dataclass(frozen=True)
class Target:
    """`type` is memory, skill, key, source, conversation or tool."""

    type: str
    value: str
    name: str


@dataclass(frozen=True)
class Brief:
    alert: Alert
    targets: list[Target]

    @property
    def summary(self) -> str:
        return wording.summary(self.alert)

    @property
    def seed(self) -> Target | None:
        by_type = {target.type: target for target in self.targets}
        return next((by_type[type_] for type_ in _SEEDS.get(self.alert.kind, ()) if type_ in by_type), None)


def of(caller: Caller, alerts: Sequence[Alert]) -> list[Brief]:
    """Labels and names are callers' text, so an auditor gets only ids. What was erased is left out."""
    reviews, ours = skills.reviews(caller), {"workspace_id": caller.workspace_id}
    keys = _named(ApiKey.objects.filter(**ours), alerts, "key_id")
    versions = _named(skills.of_workspace(caller.workspace_id), alerts, "skill_id")
    writes = _named(memories.visible(caller), alerts, "memory_id") if reviews else {}
    closed = clearance.closed(caller, list(writes.values()))
    said = vault.disclose([write for write in writes.values() if write.id not in closed])
    turns = Turn.objects.filter(clearance.open_to(caller), **ours).only("name", "conversation")
    calls = _named(turns, alerts, "turn_id") if reviews else {}
    reports = Report.objects.filter(alert__in=[alert for alert in alerts if alert.group != OVERFLOW])
    latest = list(reports.order_by("alert_id", "-created_at").distinct("alert_id"))
    told = {reading.report.alert_id: reading for reading in reporting.read(caller, latest)}

    def targets(alert: Alert) -> list[Target]:
        found, labels = [], {}
        if version := versions.get(alert.skill_id):
            found.append(Target("skill", str(version.id), version.title if reviews else str(version.id)[:8]))
        if turn := calls.get(alert.turn_id):
            labels = {"tool": vault.masked(turn.name), "conversation": turn.conversation}
        if alert.facts.get("labelled") and alert.memory_id in said:
            labels = {"source": said[alert.memory_id].source}
        if reading := told.get(alert.id):
            labels = {"conversation": reading.conversation, "source": reading.source}
        found += [Target(type_, label, label) for type_, label in labels.items() if label]
        if key := keys.get(alert.key_id):
            found.append(Target("key", str(key.id), key.name))
        if alert.memory_id in writes:
            found.append(Target("memory", str(alert.memory_id), str(alert.memory_id)[:8]))
        return found

    return [Brief(alert, targets(alert)) for alert in alerts]


def _named(rows: QuerySet[Any], alerts: Sequence[Alert], column: str) -> dict[UUID | None, Any]:
    return {row.id: row for row in rows.filter(id__in={getattr(alert, column) for alert in alerts} - {None})}
