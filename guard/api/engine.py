"""Routes that classify messages, and that set and report how the engine works."""

from dataclasses import asdict
from datetime import timedelta
from typing import Any

from django.utils import timezone
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from classifier import Layer, MemoryType, Message
from classifier.rules import MAX_YAML_LENGTH
from guard.api.endpoint import Endpoint
from guard.api.fields import Content, Flag, Input, JsonObject, Text, Word, list_of
from guard.api.schema import results
from guard.conversations.models import Turn
from guard.intake import previewing
from guard.intake.accepting import MAX_BATCH
from guard.memories import records
from guard.policy import tuning
from guard.policy.decay import MAX_DAYS, Decay
from guard.upkeep import fading, quality, sweeping
from guard.workspaces.access import Permission

MAX_CONTEXT = 50
PREVIEWED = 100


class ContextItem(Input):
    ignored = frozenset({"id", "name", "tool_calls", "tool_call_id"})

    role = Word(Turn.Role.values)
    content = Content(default="")


class ClassifyItem(Input):
    content = Content()
    context = list_of(ContextItem(), MAX_CONTEXT, default=list)  # type: ignore[assignment]


class ClassifyRequest(Input):
    items = list_of(ClassifyItem(), MAX_BATCH)


class ClassificationReply(serializers.Serializer[Any]):
    matched = serializers.BooleanField()
    memory_type = Word(MemoryType, allow_null=True)
    tier = serializers.IntegerField(allow_null=True)
    content = serializers.CharField()
    confidence = serializers.FloatField()
    layer = Word(Layer)


class ClassifyReply(ClassificationReply):
    memories = ClassificationReply(
        many=True, help_text="Each memory in the message, as turns/ would store it."
    )


class RulesRequest(Input):
    rules = Text(MAX_YAML_LENGTH, optional=True, help_text="YAML. Tried before the built-in rules.")
    ask_llm = Flag(default=False, help_text="Ask the judge's endpoint where the local model is unsure.")
    based_on = serializers.IntegerField(default=None, help_text="The revision that you last read.")


class RulesReply(serializers.Serializer[Any]):
    revision = serializers.IntegerField()
    rules = serializers.CharField()
    ask_llm = serializers.BooleanField()


class DecayRequest(Input):
    decay = JsonObject(help_text="Settings that are left out take their default.")
    based_on = serializers.IntegerField(default=None, help_text="The revision that you last read.")


class DecayReply(serializers.Serializer[Any]):
    revision = serializers.IntegerField()
    decay = JsonObject(source="decay.to_document")


class PreviewReply(serializers.Serializer[Any]):
    count = serializers.IntegerField()
    memory_ids = serializers.ListField(child=serializers.UUIDField(), help_text=f"The first {PREVIEWED}.")


class SweepReply(serializers.Serializer[Any]):
    def get_fields(self) -> dict[str, Any]:
        return {name: serializers.IntegerField() for name in sweeping.COUNTS}


class QualityQuery(Input):
    days = serializers.IntegerField(min_value=1, max_value=MAX_DAYS, default=14)


class Classify(Endpoint):
    requires = {"POST": Permission.READ}

    @extend_schema(request=ClassifyRequest, responses=results("ClassifyResults", ClassifyReply))
    def post(self, request: Request) -> Response:
        """Say what in each message is worth remembering. Nothing is stored."""
        items = [
            (item["content"], [Message(**turn) for turn in item["context"]])
            for item in self.body(ClassifyRequest)["items"]
        ]
        return Response({"results": ClassifyReply(previewing.classify(self.caller, items), many=True).data})


class CurrentRules(Endpoint):
    requires = {"GET": Permission.VIEW, "PUT": Permission.ADMINISTER}

    @extend_schema(responses=RulesReply)
    def get(self, request: Request) -> Response:
        """The workspace's own classification rules."""
        return Response(RulesReply(tuning.current(self.caller.workspace_id)).data)

    @extend_schema(request=RulesRequest, responses=RulesReply)
    def put(self, request: Request) -> Response:
        """Replace them. Memories that are stored keep their types."""
        return Response(RulesReply(tuning.set_rules(self.caller, **self.body(RulesRequest))).data)


class CurrentDecay(Endpoint):
    requires = {"GET": Permission.VIEW, "PUT": Permission.ADMINISTER}

    @extend_schema(responses=DecayReply)
    def get(self, request: Request) -> Response:
        """The half-lives, the floor, and how long turns last."""
        return Response(DecayReply(tuning.current(self.caller.workspace_id)).data)

    @extend_schema(request=DecayRequest, responses=DecayReply)
    def put(self, request: Request) -> Response:
        """Replace the settings. The next sweep acts on them."""
        body = self.body(DecayRequest)
        changed = tuning.set_decay(self.caller, Decay.from_document(body["decay"]), body["based_on"])
        return Response(DecayReply(changed).data)


class DecayPreview(Endpoint):
    requires = {"POST": Permission.ADMINISTER}

    @extend_schema(request=DecayRequest, responses=PreviewReply)
    def post(self, request: Request) -> Response:
        """Say what a sweep would archive now under these settings. Nothing is saved."""
        decay = Decay.from_document(self.body(DecayRequest)["decay"])
        ids = [id_ for id_, _ in fading.due(records.known(self.caller), decay, timezone.now())]
        return Response({"count": len(ids), "memory_ids": ids[:PREVIEWED]})


class SweepNow(Endpoint):
    requires = {"POST": Permission.ADMINISTER}

    @extend_schema(request=None, responses=SweepReply)
    def post(self, request: Request) -> Response:
        """Run the hourly sweep now."""
        self.caller.require_every_subject()
        return Response(SweepReply(sweeping.sweep(self.caller.actor, timezone.now())).data)


class Quality(Endpoint):
    requires = {"GET": Permission.VIEW}

    @extend_schema(parameters=[QualityQuery], responses={200: {"type": "object"}})
    def get(self, request: Request) -> Response:
        """The counts of the quality page."""
        since = timezone.now() - timedelta(days=self.query(QualityQuery)["days"])
        return Response(asdict(quality.report(self.caller, since)))
