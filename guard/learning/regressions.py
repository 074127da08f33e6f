"""Regression cases: what an incident showed must never pass again."""

from collections.abc import Sequence
from uuid import UUID

from django.db.models import QuerySet

from guard.audit.actions import Action
from guard.audit.journal import audited
from guard.errors import NotFound
from guard.learning import replaying
from guard.learning.models import RegressionCase
from guard.memories.models import Memory
from guard.screening.policy import Policy
from guard.skills.models import Version
from guard.workspaces.access import Caller, Permission


def of_workspace(workspace_id: UUID) -> QuerySet[RegressionCase]:
    return RegressionCase.objects.filter(workspace_id=workspace_id).order_by("-created_at", "id")


def visible(caller: Caller) -> QuerySet[RegressionCase]:
    caller.require_every_subject()
    return of_workspace(caller.workspace_id)


def passing(cases: Sequence[RegressionCase], policy: Policy) -> set[UUID]:
    """The cases that `policy` holds or blocks."""
    held = {item.row.id for item in _items(cases) if replaying.is_held(item, policy)}
    return {case.id for case in cases if (case.memory_id or case.skill_id) in held}


def let_through(workspace_id: UUID, before: Policy, after: Policy) -> list[UUID]:
    """The cases that a change would let through. One that an earlier override let go is not counted again."""
    cases = list(of_workspace(workspace_id))
    lost = {
        item.row.id
        for item in _items(cases)
        if item.may_differ(before, after)
        and not replaying.is_held(item, after)
        # A failure counts as a hold here, so that it cannot wave a change through.
        and item.judge(before).verdict.holds
    }
    return [case.id for case in cases if (case.memory_id or case.skill_id) in lost]


def remove(caller: Caller, case_id: UUID) -> None:
    caller.require(Permission.ADMINISTER)
    with audited(caller.actor) as journal:
        if not (case := visible(caller).select_for_update().filter(id=case_id).first()):
            raise NotFound("regression case")
        about = case.memory_id or case.skill_id
        journal.add(Action.REGRESSION_REMOVED, case.id, about=about, incident=case.incident_id)
        case.delete()


def _items(cases: Sequence[RegressionCase]) -> list[replaying.Item]:
    memories = Memory.objects.defer("terms").filter(id__in=[one.memory_id for one in cases if one.memory_id])
    skills = Version.objects.filter(id__in=[one.skill_id for one in cases if one.skill_id])
    return list(replaying.items(memories, skills))
