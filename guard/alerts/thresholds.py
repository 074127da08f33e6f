"""A workspace's thresholds. Each field carries its range and wording, from which the doors are made."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any
from uuid import UUID

from guard.alerts.models import Kind, Lookout
from guard.audit.actions import Action
from guard.audit.journal import audited
from guard.errors import Invalid
from guard.workspaces.access import Caller

MIN_LAG_SECONDS = 30
# A report is somebody's word and no monitor, so it always raises an alert.
MONITORS: list[Kind] = [kind for kind in Kind if kind != Kind.REPORTED]


@dataclass(frozen=True)
class Dial:
    section: str
    label: str
    lowest: int
    highest: int


def _dial(default: int, section: str, label: str, lowest: int, highest: int) -> Any:
    return field(default=default, metadata={"dial": Dial(section, label, lowest, highest)})


@dataclass(frozen=True)
class Thresholds:
    skill_recent_uses: int = _dial(10, "Skills", "Latest uses to judge by", 1, 1000)
    skill_min_uses: int = _dial(5, "Skills", "Uses needed to judge", 1, 1000)
    skill_floor_percent: int = _dial(50, "Skills", "Lowest success rate, %", 0, 100)
    skill_drop_points: int = _dial(30, "Skills", "Fall from the earlier rate, points", 1, 100)
    spike_minutes: int = _dial(10, "Spikes", "Window, minutes", 1, 240)
    spike_factor: int = _dial(5, "Spikes", "Times the usual rate", 2, 1000)
    tool_min_calls: int = _dial(30, "Spikes", "Fewest calls of a tool", 1, 1_000_000)
    held_min_writes: int = _dial(10, "Spikes", "Fewest held writes of a source", 1, 1_000_000)
    queue_hours: int = _dial(24, "Review and audit", "Longest wait of a high-stakes case, hours", 1, 8760)
    chain_minutes: int = _dial(60, "Review and audit", "Verify a growing chain every, minutes", 5, 1440)
    lag_seconds: int = _dial(120, "Server", "Longest wait for a worker, seconds", MIN_LAG_SECONDS, 86_400)
    disk_free_percent: int = _dial(10, "Server", "Least free disk space, %", 1, 99)
    memory_free_percent: int = _dial(5, "Server", "Least available memory, %", 1, 99)
    cpu_load_percent: int = _dial(200, "Server", "Highest five-minute load a core, %", 10, 10_000)
    clear_minutes: int = _dial(5, "Noise", "Clear once it has ended for, minutes", 0, 1440)
    quiet_minutes: int = _dial(60, "Noise", "Stay quiet after resolving for, minutes", 0, 10_080)
    notices_per_hour: int = _dial(10, "Noise", "Notifications of a kind an hour", 1, 100)
    reports_per_hour: int = _dial(600, "Noise", "Reports from a key an hour", 1, 10_000)
    # The monitors that are switched off.
    off: tuple[str, ...] = ()

    @classmethod
    def of(cls, stored: Mapping[str, Any]) -> "Thresholds":
        return cls(
            **{name: stored[name] for name in DIALS if name in stored}, off=tuple(stored.get("off", ()))
        )


DIALS: dict[str, Dial] = {one.name: one.metadata["dial"] for one in fields(Thresholds) if one.metadata}


def current(workspace_id: UUID) -> Thresholds:
    lookout = Lookout.objects.filter(workspace_id=workspace_id).first()
    return Thresholds.of(lookout.thresholds if lookout else {})


def lock(workspace_id: UUID) -> Lookout:
    return Lookout.objects.select_for_update().get_or_create(workspace_id=workspace_id)[0]


def change(caller: Caller, changes: Mapping[str, Any]) -> Thresholds:
    """Set the named thresholds, and keep the others."""
    caller.require_every_subject()
    wanted = {name: _checked(name, value) for name, value in changes.items()}
    with audited(caller.actor) as journal:
        lookout = lock(caller.workspace_id)
        before = Thresholds.of(lookout.thresholds)
        changed = {name: value for name, value in wanted.items() if value != getattr(before, name)}
        after = Thresholds.of(lookout.thresholds | changed)
        if after.skill_min_uses > after.skill_recent_uses:
            raise Invalid(
                "threshold", "The uses needed to judge a skill cannot exceed those it is judged by."
            )
        if changed:
            default = Thresholds()
            lookout.thresholds = {k: v for k, v in vars(after).items() if v != getattr(default, k)}
            lookout.save(update_fields=["thresholds"])
            journal.add(Action.ALERT_THRESHOLDS_SET, **changed)
    return after


def _checked(name: str, value: Any) -> Any:
    if name == "off":
        if not set(value) <= set(MONITORS):
            raise Invalid("threshold", f"off takes these monitors: {', '.join(MONITORS)}.")
        return tuple(sorted({str(kind) for kind in value}))
    if (dial := DIALS.get(name)) is None:
        raise Invalid("threshold", f"The thresholds are: {', '.join(DIALS)}, off.")
    if type(value) is not int or not dial.lowest <= value <= dial.highest:
        raise Invalid("threshold", f"{name} is a whole number from {dial.lowest} to {dial.highest:,}.")
    return value
