"""Routes for the host application: turns, closing a conversation, and answering held claims for the user."""

from http import HTTPStatus
from typing import Any
from uuid import UUID

from django.db.models import Q
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from guard.api import replies
from guard.api.endpoint import Endpoint
from guard.api.fields import Content, Input, JsonObject, PageQuery, Text, Word, classes_reply, labels, list_of
from guard.api.schema import IDEMPOTENCY_KEY, PREFER, results
from guard.conversations import runs
from guard.conversations.models import Turn
from guard.conversations.recording import Message
from guard.intake import briefs, confirming, turns, waiting
from guard.intake.accepting import MAX_BATCH
from guard.memories import records
from guard.memories.models import Status
from guard.recall import working
from guard.review import cases
from guard.review.models import OPEN
from guard.screening.classes import DataClass
from guard.screening.vocabulary import Stakes, Verdict
from guard.workspaces.access import Caller, Permission


class TurnItem(Input):
    # Chat formats carry these beside the content.
    ignored = frozenset({"id", "tool_calls", "tool_call_id"})

    role = Word(Turn.Role.values)
    content = Content(default="")
    name = Text(optional=True)
    classes = labels()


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
    classes = classes_reply()
    pending = serializers.BooleanField()
    memories = replies.MemoryReply(many=True)


class ConversationRequest(Input):
    subject = Text()
    conversation = Text()


class RecentQuery(ConversationRequest):
    limit = serializers.IntegerField(min_value=1, max_value=working.MAX_TURNS, default=20)


class RecentReply(serializers.Serializer[Any]):
    id = serializers.UUIDField(source="turn.id")
    role = Word(Turn.Role.values, source="turn.role")
    name = serializers.CharField()
    content = Content(
        allow_null=True,
        help_text="Null for untrusted text that would be held as a memory, and for a closed class.",
    )
    classes = classes_reply(source="turn.classes")
    evidence_only = serializers.BooleanField(source="turn.taints", help_text="Some of it is untrusted.")
    created_at = serializers.DateTimeField(source="turn.created_at")
    expires_at = serializers.DateTimeField()


class ClosedReply(serializers.Serializer[Any]):
    pending = serializers.BooleanField()
    summary = replies.MemoryReply(allow_null=True, help_text="Null if nothing in it mattered.")


class ClaimQuery(PageQuery):
    subject = Text()


class ClaimReply(serializers.Serializer[Any]):
    id = serializers.UUIDField(source="case.id")
    memory_id = serializers.UUIDField(source="memory.id")
    consequence = serializers.CharField()
    content = Content(source="write.content")
    key = serializers.CharField(source="write.key")
    metadata = JsonObject(source="write.metadata")
    classes = classes_reply(source="memory.classes")
    content_hash = serializers.CharField(source="case.content_hash")
    reason = serializers.CharField(source="case.reason")
    stakes = Word(Stakes, source="case.stakes")
    created_at = serializers.DateTimeField(source="case.created_at")


class AnswerRequest(Input):
    content_hash = Text()


_TURNS_REPLY = results("TurnsReply", TurnReply)


class Turns(Endpoint):
    requires = {"GET": Permission.READ, "POST": Permission.WRITE}

    @extend_schema(parameters=[RecentQuery], responses=results("RecentTurns", RecentReply))
    def get(self, request: Request) -> Response:
        """Tier 1: the conversation's last turns that have not expired, oldest first."""
        found = working.recent(self.caller, **self.query(RecentQuery))
        return Response({"results": RecentReply(found, many=True).data})

    @extend_schema(
        request=TurnsRequest,
        responses={201: _TURNS_REPLY, 202: _TURNS_REPLY},
        parameters=[IDEMPOTENCY_KEY, PREFER],
    )
    def post(self, request: Request) -> Response:
        """Record new turns. Memories are taken from the user's, and the agent's writes are traced to all."""
        body = self.body(TurnsRequest)
        messages = [
            Message(
                Turn.Role(item["role"]),
                item["content"],
                item["name"],
                frozenset(map(DataClass, item["classes"])),
            )
            for item in body["turns"]
        ]
        prepared = turns.prepare(self.caller, body["subject"], body["conversation"], messages)
        ids = self.enqueue(lambda: turns.accept(self.caller, prepared))
        recorded = self.caller.scope(Turn.objects.filter(id__in=ids))
        waiting.wait_for(recorded.filter(Q(pending=True) | Q(unread=True)), self.wait_seconds())
        rows = _turn_rows(self.caller, list(recorded.defer("content").order_by("sequence")))
        status = HTTPStatus.ACCEPTED if any(row["pending"] for row in rows) else HTTPStatus.CREATED
        return Response({"results": rows}, status)


class Close(Endpoint):
    requires = {"POST": Permission.WRITE}

    @extend_schema(
        request=ConversationRequest, responses={200: ClosedReply, 202: ClosedReply}, parameters=[PREFER]
    )
    def post(self, request: Request) -> Response:
        """End a conversation, which leaves one summary in tier 3. A silent one is closed by the sweep."""
        body = self.body(ConversationRequest)
        runs.close(self.caller, body["subject"], body["conversation"])
        found = runs.named(self.caller, body["subject"], body["conversation"])
        waiting.wait_for(found.filter(summary_due=True), self.wait_seconds())
        run = found.get()
        summary = replies.changed(self.caller, run.summary_id) if run.summary_id else None
        status = HTTPStatus.ACCEPTED if run.summary_due else HTTPStatus.OK
        return Response({"pending": run.summary_due, "summary": summary}, status)


def _turn_rows(caller: Caller, found: list[Turn]) -> list[dict[str, Any]]:
    # One may have been erased since.
    stored = records.known(caller).filter(id__in=[id_ for turn in found for id_ in turn.memory_ids])
    ids = list(stored.values_list("id", flat=True))
    memories = dict(zip(ids, replies.written(caller, ids), strict=True))
    rows = []
    for turn in found:
        own = [memories[id_] for id_ in turn.memory_ids if id_ in memories]
        pending = turn.pending or turn.unread or any(one["status"] == Status.PENDING for one in own)
        shown = {
            name: getattr(turn, name) for name in ("id", "role", "standing", "verdict", "reasons", "classes")
        }
        rows.append(shown | {"pending": pending, "memories": own})
    return rows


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
        return Response(replies.changed(self.caller, cases.get(self.caller, id).target_id))
