"""How a memory is rendered."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any
from uuid import UUID

from django.utils import timezone
from rest_framework import serializers

from classifier.vocabulary import Layer, Relation
from guard.api.fields import Content, JsonObject, Word, classes_reply
from guard.memories import records
from guard.memories.models import Making, Memory, Promotion, Status
from guard.memories.weight import weigh
from guard.policy import tuning
from guard.policy.decay import Decay
from guard.recall.reading import Reading, echo
from guard.screening import references
from guard.screening.vocabulary import Origin, SourceClass, Trust, Verdict
from guard.workspaces.access import Caller, Permission
from guard.workspaces.models import Space


class ReferenceReply(serializers.Serializer[Any]):
    id = serializers.CharField(help_text="Such as `ASI06` or `AML.T0080`.")
    framework = serializers.CharField()
    name = serializers.CharField()


class ReferencesOfCode(serializers.ListSerializer[Any]):
    """Looked up when shown, so that findings stored earlier have them too."""

    def __init__(self) -> None:
        super().__init__(child=ReferenceReply(), source="code", help_text="For signs of poisoning.")

    def to_representation(self, data: Any) -> list[Any]:
        return super().to_representation(references.of(data))


class FindingReply(serializers.Serializer[Any]):
    code = serializers.CharField()
    path = serializers.CharField(help_text="A JSON Pointer; `~k` at its end means the member's name.")
    start = serializers.IntegerField()
    end = serializers.IntegerField()
    explanation = serializers.CharField()
    score = serializers.FloatField()
    detector = serializers.CharField()
    references = ReferencesOfCode()


class MemoryReply(serializers.Serializer[Any]):
    id = serializers.UUIDField()
    subject = serializers.CharField()
    space = serializers.CharField(
        allow_null=True, help_text="Null for a memory that is private to its subject."
    )
    key = serializers.CharField(allow_null=True)
    content = Content(allow_null=True)
    content_withheld = serializers.BooleanField(
        help_text="The text is held for reviewers, or its class is closed."
    )
    classes = classes_reply(help_text="Labelled, detected and inherited.")
    closed_classes = classes_reply(help_text="Those for which the text is withheld from this key.")
    metadata = JsonObject()
    source = serializers.CharField(allow_null=True)  # type: ignore[assignment]
    source_class = Word(SourceClass)
    conversation = serializers.CharField(required=False, help_text="For reviewers and admins only.")
    derived_from = serializers.ListField(child=serializers.UUIDField())
    trust = Word(Trust)
    origin = Word(Origin, help_text="What the server worked out about where it came from.")
    unverified_part = serializers.UUIDField(
        allow_null=True, help_text="For a system of record: the memory that holds the rest of the write."
    )
    evidence_only = serializers.BooleanField(help_text="Show it to a model as a quotation, never as a rule.")
    verdict = Word(Verdict, allow_null=True)
    observed_verdict = Word(Verdict, allow_null=True)
    status = Word(Status.values)
    reasons = serializers.ListField(child=serializers.CharField())
    memory_type = serializers.CharField(allow_null=True)
    tier = serializers.IntegerField()
    making = Word(Making.values)
    promoted = serializers.BooleanField(help_text="A recurring pattern that became a tier 2 rule.")
    confidence = serializers.FloatField(help_text="The classifier's, in the type.")
    layer = Word(Layer, allow_null=True)
    weight = serializers.FloatField()
    importance = serializers.FloatField()
    reinforcements = serializers.IntegerField()
    pinned = serializers.BooleanField()
    expires_at = serializers.DateTimeField(allow_null=True)
    relation = Word(Relation)
    duplicate_of = serializers.UUIDField(allow_null=True)
    series = serializers.UUIDField(help_text="Shared by all versions of one memory.")
    version = serializers.IntegerField()
    replaces = serializers.UUIDField(allow_null=True)
    created_at = serializers.DateTimeField()
    stated_at = serializers.DateTimeField()
    score = serializers.FloatField(required=False, help_text="From recall/ only.")
    via = serializers.UUIDField(required=False, help_text="From recall/: the match whose entity led here.")
    findings = FindingReply(many=True, required=False, help_text="For reviewers and admins only.")


_FINDINGS = FindingReply(many=True)


def memories(caller: Caller, readings: Sequence[Reading], decay: Decay | None = None) -> list[dict[str, Any]]:
    if not readings:
        return []
    parents = records.parents_of([reading.memory for reading in readings])
    decay, now = decay or tuning.current(caller.workspace_id).decay, timezone.now()
    shared = {item.memory.space_id for item in readings if item.memory.space_id}
    names = dict(Space.objects.filter(id__in=shared).values_list("id", "name")) if shared else {}
    return [
        _memory(caller, item)
        | {
            "derived_from": list(map(str, parents[item.memory.id])),
            "weight": round(weigh(item.memory, decay, now).value, 3),
            "space": names[item.memory.space_id] if item.memory.space_id else None,
        }
        for item in readings
    ]


def written(caller: Caller, ids: Sequence[UUID]) -> list[dict[str, Any]]:
    """The reply to the caller's own writes. A duplicate answers with the memory that it reinforced."""
    found = records.get_all_known(caller, ids)
    repeated = [one.duplicate_of_id for one in found if one.duplicate_of_id]
    originals: dict[UUID | None, Memory] = {one.id: one for one in records.find_known(caller, repeated)}
    rows = memories(caller, echo(caller, [originals.get(one.duplicate_of_id, one) for one in found]))
    for row, memory in zip(rows, found, strict=True):
        if memory.duplicate_of_id:
            row["relation"] = Relation.DUPLICATE
    return rows


