"""Routes for the optional LLM judge."""

from http import HTTPStatus
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from guard.api.endpoint import Endpoint
from guard.api.fields import Input, Text
from guard.errors import NotFound
from guard.policy import judges
from guard.workspaces.access import Permission


class JudgeRequest(Input):
    url = Text(2048, help_text="The base address, which usually ends in /v1.")
    model = Text()
    api_key = Text(2048, required=False, allow_blank=True, help_text="Left out, it stays while `url` does.")
    daily_budget = serializers.IntegerField(default=judges.DEFAULT_DAILY_BUDGET)
    timeout_seconds = serializers.FloatField(default=judges.DEFAULT_TIMEOUT_SECONDS)


class JudgeReply(serializers.Serializer[Any]):
    url = serializers.CharField()
    model = serializers.CharField()
    has_api_key = serializers.BooleanField()
    daily_budget = serializers.IntegerField()
    timeout_seconds = serializers.FloatField()
    questions_today = serializers.IntegerField()
    failures_today = serializers.IntegerField()


class CurrentJudge(Endpoint):
    requires = {"GET": Permission.ADMINISTER, "PUT": Permission.ADMINISTER, "DELETE": Permission.ADMINISTER}

    @extend_schema(responses=JudgeReply)
    def get(self, request: Request) -> Response:
        """The LLM judge's settings and today's use. Its key is never returned."""
        if (judge := judges.get(self.caller.workspace_id)) is None:
            raise NotFound("judge")
        day = judges.today(self.caller.workspace_id)
        usage = {"questions_today": day.questions, "failures_today": day.failures}
        return Response(JudgeReply(vars(judge) | usage | {"has_api_key": bool(judge.sealed_api_key)}).data)

    @extend_schema(request=JudgeRequest, responses=JudgeReply)
    def put(self, request: Request) -> Response:
        """Have an OpenAI-compatible endpoint asked about doubtful writes. It can only tighten a verdict."""
        self.caller.require_every_subject()
        judges.configure(self.caller, judges.Settings(**self.body(JudgeRequest)))
        return self.get(request)

    @extend_schema(responses={204: None})
    def delete(self, request: Request) -> Response:
        """Stop asking a judge, and forget its key."""
        self.caller.require_every_subject()
        judges.remove(self.caller)
        return Response(status=HTTPStatus.NO_CONTENT)
