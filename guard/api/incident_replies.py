"""How an incident is rendered."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from rest_framework import serializers

from guard.api.fields import JsonObject, Word
from guard.incidents import records, repairs
from guard.incidents.describing import Described
from guard.incidents.models import Basis, Incident, Kind, Repair, Role
from guard.incidents.postmortem import PostMortem


def _ids(**options: Any) -> serializers.ListField:
    return serializers.ListField(child=serializers.UUIDField(), **options)


def _texts(**options: Any) -> serializers.ListField:
    return serializers.ListField(child=serializers.CharField(), **options)


class IncidentSummary(serializers.Serializer[Any]):
    id = serializers.UUIDField()
    title = serializers.CharField()
    status = Word(["open", "isolated", "rolled_back", "closed"])
    counts = serializers.DictField(child=serializers.IntegerField())
    alert_id = serializers.UUIDField(allow_null=True)
    opened_by = serializers.CharField()
    created_at = serializers.DateTimeField()
    traced_at = serializers.DateTimeField(allow_null=True)
    isolated_at = serializers.DateTimeField(allow_null=True)
    rolled_back_at = serializers.DateTimeField(allow_null=True)
    closed_at = serializers.DateTimeField(allow_null=True)


class IncidentReply(IncidentSummary):
    affected_memory_ids = _ids(help_text="What is ticked: the certain descendants, unless someone chose.")
    affected_skill_ids = _ids()
    exposed_memory_ids = _ids(help_text="Written after a read of the poison, with no sign of it. They stay.")
    restored_memory_ids = _ids(help_text="What the rollback brought back.")
    restored_skill_ids = _ids()
    uncompared = serializers.IntegerField(help_text="Exposed writes that were past the budget for comparing.")
    frozen_sources = _texts()
    frozen_keys = _ids()


class RollbackPreview(serializers.Serializer[Any]):
    affected_memory_ids = _ids()
    affected_skill_ids = _ids()
    displaced_memory_ids = _ids(help_text="Each comes back, unless another has its place.")
    displaced_skill_ids = _ids()


class ItemReply(serializers.Serializer[Any]):
    id = serializers.UUIDField(help_text="Of the memory, skill version, turn or receipt.")
    kind = Word(Kind.values)
    role = Word(Role.values)
    certain = serializers.BooleanField()
    parent_id = serializers.UUIDField(allow_null=True)
    basis = Word(Basis.values, allow_null=True)
    chosen = serializers.BooleanField(help_text="A rollback takes it.")
    at = serializers.DateTimeField()
    what = serializers.CharField()
    text = serializers.CharField(help_text="Its first 300 characters.")
    status = serializers.CharField()
    subject = serializers.CharField()
    conversation = serializers.CharField()
    source = serializers.CharField()  # type: ignore[assignment]
    key_id = serializers.UUIDField(allow_null=True)
    key_name = serializers.CharField()


class EntryPointReply(ItemReply):
    turn = ItemReply(allow_null=True)
    passage = _texts(help_text="Each gate that it met, and what that said.")


class PostMortemReply(serializers.Serializer[Any]):
    entry_points = EntryPointReply(many=True)
    similar_memory_ids = _ids()
    suggested_rules = serializers.ListField(child=JsonObject())
    rule_name = serializers.CharField(allow_null=True)
    policy_version = serializers.IntegerField(allow_null=True)
    notes = serializers.CharField()


def summaries(incidents: Sequence[Incident]) -> list[dict[str, Any]]:
    counts, own = records.counts(incidents), IncidentSummary().fields.keys() - {"counts", "opened_by"}
    return [
        {name: getattr(one, name) for name in own}
        | {"counts": counts[one.id], "opened_by": one.opened_by_name}
        for one in incidents
    ]


def whole(incident: Incident) -> dict[str, Any]:
    frozen, repaired = list(records.freezes(incident)), incident.repairs.values_list("target_id", flat=True)
    exposed = incident.items.filter(kind=Kind.MEMORY, role=Role.EXPOSED, chosen=False)
    row = summaries([incident])[0] | _affected(incident)
    row |= {
        "exposed_memory_ids": exposed.values_list("target_id", flat=True),
        "restored_memory_ids": repaired.filter(kind=Repair.Kind.MEMORY_RETURNED),
        "restored_skill_ids": repaired.filter(kind=Repair.Kind.SKILL_RETURNED),
        "uncompared": incident.uncompared,
        "frozen_sources": [one.source for one in frozen if one.source],
        "frozen_keys": [one.key_id for one in frozen if one.key_id],
    }
    return dict(IncidentReply(row).data)


def preview(incident: Incident) -> dict[str, Any]:
    displaced = {
        "displaced_memory_ids": [memory.id for memory in repairs.displaced_memories(incident)],
        "displaced_skill_ids": [version.id for version in repairs.displaced_skills(incident)],
    }
    return dict(RollbackPreview(_affected(incident) | displaced).data)


def item(described: Described) -> dict[str, Any]:
    found = described.item
    return asdict(described.facts) | {
        "id": found.target_id,
        "kind": found.kind,
        "role": found.role,
        "certain": found.is_certain,
        "parent_id": found.parent_id,
        "basis": found.basis or None,
        "chosen": found.chosen,
        "at": found.at,
        "key_name": described.sender,
    }


def post_mortem(incident: Incident, found: PostMortem) -> dict[str, Any]:
    row = {
        "entry_points": [
            item(entry.described) | {"turn": entry.turn and item(entry.turn), "passage": entry.passage}
            for entry in found.entries
        ],
        "similar_memory_ids": [one.memory.id for one in found.similar],
        "suggested_rules": [{"kind": "term", "value": value, "action": "block"} for value in found.values],
        "rule_name": incident.rule_name or None,
        "policy_version": incident.policy_version,
        "notes": incident.notes,
    }
    return dict(PostMortemReply(row).data)


def _affected(incident: Incident) -> dict[str, Any]:
    return {f"affected_{kind}_ids": records.chosen(incident, kind) for kind in (Kind.MEMORY, Kind.SKILL)}
