"""Which of two conflicting memories stands, and putting a conflict into each of its states."""

from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from django.db.models import Q, QuerySet

from guard.audit.actions import Action
from guard.audit.journal import Journal
from guard.errors import Conflict, NotFound
from guard.memories import lifecycle, records
from guard.memories.models import ConflictCase, Making, Memory, Resolution, Settlement, Status
from guard.review.cases import SERVER_NAME
from guard.screening.vocabulary import Trust
from guard.workspaces.access import Caller

Ground = Settlement.Ground
# A later remark that the classifier was this much less sure of does not replace an earlier one unasked.
CONFIDENCE_GAP = 0.6
# An open case lapses once either side is gone.
WAITING = Q(resolution=Resolution.OPEN, old__status=Status.ACTIVE, new__status=Status.ACTIVE)
SETTLED = ~Q(resolution=Resolution.OPEN)


@dataclass(frozen=True)
class Standing:
    trust: Trust
    stated_at: datetime
    confidence: float = 1.0
    pinned: bool = False

    @classmethod
    def of(cls, memory: Memory) -> "Standing":
        confidence = memory.confidence if memory.making == Making.EXTRACTED else 1.0
        return cls(Trust(memory.trust), memory.stated_at, confidence, memory.pinned)


def winner(old: Standing, new: Standing) -> tuple[Resolution, Ground] | None:
    """Trust first, then time, then confidence. None where a person must choose."""
    if new.trust.rank < old.trust.rank:
        return Resolution.KEEP_OLD, Ground.TRUST
    if old.pinned:
        return None
    if new.trust.rank > old.trust.rank:
        return Resolution.KEEP_NEW, Ground.TRUST
    if new.stated_at == old.stated_at:
        return (
            Resolution.KEEP_NEW if new.confidence >= old.confidence else Resolution.KEEP_OLD,
            Ground.CONFIDENCE,
        )
    if new.stated_at < old.stated_at:
        return Resolution.KEEP_OLD, Ground.TIME
    return None if new.confidence < old.confidence - CONFIDENCE_GAP else (Resolution.KEEP_NEW, Ground.TIME)


def visible(caller: Caller) -> QuerySet[ConflictCase]:
    readable = records.visible(caller).values("id")
    return caller.scope(ConflictCase.objects.filter(old__in=readable, new__in=readable))


def get(caller: Caller, case_id: UUID) -> ConflictCase:
    if case := visible(caller).select_related("old", "new", "merged").filter(id=case_id).first():
        return case
    raise NotFound("conflict")


def open_case(
    journal: Journal, old: Memory, new: Memory, confidence: float, own_series: UUID
) -> ConflictCase:
    case, _ = ConflictCase.objects.update_or_create(
        old=old,
        new=new,
        defaults={"confidence": confidence, "own_series": own_series, "resolution": Resolution.OPEN},
        create_defaults={
            "workspace_id": old.workspace_id,
            "subject": old.subject,
            "confidence": confidence,
            "own_series": own_series,
        },
    )
    journal.add(Action.CONFLICT_FOUND, case.id, old=old.id, new=new.id)
    return case


def record(
    journal: Journal, case: ConflictCase, resolution: Resolution, ground: Ground, name: str = SERVER_NAME
) -> None:
    """Put a settlement on the record. Its memories are already as it says."""
    case.resolution = resolution
    case.save(update_fields=["resolution", "merged"])
    case.settlements.create(
        resolution=resolution,
        ground=ground,
        merged=case.merged,
        decider_id=journal.actor.id,
        decider_name=name,
    )
    journal.add(Action.CONFLICT_SETTLED, case.id, resolution=resolution, ground=ground, merged=case.merged_id)


def is_intact(case: ConflictCase) -> bool:
    """Whether its memories are still as its resolution left them, so that it can be changed."""
    staying = _staying(case, Resolution(case.resolution), case.merged)
    return bool(staying) and all(
        memory.status == (Status.ACTIVE if memory in staying else Status.SUPERSEDED)
        for memory in filter(None, (case.old, case.new, case.merged))
    )


def arrange(journal: Journal, case: ConflictCase, resolution: Resolution, merged: Memory | None) -> None:
    """Make active what `resolution` keeps, and the rest history. The case is left unsaved."""
    if not is_intact(case):
        raise Conflict("moved_on", "One of these memories was changed, deleted or archived since.")
    old, new, staying = case.old, case.new, _staying(case, resolution, merged)
    for memory in filter(None, (old, new, case.merged)):
        if memory.status == Status.ACTIVE and memory not in staying:
            lifecycle.supersede(journal, memory)
    # Versions under a key are that key's, and stay together.
    if not old.key and not new.key:
        lifecycle.join(new, case.own_series if len(staying) > 1 else old.series)
        if merged:
            lifecycle.join(merged, old.series)
    new.save(update_fields=["series", "version"])
    for memory in staying:
        _keep(journal, memory, [side for side in (old, new) if side not in staying], (old, new, case.merged))
    case.resolution, case.merged = resolution, merged


def _keep(journal: Journal, memory: Memory, losers: list[Memory], sides: tuple[Memory | None, ...]) -> None:
    earlier = None if memory.replaces in sides else memory.replaces
    if memory.status != Status.ACTIVE:
        if lifecycle.occupant(memory):
            raise Conflict("moved_on", "Another memory has taken the place of one of these since.")
        lifecycle.reinstate(journal, memory, None)
    memory.replaces = earlier or next(iter(losers), None)
    memory.save(update_fields=["replaces"])


def _staying(case: ConflictCase, resolution: Resolution, merged: Memory | None) -> list[Memory]:
    if resolution is Resolution.MERGE:
        return [merged] if merged else []
    return {Resolution.KEEP_OLD: [case.old], Resolution.KEEP_NEW: [case.new]}.get(
        resolution, [case.old, case.new]
    )
