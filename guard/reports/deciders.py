"""Who decided what."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from django.db.models import QuerySet

from guard.audit.actions import Action
from guard.audit.categories import Category, actions_in, label_of
from guard.audit.journal import ActorKind
from guard.audit.models import Event
from guard.review.models import Case
from guard.workspaces import members

# Everything else in the category counts, so that a new kind of decision cannot go unreported.
_NO_DECISION = {
    *(Action.CASE_OPENED, Action.CASE_CLAIMED, Action.CASE_RELEASED, Action.CASE_ESCALATED),
    *(Action.CASE_EXPIRED, Action.CASE_WITHDRAWN, Action.CASE_REOPENED, Action.SKILL_COMMENTED),
    Action.CASE_UNSIGNED,
}
_APPROVALS = (Action.CASE_APPROVED, Action.SKILL_APPROVED, Action.MEMORY_VERIFIED)
_REJECTIONS = (Action.CASE_REJECTED, Action.SKILL_REJECTED)


@dataclass(frozen=True)
class Decided:
    number: int
    at: datetime
    action: str
    description: str
    decider_id: UUID | None
    decider_kind: str
    decider_name: str
    # "memory", "deletion", "skill", "conflict" or "decision"
    object_kind: str
    object_id: str
    # Taken back before the period ended.
    undone: bool


@dataclass(frozen=True)
class Decider:
    id: UUID | None
    kind: str
    name: str
    memories_approved: int
    skills_approved: int
    rejected: int
    other: int


def decisions(workspace_id: UUID, history: QuerySet[Event], first: int) -> list[Decided]:
    actions = [action for action in actions_in(Category.DECISIONS) if action not in _NO_DECISION]
    rows = history.filter(number__gte=first, action__in=actions).exclude(actor_kind=ActorKind.SERVER)
    found = list(rows.order_by("number"))
    names = members.names(workspace_id, (event.actor_id for event in found))
    undone = {str(event.target_id) for event in found if event.action == Action.DECISION_UNDONE}
    lapsed = history.filter(action=Action.CASE_UNSIGNED).order_by("number")
    unsigned = dict(lapsed.values_list("target_id", "number"))
    asked = history.filter(action=Action.CASE_OPENED, data__kind=Case.Kind.DELETION.value)
    deletions = set(asked.values_list("target_id", flat=True))
    return [
        Decided(
            event.number,
            event.at,
            event.action,
            label_of(event.action),
            event.actor_id,
            event.actor_kind,
            names.get(event.actor_id, event.actor_kind),
            "deletion"
            if event.target_id in deletions
            else event.action.split(".")[0].replace("case", "memory"),
            event.data.get("about", str(event.target_id)),
            event.data.get("decision") in undone
            or (event.action == Action.CASE_SIGNED and unsigned.get(event.target_id, 0) > event.number),
        )
        for event in found
    ]


def of(decided: list[Decided]) -> list[Decider]:
    counts: dict[tuple[UUID | None, str, str], Counter[str]] = {}
    for one in decided:
        counts.setdefault((one.decider_id, one.decider_kind, one.decider_name), Counter())[_column(one)] += 1
    ranked = sorted(counts.items(), key=lambda pair: -pair[1].total())
    return [Decider(*who, its["memory"], its["skill"], its["rejected"], its["other"]) for who, its in ranked]


def _column(decided: Decided) -> str:
    if decided.action in _APPROVALS and decided.object_kind != "deletion":
        return decided.object_kind
    return "rejected" if decided.action in _REJECTIONS else "other"
