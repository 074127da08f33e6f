"""The route for how long turns and receipts are kept."""

from typing import Any

from django.utils import timezone
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from guard.api.endpoint import Endpoint
from guard.api.fields import Input
from guard.policy.decay import MAX_DAYS
from guard.upkeep import retention
from guard.workspaces.access import Permission


class Days(serializers.IntegerField):
    def __init__(self) -> None:
        super().__init__(
            min_value=1, max_value=MAX_DAYS, allow_null=True, help_text="Null keeps them for good."
        )

    def to_internal_value(self, data: Any) -> int:
        if type(data) is not int:
            raise serializers.ValidationError("Must be a whole number of days, or null.")
        return data


class RetentionRequest(Input):
    ignored = frozenset({"due"})

    turn_days = Days()
    receipt_days = Days()


class RetentionReply(serializers.Serializer[Any]):
    turn_days = Days()
    receipt_days = Days()
    due = serializers.DictField(child=serializers.IntegerField(), help_text="What the next sweep removes.")


class CurrentRetention(Endpoint):
    requires = {"GET": Permission.VIEW, "PUT": Permission.ADMINISTER}

    @extend_schema(responses=RetentionReply)
    def get(self, request: Request) -> Response:
        """For how many days turns and receipts are kept."""
        self.caller.require_every_subject()
        current = retention.current(self.caller.workspace_id)
        return Response(RetentionReply(vars(current) | {"due": retention.due(current, timezone.now())}).data)

    @extend_schema(request=RetentionRequest, responses=RetentionReply)
    def put(self, request: Request) -> Response:
        """Replace the settings. What the next sweep removes cannot be brought back."""
        retention.configure(self.caller, **self.body(RetentionRequest))
        return self.get(request)
