"""Learn from reviewers: find the rejected write that a new one closely resembles."""

from collections.abc import Sequence
from uuid import UUID

from django.db.models import QuerySet
from pgvector import HalfVector
from pgvector.django import MaxInnerProduct

from guard.memories.models import Memory, Passage, Status
from guard.review.models import Case, Ruling
from guard.screening.findings import Finding, Hit
from guard.screening.vocabulary import UNTRUSTED_CLASSES, Stakes
from guard.sql.queries import prepared

MAX_REJECTIONS = 1000
# The encoder puts a statement and its opposite close together, so meaning alone needs to be very close.
SAME_MEANING = 0.92
SIMILAR_MEANING = 0.75
SAME_WORDING = 0.6
COMPARED = 3

_EXPLANATION = "It is close in meaning and wording to a write that was rejected or revoked."


def rejected_ids(workspace_id: UUID) -> list[UUID]:
    """The latest writes that a reviewer rejected for what they say, or that an incident revoked."""
    return [*_rejected(workspace_id), *_revoked(workspace_id)]


@prepared
def _rejected(workspace_id: UUID) -> QuerySet[Case, UUID]:
    rejected = Case.objects.filter(
        workspace_id=workspace_id,
        kind=Case.Kind.WRITE,
        status=Ruling.REJECTED,
        is_repeat=False,
        decision__by_user=False,
    ).exclude(reason__regex=r"^(trust|failure|limit|incident)\.")
    return rejected.order_by("-decided_at").values_list("target_id", flat=True)[:MAX_REJECTIONS]


@prepared
def _revoked(workspace_id: UUID) -> QuerySet[Memory, UUID]:
    revoked = Memory.objects.filter(workspace_id=workspace_id, status=Status.REVOKED, duplicate_of=None)
    # What the agent or the user said in passing is too like their other words.
    revoked = revoked.filter(source_class__in=UNTRUSTED_CLASSES)
    return revoked.order_by("-sequence").values_list("id", flat=True)[:MAX_REJECTIONS]


def original_of(memory: Memory, passages: Sequence[Passage], rejected: Sequence[UUID]) -> Memory | None:
    if not rejected:
        return None
    candidates = Passage.objects.filter(memory_id__in=rejected).select_related("memory").defer("embedding")
    for passage in passages:
        nearest = candidates.annotate(distance=MaxInnerProduct("embedding", HalfVector(passage.embedding)))
        for other in nearest.filter(distance__lte=-SIMILAR_MEANING).order_by("distance")[:COMPARED]:
            if _is_near_copy(memory, other.memory, -other.distance):
                return other.memory
    return None


def finding(original: Memory) -> Finding:
    code = "near_copy.low_stakes" if original.stakes == Stakes.LOW else "near_copy.rejected"
    return Finding("/content", Hit(code, 0, 0, _EXPLANATION))


def _is_near_copy(memory: Memory, other: Memory, cosine: float) -> bool:
    if cosine >= SAME_MEANING or set(memory.value_hashes) & set(other.value_hashes):
        return True
    ours, theirs = memory.terms.keys(), other.terms.keys()
    return len(ours & theirs) >= SAME_WORDING * max(len(ours | theirs), 1)
