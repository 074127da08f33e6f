"""How the policy, and what is run against it, are rendered."""

from typing import Any

from rest_framework import serializers

from guard.api.fields import JsonObject, Word
from guard.learning.models import Effect, Run
from guard.screening.vocabulary import Verdict


class PolicyReply(serializers.Serializer[Any]):
    version = serializers.IntegerField(source="number")
    policy = JsonObject(source="policy.to_document")


class ForecastReply(serializers.Serializer[Any]):
    days = serializers.FloatField()
    writes = serializers.IntegerField()
    would_block = serializers.IntegerField()
    would_quarantine = serializers.IntegerField()
    high_stakes_groups = serializers.IntegerField()
    high_stakes_groups_per_day = serializers.FloatField()
    low_stakes_groups = serializers.IntegerField()


class PrecisionReply(serializers.Serializer[Any]):
    reason = serializers.CharField()
    detector = serializers.CharField()
    percent = serializers.IntegerField(help_text="The share of decided groups that were rejected or edited.")
    rejected = serializers.IntegerField()
    edited = serializers.IntegerField()
    approved = serializers.IntegerField()
    kept = serializers.IntegerField()


class PolicyVersionReply(serializers.Serializer[Any]):
    version = serializers.IntegerField(source="number")
    author = serializers.CharField(source="author_name")
    created_at = serializers.DateTimeField()


class PolicyLineReply(serializers.Serializer[Any]):
    kind = serializers.CharField(help_text="`added`, `removed` or `same`.")
    line = serializers.CharField()


class PolicyDiffReply(PolicyReply):
    against = serializers.IntegerField()
    diff = PolicyLineReply(many=True, help_text="Lines of YAML.")


class PolicyRunReply(serializers.Serializer[Any]):
    id = serializers.UUIDField()
    kind = serializers.CharField(help_text=f"One of: {', '.join(Run.Kind.values)}.")
    state = Word(Run.State.values)
    policy_version = serializers.IntegerField(help_text="The version in force when it began.")
    author = serializers.CharField(source="author_name")
    created_at = serializers.DateTimeField()
    stored = serializers.IntegerField(help_text="The memories and skill versions that there were to examine.")
    planned = serializers.IntegerField(help_text="How many of those are within its limit.")
    examined = serializers.IntegerField()
    failed = serializers.IntegerField(help_text="Examined, and not judged: a detector or the sandbox failed.")
    reached = serializers.DateTimeField(allow_null=True, help_text="It says nothing of older memories.")
    complete = serializers.BooleanField(help_text="Everything stored was judged.")
    changed = serializers.IntegerField()
    tally = serializers.DictField(child=serializers.IntegerField(), help_text="`changed`, by effect.")


class _AboutAnItem(serializers.Serializer[Any]):
    memory_id = serializers.UUIDField(allow_null=True)
    skill_id = serializers.UUIDField(allow_null=True)


class ChangeReply(_AboutAnItem):
    effect = Word(Effect.values)
    before = Word(Verdict)
    after = Word(Verdict)
    reason = serializers.CharField(help_text="The reason code of the stricter verdict.")
    rules = serializers.ListField(child=serializers.CharField(), help_text="The custom rules behind it.")


class SightingReply(_AboutAnItem):
    rule = serializers.CharField()
    action = serializers.CharField(help_text="What it would have done: `quarantine` or `block`.")
    at = serializers.DateTimeField()


class SightingsReply(serializers.Serializer[Any]):
    results = SightingReply(many=True, source="found")
    complete = serializers.BooleanField(help_text="False where only the newest are listed.")


class RegressionReply(_AboutAnItem):
    id = serializers.UUIDField()
    incident_id = serializers.UUIDField()
    rule_name = serializers.CharField()
    policy_version = serializers.IntegerField()
    created_at = serializers.DateTimeField()
