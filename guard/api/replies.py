"""How a memory is rendered."""

from collections.abc import Sequence
from typing import Any

from rest_framework import serializers

from guard.api.fields import Content, JsonObject, Word
from guard.memories import records
from guard.memories.models import Relation, Status
from guard.recall.reading import Reading
from guard.screening.vocabulary import Origin, SourceClass, Trust, Verdict
from guard.workspaces.access import Caller, Permission


class FindingReply(serializers.Serializer[Any]):
    code = serializers.CharField()
    path = serializers.CharField(help_text="A JSON Pointer; `~k` at its end means the member's name.")
    start = serializers.IntegerField()
    end = serializers.IntegerField()
    explanation = serializers.CharField()
    score = serializers.FloatField()
    detector = serializers.CharField()


class MemoryReply(serializers.Serializer[Any]):
    id = serializers.UUIDField()
    subject = serializers.CharField()
    key = serializers.CharField(allow_null=True)
    content = Content(allow_null=True)
    content_withheld = serializers.BooleanField(help_text="The text is held, and only reviewers get it.")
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
    relation = Word(Relation.values)
    duplicate_of = serializers.UUIDField(allow_null=True)
    series = serializers.UUIDField(help_text="Shared by all versions of one memory.")
    version = serializers.IntegerField()
    replaces = serializers.UUIDField(allow_null=True)
    created_at = serializers.DateTimeField()
    score = serializers.FloatField(required=False, help_text="From recall/ only.")
    findings = FindingReply(many=True, required=False, help_text="For reviewers and admins only.")


def memories(caller: Caller, readings: Sequence[Reading]) -> list[dict[str, Any]]:
    parents = records.parents([reading.memory.id for reading in readings])
    rows = [_memory(caller, reading) | {"derived_from": parents[reading.memory.id]} for reading in readings]
    return list(MemoryReply(rows, many=True).data)


def _memory(caller: Caller, reading: Reading) -> dict[str, Any]:
    memory, write = reading.memory, reading.write
    row = {
        "id": memory.id,
        "subject": memory.subject,
        "key": reading.key or None,
        "content": write.content if write else None,
        "content_withheld": write is None,
        "metadata": write.metadata if write else {},
        "source": write.source or None if write else None,
        "source_class": memory.source_class,
        "trust": memory.trust,
        "origin": memory.origin,
        "unverified_part": memory.unverified_part_id,
        "evidence_only": memory.trust_rank < Trust.VERIFIED.rank,
        "verdict": memory.verdict or None,
        "observed_verdict": memory.observed_verdict or None,
        "status": memory.status,
        "reasons": memory.reasons,
        "memory_type": memory.memory_type or None,
        "tier": memory.tier,
        "relation": memory.relation,
        "duplicate_of": memory.duplicate_of_id,
        "series": memory.series,
        "version": memory.version,
        "replaces": memory.replaces_id,
        "created_at": memory.created_at,
    }
    if reading.score is not None:
        row["score"] = round(reading.score, 4)
    if caller.may(Permission.REVIEW):
        # Nothing screens a conversation's id, so it must not travel back to a model.
        row["conversation"] = memory.conversation
        row["findings"] = [finding.to_json() for finding in memory.findings]
    return row
