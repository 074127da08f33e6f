"""How a skill's version is rendered."""

import base64
from collections.abc import Sequence
from typing import Any

from django.db.models import prefetch_related_objects
from rest_framework import serializers

from guard.api.fields import JsonObject, Word
from guard.api.replies import ReferencesOfCode
from guard.policy import versions
from guard.screening.skill.remarks import Severity
from guard.screening.vocabulary import Origin, SourceClass, Trust
from guard.skills import outcomes, records, serving
from guard.skills.models import Act, Gate, GateResult, GateStatus, SkillStatus, Version
from guard.workspaces.access import Caller


class RemarkReply(serializers.Serializer[Any]):
    code = serializers.CharField()
    severity = Word(Severity)
    explanation = serializers.CharField()
    file = serializers.CharField()
    line = serializers.IntegerField()
    detail = serializers.CharField()
    references = ReferencesOfCode()


class GateReply(serializers.Serializer[Any]):
    gate = serializers.IntegerField()
    name = Word([gate.name.lower() for gate in Gate])
    status = Word(GateStatus.values)
    reasons = serializers.ListField(child=serializers.CharField())
    findings = RemarkReply(many=True, required=False, help_text="For reviewers; the schema gate's for all.")
    evidence = JsonObject(required=False, help_text="For reviewers; the schema gate's for all.")


class EntryReply(serializers.Serializer[Any]):
    act = Word(Act.values)
    actor_name = serializers.CharField()
    content_hash = serializers.CharField()
    comment = serializers.CharField()
    file = serializers.CharField()
    line = serializers.IntegerField()
    created_at = serializers.DateTimeField()


class SkillSummary(serializers.Serializer[Any]):
    id = serializers.UUIDField(help_text="Of this version.")
    name = serializers.CharField(allow_null=True)
    version = serializers.IntegerField()
    status = Word(SkillStatus.values)
    content_hash = serializers.CharField()
    description = serializers.CharField(allow_null=True, help_text="Null where the content is held.")
    trigger = serializers.CharField(allow_null=True)
    permission_tier = serializers.CharField(allow_null=True)
    tools = serializers.ListField(child=serializers.CharField())
    inferred = serializers.ListField(
        child=serializers.CharField(), help_text="Which of the two was not declared."
    )
    source_class = Word(SourceClass)
    trust = Word(Trust)
    origin = Word(Origin)
    classes = serializers.ListField(child=serializers.CharField())
    probation = serializers.BooleanField(
        help_text="An agent wrote it, and it has not succeeded often enough yet."
    )
    uses = serializers.IntegerField()
    success_rate = serializers.FloatField(allow_null=True)
    successful_conversations = serializers.IntegerField()
    created_at = serializers.DateTimeField()
    score = serializers.FloatField(required=False, help_text="From a search only.")


class SkillReply(SkillSummary):
    reasons = serializers.ListField(child=serializers.CharField())
    gates = GateReply(many=True)
    record = EntryReply(many=True, required=False, help_text="For reviewers, and the author.")
    files = serializers.DictField(
        child=serializers.CharField(), required=False, help_text="From a fetch only."
    )
    binary_files = serializers.DictField(
        child=serializers.CharField(), required=False, help_text="In base64."
    )
    receipt = serializers.UUIDField(required=False, help_text="Send it with the outcome of using the skill.")


def summaries(caller: Caller, found: Sequence[Version]) -> list[dict[str, Any]]:
    policy, tallies = versions.current(caller.workspace_id).policy, outcomes.tallies(found)
    rows = []
    for version in found:
        tally, shown = tallies[version.id], serving.may_read(caller, version)
        rows.append(
            {
                "id": version.id,
                "name": version.name or None,
                "version": version.number,
                "status": version.status,
                "content_hash": version.content_hash,
                "description": serving.cleared_text(version.description) if shown else None,
                "trigger": serving.cleared_text(version.trigger) or None if shown else None,
                "permission_tier": version.tier or None,
                "tools": [serving.cleared_text(tool) for tool in version.tools] if shown else [],
                "inferred": version.inferred,
                "source_class": version.source_class,
                "trust": version.trust,
                "origin": version.origin,
                "classes": version.classes,
                "probation": outcomes.on_probation(version, tally, policy),
                "uses": tally.uses,
                "success_rate": tally.rate,
                "successful_conversations": tally.conversations,
                "created_at": version.created_at,
            }
        )
    return rows


def whole(caller: Caller, version: Version, fetched: serving.Fetched | None = None) -> dict[str, Any]:
    prefetch_related_objects([version], "gates")
    reviews = records.reviews(caller) and serving.may_read(caller, version)
    gates = [_gate(result, reviews) for result in version.gates.all()]
    row = summaries(caller, [version])[0]
    row |= {"gates": gates, "reasons": [code for gate in gates for code in gate["reasons"]]}
    if reviews or version.author_id == caller.actor.id:
        row["record"] = version.entries.all()
    if fetched and fetched.bundle:
        row["files"] = fetched.bundle.texts
        row["binary_files"] = {
            path: base64.b64encode(data).decode() for path, data in fetched.bundle.binaries.items()
        }
    if fetched and fetched.receipt:
        row["receipt"] = fetched.receipt.id
    return dict(SkillReply(row).data)


def _gate(result: GateResult, reviews: bool) -> dict[str, Any]:
    row: dict[str, Any] = {
        "gate": result.gate,
        "name": Gate(result.gate).name.lower(),
        "status": result.status,
        "reasons": list(dict.fromkeys(remark.code for remark in result.objections)),
    }
    if reviews:
        return row | {"findings": result.stored_remarks, "evidence": result.evidence}
    if result.gate == Gate.SCHEMA:
        # An author needs these to mend the form, and they tell nothing of the detectors.
        row["findings"] = [remark | {"detail": ""} for remark in result.stored_remarks]
    return row
