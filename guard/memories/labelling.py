"""Pass restricted classes on between stored memories. None is ever taken away."""

from collections.abc import Iterable

from django.db.models import Q

from classifier.vocabulary import Relation
from guard.audit.actions import Action
from guard.audit.journal import Journal
from guard.memories.models import Derivation, Memory
from guard.screening.classes import DataClass, restricted


def lacking(memory: Memory, classes: Iterable[str]) -> frozenset[DataClass]:
    return restricted(classes) - restricted(memory.classes)


def inherit(memory: Memory, classes: Iterable[str]) -> None:
    """For a write that is being settled or decided. `spread` is for one that has been in use."""
    if gained := lacking(memory, classes):
        row = Memory.objects.filter(id=memory.id)
        stored = row.values_list("classes", flat=True).first() or []
        memory.classes = sorted({*memory.classes, *stored, *map(str, gained)})
        row.update(classes=memory.classes)


def spread(journal: Journal, memory: Memory, classes: Iterable[str]) -> None:
    """Give them to a memory, to its repeats and earlier copies, and to all that was derived from those."""
    wanted = sorted(restricted(classes))
    reached = [memory] if lacking(memory, wanted) else []
    while reached:
        for one in reached:
            inherit(one, wanted)
            journal.add(Action.MEMORY_CLASSED, one.id, classes=one.classes)
        copied = [one.replaces_id for one in reached if one.relation == Relation.DUPLICATE]
        children = Derivation.objects.filter(parent__in=reached).values("child")
        related = Q(id__in=children) | Q(duplicate_of__in=reached) | Q(id__in=list(filter(None, copied)))
        others = Memory.objects.defer("terms").filter(related, workspace_id=memory.workspace_id)
        reached = list(others.exclude(classes__contains=wanted))
