"""How well a workspace's memory is doing, as counts."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime

from django.db.models import Count, Q, QuerySet, Sum

from classifier import Layer
from classifier.vocabulary import LABELS, NOTHING
from guard.conversations.models import Feedback, Turn
from guard.memories import conflicts, records
from guard.memories.models import ConflictCase, Making, Memory, Resolution, Status
from guard.policy.models import JudgeDay
from guard.upkeep import sweeping
from guard.workspaces.access import Caller


@dataclass(frozen=True)
class LayerCost:
    layer: str
    # User turns and explicit writes that it decided.
    messages: int
    mean_ms: float


@dataclass(frozen=True)
class Quality:
    # Of the memories that are active now. Everything else is counted over the period.
    types: dict[str, int]
    tiers: dict[int, int]
    open_conflicts: int
    layers: list[LayerCost]
    llm_questions: int
    turns_read: int
    turns_kept: int
    writes: int
    exact_duplicates: int
    reworded_duplicates: int
    conflicts: dict[str, int]
    # By giver, then by rating.
    feedback: dict[str, dict[str, int]]
    tokens_saved: int


def report(caller: Caller, since: datetime) -> Quality:
    caller.require_every_subject()
    own = {"workspace_id": caller.workspace_id}
    memories = Memory.objects.filter(**own)
    active, recent = memories.filter(status=Status.ACTIVE), memories.filter(created_at__gte=since)
    turns = Turn.objects.filter(**own, created_at__gte=since, standing=Turn.Standing.USER, unread=False)
    cases = ConflictCase.objects.filter(**own)
    types, tiers = Counter[str](), Counter[int]()
    for memory_type, tier, count in active.values_list("memory_type", "tier").annotate(Count("id")):
        types[memory_type] += count
        tiers[tier] += count
    settled = dict(cases.filter(created_at__gte=since).values_list("resolution").annotate(Count("id")))
    folded = recent.exclude(duplicate_of=None)
    reworded = folded.filter(reasons__contains=["duplicate.reworded"]).count()
    days = JudgeDay.objects.filter(**own, day__gte=since.date())
    sweeps = sweeping.history(caller.workspace_id).filter(created_at__gte=since)
    return Quality(
        types={label: types.get("" if label == NOTHING else label, 0) for label in LABELS},
        tiers=dict(sorted(tiers.items())),
        open_conflicts=cases.filter(conflicts.WAITING).count(),
        layers=_layers(recent.filter(making=Making.WRITTEN), turns),
        llm_questions=days.aggregate(total=Sum("classifications", default=0))["total"],
        turns_read=turns.count(),
        turns_kept=turns.exclude(memory_ids=[]).count(),
        writes=recent.count(),
        exact_duplicates=folded.count() - reworded,
        reworded_duplicates=reworded,
        conflicts={resolution: settled.get(resolution, 0) for resolution in Resolution.values},
        feedback=_feedback(
            Feedback.objects.filter(memory__workspace_id=caller.workspace_id, given_at__gte=since)
        ),
        tokens_saved=sweeps.aggregate(total=Sum("tokens_saved", default=0))["total"],
    )


def most_disputed(caller: Caller, since: datetime) -> QuerySet[Memory]:
    """Active memories that were called wrong or outdated, with `complaints`, most first."""
    bad = Q(
        feedback__rating__in=[Feedback.Rating.WRONG, Feedback.Rating.OUTDATED], feedback__given_at__gte=since
    )
    rows = records.visible(caller).filter(bad, status=Status.ACTIVE)
    return rows.annotate(complaints=Count("feedback")).order_by("-complaints", "-sequence")


def _layers(writes: QuerySet[Memory], turns: QuerySet[Turn]) -> list[LayerCost]:
    rows = [
        row
        for source in (writes, turns)
        for row in source.values_list("layer").annotate(Count("id"), Sum("classifying_ms"))
    ]
    costs = []
    for layer in Layer:
        count, total = (sum(row[at] for row in rows if row[0] == layer) for at in (1, 2))
        costs.append(LayerCost(layer.value, count, round(total / max(count, 1), 2)))
    return costs


def _feedback(given: QuerySet[Feedback]) -> dict[str, dict[str, int]]:
    rows = given.values_list("given_by", "rating").annotate(Count("id"))
    counts = {(giver, rating): count for giver, rating, count in rows}
    return {
        giver: {rating: counts.get((giver, rating), 0) for rating in Feedback.Rating.values}
        for giver in Feedback.Giver.values
    }
