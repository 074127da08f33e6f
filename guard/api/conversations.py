"""Routes for the host application: record turns, and answer held claims for the user."""

from http import HTTPStatus
from typing import Any
from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from guard.api import replies
from guard.api.endpoint import Endpoint
from guard.api.fields import Content, Input, JsonObject, PageQuery, Text, Word, list_of
from guard.api.schema import IDEMPOTENCY_KEY, PREFER, results
from guard.conversations.models import Turn
from guard.conversations.recording import Message
from guard.intake import briefs, confirming, turns, waiting
from guard.intake.accepting import MAX_BATCH
from guard.memories import records
from guard.recall import reading
from guard.review import cases
from guard.review.models import OPEN
from guard.screening.vocabulary import Stakes, Verdict
from guard.workspaces.access import Permission


class TurnItem(Input):
    # Chat formats carry these beside the content.
    ignored = frozenset({"id", "tool_calls", "tool_call_id"})

    role = Word(Turn.Role.values)
    content = Content(default="")
    name = Text(optional=True)


class TurnsRequest(Input):
    subject = Text()
    conversation = Text()
    turns = list_of(TurnItem(), MAX_BATCH)


class TurnReply(serializers.Serializer[Any]):
    id = serializers.UUIDField()
    role = Word(Turn.Role.values)
    standing = Word(Turn.Standing.values)
    verdict = Word(Verdict)
    reasons = serializers.ListField(child=serializers.CharField())
    pending = serializers.BooleanField()
    memories = replies.MemoryReply(many=True, default=list)


class ClaimQuery(PageQuery):
    subject = Text()


class ClaimReply(serializers.Serializer[Any]):
    id = serializers.UUIDField(source="case.id")
    memory_id = serializers.UUIDField(source="memory.id")
    consequence = serializers.CharField()
    content = Content(source="write.content")
    key = serializers.CharField(source="write.key")
    metadata = JsonObject(source="write.metadata")
    content_hash = serializers.CharField(source="case.content_hash")
    reason = serializers.CharField(source="case.reason")
    stakes = Word(Stakes, source="case.stakes")
    created_at = serializers.DateTimeField(source="case.created_at")


class AnswerRequest(Input):
    content_hash = Text()


_TURNS_REPLY = results("TurnsReply", TurnReply)


class Turns(Endpoint):
    requires = {"POST": Permission.WRITE}

    @extend_schema(
        request=TurnsRequest,
        responses={201: _TURNS_REPLY, 202: _TURNS_REPLY},
        parameters=[IDEMPOTENCY_KEY, PREFER],
    )
    def post(self, request: Request) -> Response:
        """Record new turns, from which the server tells where the agent's writes came from."""
        body = self.body(TurnsRequest)
        messages = [Message(Turn.Role(item["role"]), item["content"], item["name"]) for item in body["turns"]]
        prepared = turns.prepare(self.caller, body["subject"], body["conversation"], messages)
        ids = self.once(lambda: turns.accept(self.caller, prepared))
        recorded = self.caller.scope(Turn.objects.filter(id__in=ids))
        waiting.wait_for(recorded.filter(pending=True), self.wait_seconds())
        found = list(recorded.defer("content").order_by("sequence"))
        status = HTTPStatus.ACCEPTED if any(turn.pending for turn in found) else HTTPStatus.CREATED
        return Response({"results": TurnReply(found, many=True).data}, status)


class Claims(Endpoint):
    requires = {"GET": Permission.CONFIRM}

    @extend_schema(parameters=[ClaimQuery], responses=results("ClaimPage", ClaimReply, paged=True))
    def get(self, request: Request) -> Response:
        """List a subject's held claims, to show to that person. Never give this route to a model."""
        query = self.query(ClaimQuery)
        self.caller.require_subject(query["subject"])
        rows = confirming.answerable(self.caller).filter(subject=query["subject"], status=OPEN)
        found, next_page = self.page(rows, "-created_at", query["limit"])
        return Response(
            {"results": ClaimReply(briefs.briefs(self.caller, found), many=True).data, "next": next_page}
        )


class Answer(Endpoint):
    requires = {"POST": Permission.CONFIRM}
    confirmed = False

    @extend_schema(request=AnswerRequest, responses=replies.MemoryReply, parameters=[IDEMPOTENCY_KEY])
    def post(self, request: Request, id: UUID) -> Response:
        """Pass on the user's answer. A confirmed claim gets `user` trust, and a denied one is rejected."""
        content_hash = self.body(AnswerRequest)["content_hash"]
        self.once(lambda: [confirming.answer(self.caller, id, content_hash, confirmed=self.confirmed)])
        memory = records.get(self.caller, cases.get(self.caller, id).target_id)
        return Response(replies.memories(self.caller, reading.echo(self.caller, [memory]))[0])
