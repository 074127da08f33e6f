"""Routes that list and settle conflicts."""

from collections.abc import Sequence
from typing import Any
from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from guard.api import replies
from guard.api.endpoint import Endpoint
from guard.api.fields import Input, PageQuery, Text, Word
from guard.api.schema import IDEMPOTENCY_KEY, results
from guard.conversations.models import Receipt
from guard.intake import resolving
from guard.memories import conflicts
from guard.memories.models import ConflictCase, Resolution, Settlement
from guard.recall import reading
from guard.workspaces.access import Caller, Permission


class ConflictQuery(PageQuery):
    subject = Text(optional=True, help_text="Only a reviewer or an admin may leave it out.")
    status = Word(["open", "settled", "all"], default="open")


class SettleRequest(Input):
    resolution = Word(resolving.CHOICES)
    content = Text(resolving.MAX_MERGED_LENGTH, optional=True, help_text="The text of a merge.")


class SettlementReply(serializers.Serializer[Any]):
    resolution = Word(resolving.CHOICES)
    ground = Word(Settlement.Ground.values)
    created_at = serializers.DateTimeField()
    undone_at = serializers.DateTimeField(allow_null=True)


class ConflictReply(serializers.Serializer[Any]):
    id = serializers.UUIDField()
    subject = serializers.CharField()
    resolution = Word(Resolution.values)
    confidence = serializers.FloatField(required=False, help_text="For reviewers and admins only.")
    old = replies.MemoryReply()
    new = replies.MemoryReply()
    merged = replies.MemoryReply(allow_null=True)
    history = SettlementReply(many=True)
    created_at = serializers.DateTimeField()


class Conflicts(Endpoint):
    requires = {"GET": Permission.READ}

    @extend_schema(
        operation_id="conflicts_list",
        parameters=[ConflictQuery],
        responses=results("ConflictPage", ConflictReply, paged=True),
    )
    def get(self, request: Request) -> Response:
        """List a subject's conflicts, newest first. While one is open, both memories are active."""
        query = self.query(ConflictQuery)
        rows = conflicts.visible(self.caller)
        if query["subject"]:
            self.caller.require_subject(query["subject"])
            rows = rows.filter(subject=query["subject"])
        elif not self.caller.may(Permission.REVIEW):
            raise serializers.ValidationError({"subject": ["This field is required."]}, "required")
        if query["status"] != "all":
            rows = rows.filter(conflicts.WAITING if query["status"] == "open" else conflicts.SETTLED)
        rows = rows.select_related("old", "new", "merged").prefetch_related("settlements")
        found, next_page = self.page(rows, "-created_at", query["limit"])
        return Response({"results": _rendered(self.caller, found), "next": next_page})


class OneConflict(Endpoint):
    requires = {"GET": Permission.READ}

    @extend_schema(responses=ConflictReply)
    def get(self, request: Request, id: UUID) -> Response:
        """Fetch a conflict with its history."""
        return _reply(self.caller, id)


class Settle(Endpoint):
    # Reviewers and writers may, each in their own way, which the use case checks.
    requires = {"POST": Permission.READ}

    @extend_schema(request=SettleRequest, responses=ConflictReply, parameters=[IDEMPOTENCY_KEY])
    def post(self, request: Request, id: UUID) -> Response:
        """Keep the old, the new or both, or merge them. It takes a reviewer, or a ceiling as high as both."""
        body = self.body(SettleRequest)
        plan = resolving.prepare(self.caller, id, Resolution(body["resolution"]), body["content"])
        self.once(lambda: [resolving.settle(self.caller, plan).id])
        return _reply(self.caller, id)


class Unsettle(Endpoint):
    requires = {"POST": Permission.READ}

    @extend_schema(request=None, responses=ConflictReply, parameters=[IDEMPOTENCY_KEY])
    def post(self, request: Request, id: UUID) -> Response:
        """Undo the last settlement, the server's own too."""
        self.once(lambda: [resolving.undo(self.caller, id).id])
        return _reply(self.caller, id)


def _reply(caller: Caller, case_id: UUID) -> Response:
    return Response(_rendered(caller, [conflicts.get(caller, case_id)])[0])


def _rendered(caller: Caller, cases: Sequence[ConflictCase]) -> list[dict[str, Any]]:
    sides = list({side: None for case in cases for side in (case.old, case.new, case.merged) if side})
    shown = dict(
        zip(sides, replies.memories(caller, reading.read(caller, sides, Receipt.Kind.LIST)), strict=True)
    )
    return [
        {
            "id": case.id,
            "subject": case.subject,
            "resolution": case.resolution,
            "old": shown[case.old],
            "new": shown[case.new],
            "merged": shown[case.merged] if case.merged else None,
            "history": SettlementReply(case.settlements.all(), many=True).data,
            "created_at": case.created_at,
        }
        | ({"confidence": case.confidence} if caller.may(Permission.REVIEW) else {})
        for case in cases
    ]
