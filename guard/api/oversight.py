"""Routes for the policy and the audit chain."""

from typing import Any

from django.utils import timezone
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from guard.api.endpoint import Endpoint
from guard.api.fields import Id, Input, JsonObject, PageQuery, Word
from guard.api.schema import results
from guard.audit import chain
from guard.audit.actions import Action
from guard.audit.models import Event
from guard.errors import Invalid
from guard.intake.forecast import forecast
from guard.policy import versions
from guard.screening.policy import Policy, PolicyError
from guard.workspaces.access import Permission


class PolicyRequest(Input):
    policy = JsonObject(help_text="Settings that are left out take their default.")
    based_on = serializers.IntegerField(required=False, help_text="Refuse if the current version is another.")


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


class VerificationReply(serializers.Serializer[Any]):
    ok = serializers.BooleanField()
    events = serializers.IntegerField(help_text="How many events were found sound.")
    broken_at = serializers.IntegerField(allow_null=True)
    problem = serializers.CharField(allow_null=True)


class EventQuery(PageQuery):
    action = Word(Action.values, required=False)
    target_id = Id(required=False)


class EventReply(serializers.Serializer[Any]):
    number = serializers.IntegerField()
    at = serializers.DateTimeField()
    action = Word(Action.values)
    actor_kind = serializers.CharField()
    actor_id = serializers.UUIDField(allow_null=True)
    target_id = serializers.UUIDField(allow_null=True)
    facts = JsonObject(source="data")
    digest = serializers.CharField()


class CurrentPolicy(Endpoint):
    requires = {"GET": Permission.VIEW, "PUT": Permission.ADMINISTER}

    @extend_schema(responses=PolicyReply)
    def get(self, request: Request) -> Response:
        """The policy in force."""
        return Response(PolicyReply(versions.current(self.caller.workspace_id)).data)

    @extend_schema(request=PolicyRequest, responses=PolicyReply)
    def put(self, request: Request) -> Response:
        """Publish a new version of the policy."""
        self.caller.require_every_subject()
        body = self.body(PolicyRequest)
        try:
            policy = Policy.from_document(body["policy"])
        except PolicyError as error:
            raise Invalid("policy", str(error)) from None
        return Response(PolicyReply(versions.publish(self.caller, policy, body.get("based_on"))).data)


class Forecast(Endpoint):
    requires = {"GET": Permission.VIEW}

    @extend_schema(responses=ForecastReply)
    def get(self, request: Request) -> Response:
        """The review load that the last week's writes in observe mode would have made."""
        return Response(ForecastReply(forecast(self.caller, timezone.now())).data)


class Verify(Endpoint):
    requires = {"GET": Permission.AUDIT}

    @extend_schema(responses=VerificationReply)
    def get(self, request: Request) -> Response:
        """Check the workspace's whole audit chain."""
        return Response(VerificationReply(chain.verify(self.caller.workspace_id)).data)


class Events(Endpoint):
    requires = {"GET": Permission.AUDIT}

    @extend_schema(parameters=[EventQuery], responses=results("EventPage", EventReply, paged=True))
    def get(self, request: Request) -> Response:
        """List audit events, newest first."""
        self.caller.require_every_subject()
        filters = self.query(EventQuery)
        limit, _ = filters.pop("limit"), filters.pop("cursor")
        rows = Event.objects.filter(workspace_id=self.caller.workspace_id, **filters)
        found, next_page = self.page(rows, "-number", limit)
        return Response({"results": EventReply(found, many=True).data, "next": next_page})
