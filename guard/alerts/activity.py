"""Monitors of what happens in a workspace: blocked writes, skills' outcomes and the review queue."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from uuid import UUID

from django.db.models import Q

from guard.alerts.models import Kind
from guard.alerts.raising import Check, Sighting
from guard.alerts.thresholds import Thresholds
from guard.audit.actions import Action
from guard.audit.models import Event
from guard.memories import vault
from guard.memories.models import Memory, Status
from guard.review.models import OPEN, Case
from guard.screening.vocabulary import Stakes
from guard.skills.models import Outcome, SkillStatus, Version
from guard.workspaces.crypto import fingerprint

EARLIER_USES = 200
# Labels are the caller's choice, so one key's blocked writes make only so many groups in a check.
MAX_SOURCES_OF_A_KEY = 5

WATCHED_EVENTS = Q(action=Action.SKILL_USED) | Q(action=Action.WRITE_SETTLED, data__status=Status.BLOCKED)


def blocked_writes(check: Check, events: Sequence[Event]) -> Iterator[Sighting]:
    times = {event.target_id: event.at for event in events if event.action == Action.WRITE_SETTLED}
    blocked = Memory.objects.filter(workspace_id=check.workspace_id, id__in=list(times)).order_by("sequence")
    groups: dict[UUID | None, dict[str, list[UUID]]] = defaultdict(dict)
    for id_, key_id, source in blocked.values_list("id", "credential_id", "source"):
        label, of_key = vault.masked(source), groups[key_id]
        fits = label in of_key or len(of_key) < MAX_SOURCES_OF_A_KEY
        of_key.setdefault(label if fits else "", []).append(id_)
    for credential_id, of_key in groups.items():
        for label, ids in of_key.items():
            yield Sighting(
                Kind.WRITE_BLOCKED,
                max(times[id_] for id_ in ids),
                fingerprint(check.workspace_id, "alert", str(credential_id), label),
                {"labelled": int(bool(label))},
                {"memory_id": ids[-1], "key_id": credential_id},
                count=len(ids),
                since=min(times[id_] for id_ in ids),
            )


def falling_rate(results: Sequence[bool], limits: Thresholds) -> dict[str, int] | None:
    """The figures of a skill that fails too often, or more than it did. `results` are newest first."""
    recent, earlier = results[: limits.skill_recent_uses], results[limits.skill_recent_uses :]
    if len(recent) < limits.skill_min_uses:
        return None
    facts = {"uses": len(recent), "percent": round(100 * sum(recent) / len(recent))}
    if len(earlier) >= limits.skill_min_uses:
        facts["earlier_percent"] = round(100 * sum(earlier) / len(earlier))
    fall = facts.get("earlier_percent", 0) - facts["percent"]
    return (
        facts if facts["percent"] < limits.skill_floor_percent or fall >= limits.skill_drop_points else None
    )


def failing_skills(check: Check, events: Sequence[Event]) -> Iterator[Sighting]:
    """Only a skill that was just used, or that has an alert, can have changed."""
    used = {event.target_id for event in events if event.action == Action.SKILL_USED}
    alerted = check.unresolved().filter(kind=Kind.SKILL_FAILING).values("skill_id")
    live = Version.objects.filter(workspace_id=check.workspace_id, status=SkillStatus.ACTIVE)
    size = check.limits.skill_recent_uses
    for id_, replaced in live.filter(Q(id__in=used) | Q(id__in=alerted)).values_list("id", "replaces_id"):
        own = _latest_outcomes(id_, size + EARLIER_USES)
        # A new version is held against the one that it replaced.
        before = _latest_outcomes(replaced, EARLIER_USES) if replaced and len(own) >= size else []
        results = [succeeded for succeeded, _ in [*own, *before][: size + EARLIER_USES]]
        if facts := falling_rate(results, check.limits):
            yield Sighting(Kind.SKILL_FAILING, own[0][1], str(id_), facts, {"skill_id": id_})


def queue_deadline(check: Check) -> tuple[datetime | None, list[Sighting]]:
    """When the oldest high-stakes case is or was due. Low-stakes cases expire by themselves."""
    waiting = Case.objects.filter(workspace_id=check.workspace_id, status=OPEN, stakes=Stakes.HIGH)
    oldest = waiting.order_by("created_at").values_list("created_at", flat=True).first()
    patience = timedelta(hours=check.limits.queue_hours)
    if oldest is None or Kind.QUEUE_OVERDUE in check.limits.off:
        return None, []
    if oldest + patience > check.now:
        return oldest + patience, []
    facts = {
        "cases": waiting.filter(created_at__lte=check.now - patience).count(),
        "hours": (check.now - oldest) // timedelta(hours=1),
    }
    return check.now, [Sighting(Kind.QUEUE_OVERDUE, check.now, facts=facts)]


def _latest_outcomes(version_id: UUID, count: int) -> list[tuple[bool, datetime]]:
    outcomes = Outcome.objects.filter(version_id=version_id).order_by("-id")
    return list(outcomes.values_list("succeeded", "created_at")[:count])
