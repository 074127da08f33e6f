"""What a pending write takes from the memories and turns that it came from."""

from collections.abc import Sequence
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import QuerySet

from guard.intake.tracing import Trace
from guard.memories import labelling
from guard.memories.models import Derivation, Memory
from guard.screening import classing
from guard.screening.classes import NEEDS_CONSENT, restricted
from guard.screening.findings import Finding
from guard.screening.vocabulary import Trust
from guard.sql.queries import prepared


class Parent(NamedTuple):
    child_id: UUID
    id: UUID
    trust: str
    subject: str
    classes: list[str]
    basis: str


def parents_of(memories: Sequence[Memory]) -> list[Parent]:
    return [Parent(*row) for row in _links([memory.id for memory in memories])]


def take_trust(memories: Sequence[Memory], parents: Sequence[Parent]) -> None:
    """A parent that is held or still pending has the trust `untrusted`, and passes that on."""
    by_id = {memory.id: memory for memory in memories}
    # An edit was given its trust when it was accepted.
    passing = (parent for parent in parents if parent.basis != Derivation.Basis.EDITED)
    for parent in (parent for parent in passing if parent.child_id in by_id):
        child = by_id[parent.child_id]
        if not child.inherited_trust or Trust(parent.trust).rank < Trust(child.inherited_trust).rank:
            child.inherited_trust = parent.trust


def take_classes(memory: Memory, parents: Sequence[Parent], trace: Trace) -> list[Finding]:
    """From what a write was traced to, and from parents that gained a class after it was accepted."""
    refusals: list[Finding] = []
    sources = [(one.subject, one.classes) for one in parents if one.child_id == memory.id]
    for subject, classes in (*sources, *((one.subject, one.classes) for one in trace.places)):
        labelling.inherit(memory, classes)
        # One subject's consent does not cover a copy under another.
        if subject != memory.subject:
            refusals += map(classing.refusal, NEEDS_CONSENT & restricted(classes))
    return refusals


@prepared
def _links(child_ids: Sequence[UUID]) -> QuerySet[Derivation, tuple[Any, ...]]:
    return Derivation.objects.filter(child__any=child_ids).values_list(
        "child_id", "parent_id", "parent__trust", "parent__subject", "parent__classes", "basis"
    )
