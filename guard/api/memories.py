"""Routes that list, fetch, adjust, delete and restore memories."""

from collections.abc import Sequence
from http import HTTPStatus
from typing import Any
from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from guard.api import replies
from guard.api.endpoint import Endpoint
from guard.api.fields import Flag, Input, Moment, PageQuery, Share, Text, Word
from guard.api.replies import MemoryReply
from guard.api.schema import IDEMPOTENCY_KEY, PREFER, results
from guard.api.writes import WriteRequest, Writing
from guard.conversations import receipts
from guard.conversations.models import Receipt
from guard.erasure.memories import erase
from guard.intake import adjusting, deleting
from guard.memories import records
from guard.memories.models import Memory, Status
from guard.recall import reading
from guard.workspaces.access import Caller, Permission


class FetchQuery(Input):
    conversation = Text(optional=True, help_text="For the receipt.")


class ListQuery(PageQuery, FetchQuery):
    subject = Text()
    status = Word([*Status.values, "all"], default=Status.ACTIVE.value)
    key = Text(optional=True)


class DeleteQuery(Input):
    erase = serializers.BooleanField(
        default=False, help_text="Remove every version for good. Needs an admin."
    )


class AdjustRequest(Input):
    pinned = Flag(required=False, help_text="It does not decay, and no conflict replaces it unasked.")
    expires_at = Moment(required=False, allow_null=True)
    importance = Share(required=False)


class DeletionAsked(MemoryReply):
    case_id = serializers.UUIDField()


class ReceiptReply(serializers.Serializer[Any]):
    id = serializers.UUIDField()
    kind = Word(Receipt.Kind.values)
    conversation = serializers.CharField()
    key_id = serializers.UUIDField(source="credential_id", allow_null=True)
    memory_ids = serializers.ListField(child=serializers.UUIDField())
    created_at = serializers.DateTimeField()


_MEMORY_PAGE = results("MemoryPage", MemoryReply, paged=True)


class Memories(Writing):
    requires = {"GET": Permission.READ, "POST": Permission.WRITE}

    @extend_schema(operation_id="memories_list", parameters=[ListQuery], responses=_MEMORY_PAGE)
    def get(self, request: Request) -> Response:
        """List a subject's memories, newest first."""
        query = self.query(ListQuery)
        self.caller.require_subject(query["subject"])
        rows = records.known(self.caller).filter(subject=query["subject"])
        if query["status"] != "all":
            rows = rows.filter(status=query["status"])
        if query["key"]:
            rows = rows.filter(
                key=records.stored_key(self.caller.workspace_id, query["subject"], query["key"])
            )
        found, next_page = self.page(rows, "-sequence", query["limit"])
        return Response({"results": _read(self.caller, found, query["conversation"]), "next": next_page})

    @extend_schema(
        request=WriteRequest,
        responses={201: MemoryReply, 202: MemoryReply},
        parameters=[IDEMPOTENCY_KEY, PREFER],
    )
    def post(self, request: Request) -> Response:
        """Write a memory. The answer is 201 whatever the verdict, or 202 while it is pending."""
        (row,), status = self.write([self.body(WriteRequest)])
        return Response(row, status, headers={"Location": f"{request.path}{row['id']}/"})


class OneMemory(Endpoint):
    requires = {"GET": Permission.READ, "PATCH": Permission.WRITE, "DELETE": Permission.WRITE}

    @extend_schema(parameters=[FetchQuery], responses=MemoryReply)
    def get(self, request: Request, id: UUID) -> Response:
        """Fetch one version, in any status."""
        conversation = self.query(FetchQuery)["conversation"]
        readings = reading.read(
            self.caller, [records.get_known(self.caller, id)], Receipt.Kind.FETCH, conversation
        )
        return Response(replies.memories(self.caller, readings)[0])

    @extend_schema(request=AdjustRequest, responses=MemoryReply)
    def patch(self, request: Request, id: UUID) -> Response:
        """Pin an active memory, or set its expiry date or importance. Its text never changes."""
        return Response(_read(self.caller, [adjusting.adjust(self.caller, id, self.body(AdjustRequest))])[0])

    @extend_schema(parameters=[DeleteQuery], responses={200: MemoryReply, 202: DeletionAsked, 204: None})
    def delete(self, request: Request, id: UUID) -> Response:
        """Delete reversibly. For a memory more trusted than the key's ceiling, a case opens (202)."""
        if self.query(DeleteQuery)["erase"]:
            self.caller.require(Permission.ADMINISTER)
            erase(self.caller, id)
            return Response(status=HTTPStatus.NO_CONTENT)
        memory, case = deleting.delete(self.caller, id)
        (row,) = _read(self.caller, [memory])
        return Response(row | {"case_id": case.id}, HTTPStatus.ACCEPTED) if case else Response(row)


class Restore(Endpoint):
    requires = {"POST": Permission.WRITE}

    @extend_schema(request=None, responses=MemoryReply, parameters=[IDEMPOTENCY_KEY])
    def post(self, request: Request, id: UUID) -> Response:
        """Undo a deletion or an archival, or make an earlier version the active one again."""
        self.once(lambda: [deleting.restore(self.caller, id).id])
        return Response(_read(self.caller, [records.get_known(self.caller, id)])[0])


class Versions(Endpoint):
    requires = {"GET": Permission.READ}

    @extend_schema(parameters=[PageQuery], responses=_MEMORY_PAGE)
    def get(self, request: Request, id: UUID) -> Response:
        """List a memory's versions, newest first."""
        rows = records.versions(self.caller, records.get_known(self.caller, id))
        found, next_page = self.page(rows, "-sequence", self.query(PageQuery)["limit"])
        return Response({"results": _read(self.caller, found), "next": next_page})


class Receipts(Endpoint):
    requires = {"GET": Permission.REVIEW}

    @extend_schema(parameters=[PageQuery], responses=results("ReceiptPage", ReceiptReply, paged=True))
    def get(self, request: Request, id: UUID) -> Response:
        """List the reads that handed out this version, newest first."""
        rows = receipts.of_memory(self.caller, records.get_known(self.caller, id).id)
        found, next_page = self.page(rows, "-created_at", self.query(PageQuery)["limit"])
        return Response({"results": ReceiptReply(found, many=True).data, "next": next_page})


class Demote(Endpoint):
    requires = {"POST": Permission.WRITE}

    @extend_schema(request=None, responses=MemoryReply, parameters=[IDEMPOTENCY_KEY])
    def post(self, request: Request, id: UUID) -> Response:
        """Make a promoted rule a pattern again, for good."""
        self.once(lambda: [adjusting.demote(self.caller, id).id])
        return Response(_read(self.caller, [records.get_known(self.caller, id)])[0])


def _read(caller: Caller, memories: Sequence[Memory], conversation: str = "") -> list[dict[str, Any]]:
    return replies.memories(caller, reading.read(caller, memories, Receipt.Kind.LIST, conversation))
