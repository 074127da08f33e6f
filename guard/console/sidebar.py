"""What the side bar shows on every page: the member's workspaces, and how much waits."""

from typing import Any
from uuid import UUID

from django.db.models import IntegerField, QuerySet, Subquery

from guard.alerts import records as alerts
from guard.console.counting import CAP, capped
from guard.memories import conflicts
from guard.review import queue
from guard.screening.vocabulary import Stakes
from guard.skills import records as skills
from guard.skills.models import SkillStatus
from guard.sql.queries import prepared
from guard.workspaces.access import Caller, Permission
from guard.workspaces.models import Member, Workspace


class _Count(Subquery):
    template = "(SELECT count(*) FROM (%(subquery)s) AS counted)"
    output_field = IntegerField()


def of(caller: Caller, user_id: UUID) -> dict[str, Any]:
    high, low, open_alerts, *reviewed = map(capped, _waiting(caller=caller)[0])
    return {
        "workspaces": _workspaces(user_id),
        "waiting": {"high": high, "low": low},
        "open_alerts": open_alerts,
        **dict(zip(("contested", "held_skills"), reviewed, strict=False)),
    }


@prepared
def _workspaces(user_id: UUID) -> QuerySet[Workspace]:
    memberships = Member.objects.filter(user_id=user_id)
    return Workspace.objects.filter(id__in=memberships.values("workspace")).order_by("name")


@prepared
def _waiting(*, caller: Caller) -> QuerySet[Any, tuple[int, ...]]:
    lists: list[QuerySet[Any, Any]] = [
        queue.open_groups(caller, Stakes.HIGH),
        queue.open_groups(caller, Stakes.LOW),
        alerts.matching(caller, "open").values("id"),
    ]
    if caller.may(Permission.REVIEW):
        lists += [
            conflicts.visible(caller).filter(conflicts.WAITING).values("old").distinct(),
            skills.visible(caller).filter(status=SkillStatus.QUARANTINED).values("id"),
        ]
    counts = [_Count(rows[: CAP + 1]) for rows in lists]
    return Workspace.objects.filter(id=caller.workspace_id).values_list(*counts)
