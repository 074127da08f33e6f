"""Routes that an agent calls before it answers, and before it acts."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from guard.api.endpoint import Endpoint
from guard.api.fields import Input, Text, Word, list_of
from guard.api.recall import MAX_QUERY_LENGTH, spaces_field
from guard.api.schema import results
from guard.recall import checks, context
from guard.workspaces.access import Permission


class ContextRequest(Input):
    subject = Text()
    query = Text(MAX_QUERY_LENGTH, optional=True)
    conversation = Text(optional=True)
    max_tokens = serializers.IntegerField(
        min_value=1, max_value=context.MAX_TOKENS, default=context.DEFAULT_TOKENS
    )
    spaces = spaces_field()


class ContextReply(serializers.Serializer[Any]):
    prompt = serializers.CharField()
    memory_ids = serializers.ListField(child=serializers.UUIDField())
    omitted = serializers.IntegerField(help_text="Memories that belonged in the block and had no room.")
    withheld = serializers.IntegerField(help_text="Memories that the scan on the way out kept back.")
    tokens = serializers.IntegerField(help_text="A cautious estimate of the prompt's length.")
    receipt = serializers.UUIDField(source="receipt.id", allow_null=True)


class ChecksRequest(Input):
    subject = Text()
    values = list_of(Text(checks.MAX_VALUE_LENGTH), checks.MAX_VALUES)
    conversation = Text(optional=True)


class CheckReply(serializers.Serializer[Any]):
    standing = Word(checks.Standing)
    memory_ids = serializers.ListField(child=serializers.UUIDField())
    said_by_user = serializers.BooleanField()
    warnings = serializers.ListField(child=Word(checks.Caution))
    look_alikes = serializers.ListField(child=serializers.CharField())


class Context(Endpoint):
    requires = {"POST": Permission.READ}

    @extend_schema(request=ContextRequest, responses=ContextReply)
    def post(self, request: Request) -> Response:
        """Build the block of memories for a prompt, with the trusted apart from the rest."""
        return Response(ContextReply(context.build(self.caller, **self.body(ContextRequest))).data)


class Checks(Endpoint):
    requires = {"POST": Permission.READ}

    @extend_schema(request=ChecksRequest, responses=results("ChecksReply", CheckReply))
    def post(self, request: Request) -> Response:
        """Say whether a trusted memory, or the user, vouches for each exact address, account or URL."""
        found = checks.check(self.caller, **self.body(ChecksRequest))
        return Response({"results": CheckReply(found, many=True).data})