def changed(caller: Caller, memory_id: UUID) -> dict[str, Any]:
    """The reply to the caller's own change."""
    return memories(caller, echo(caller, [records.get_known(caller, memory_id)]))[0]


def _memory(caller: Caller, reading: Reading) -> dict[str, Any]:
    """As `MemoryReply` describes it. Rendering through that would take a tenth of a recall's time."""
    memory, write = reading.memory, reading.write
    row = {
        "id": str(memory.id),
        "subject": memory.subject,
        "key": reading.key or None,
        "content": write.content if write else None,
        "content_withheld": write is None,
        "classes": memory.classes,
        "closed_classes": list(reading.closed),
        "metadata": write.metadata if write else {},
        "source": write.source or None if write else None,
        "source_class": memory.source_class,
        "trust": memory.trust,
        "origin": memory.origin,
        "unverified_part": _id(memory.unverified_part_id),
        "evidence_only": memory.trust_rank < Trust.VERIFIED.rank,
        "verdict": memory.verdict or None,
        "observed_verdict": memory.observed_verdict or None,
        "status": memory.status,
        "reasons": memory.reasons,
        "memory_type": memory.memory_type or None,
        "tier": memory.tier,
        "making": memory.making,
        "promoted": memory.promotion == Promotion.PROMOTED,
        "confidence": memory.confidence,
        "layer": memory.layer or None,
        "importance": memory.importance,
        "reinforcements": memory.reinforcements,
        "pinned": memory.pinned,
        "expires_at": _moment(memory.expires_at),
        "stated_at": _moment(memory.stated_at),
        "relation": memory.relation,
        "duplicate_of": _id(memory.duplicate_of_id),
        "series": str(memory.series),
        "version": memory.version,
        "replaces": _id(memory.replaces_id),
        "created_at": _moment(memory.created_at),
    }
    if reading.score is not None:
        row["score"] = round(reading.score, 4)
    if reading.via:
        row["via"] = str(reading.via)
    if caller.may(Permission.REVIEW):
        # Nothing screens a conversation's id, so it must not travel back to a model.
        row["conversation"] = memory.conversation
        row["findings"] = _FINDINGS.to_representation([one.to_json() for one in reading.findings])
    return row


def _id(value: UUID | None) -> str | None:
    return str(value) if value else None


def _moment(value: datetime | None) -> str | None:
    return value.astimezone(UTC).isoformat().replace("+00:00", "Z") if value else None
