"""Routes for spaces, their grants, and sharing a memory into one."""

from http import HTTPStatus
from typing import Any
from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from guard.api import replies
from guard.api.endpoint import Endpoint
from guard.api.fields import Id, Input, PageQuery, Text, Word
from guard.api.schema import IDEMPOTENCY_KEY, PREFER, results
from guard.api.writes import Writing
from guard.conversations.models import Receipt
from guard.intake import adjusting
from guard.memories import records
from guard.memories.models import Status
from guard.recall import reading
from guard.workspaces import spaces
from guard.workspaces.access import Permission
from guard.workspaces.spaces import Access


class SpaceRequest(Input):
    name = Text(spaces.MAX_NAME_LENGTH)


class SpaceReply(serializers.Serializer[Any]):
    name = serializers.CharField()
    access = Word(Access, help_text="The caller's own.")


class GrantRequest(Input):
    holder = Id(help_text="The id of a key or a member.")
    access = Word(Access)


class GrantReply(serializers.Serializer[Any]):
    holder = serializers.UUIDField()
    kind = Word(["key", "member"])
    name = serializers.CharField()
    access = Word(Access)


class ShareRequest(Input):
    space = Text(spaces.MAX_NAME_LENGTH)


_GRANTS = results("GrantList", GrantReply)


class Spaces(Endpoint):
    requires = {"GET": Permission.READ, "POST": Permission.ADMINISTER}

    @extend_schema(responses=results("SpaceList", SpaceReply))
    def get(self, request: Request) -> Response:
        """List the spaces that this key may read."""
        found = spaces.with_access(self.caller)
        return Response({"results": [{"name": space.name, "access": access} for space, access in found]})

    @extend_schema(request=SpaceRequest, responses={201: SpaceReply}, parameters=[IDEMPOTENCY_KEY])
    def post(self, request: Request) -> Response:
        """Create a space. At first only admins have access."""
        name = self.body(SpaceRequest)["name"]
        self.once(lambda: [spaces.create(self.caller, name).id])
        return Response({"name": name, "access": Access.WRITE}, HTTPStatus.CREATED)


class Grants(Endpoint):
    requires = {"GET": Permission.ADMINISTER, "PUT": Permission.ADMINISTER}

    @extend_schema(responses=_GRANTS)
    def get(self, request: Request, name: str) -> Response:
        """List every key and member, with their access to the space."""
        found = spaces.holders(self.caller, spaces.get(self.caller, name))
        return Response({"results": GrantReply(found, many=True).data})

    @extend_schema(request=GrantRequest, responses=_GRANTS)
    def put(self, request: Request, name: str) -> Response:
        """Set one key's or member's access."""
        body = self.body(GrantRequest)
        spaces.grant(self.caller, spaces.get(self.caller, name), body["holder"], Access(body["access"]))
        return self.get(request, name)


class SpaceMemories(Endpoint):
    requires = {"GET": Permission.READ}

    @extend_schema(parameters=[PageQuery], responses=results("SpacePage", replies.MemoryReply, paged=True))
    def get(self, request: Request, name: str) -> Response:
        """List a space's active memories, newest first."""
        rows = records.visible(self.caller).filter(space=spaces.get(self.caller, name), status=Status.ACTIVE)
        found, next_page = self.page(rows, "-sequence", self.query(PageQuery)["limit"])
        readings = reading.read(self.caller, found, Receipt.Kind.LIST, for_subject=False)
        return Response({"results": replies.memories(self.caller, readings), "next": next_page})


class Share(Writing):
    requires = {"POST": Permission.WRITE}

    @extend_schema(
        request=ShareRequest,
        responses={201: replies.MemoryReply, 202: replies.MemoryReply},
        parameters=[IDEMPOTENCY_KEY, PREFER],
    )
    def post(self, request: Request, id: UUID) -> Response:
        """Write a copy of a memory to a space. There a user's word is untrusted until it is reviewed."""
        (row,), status = self.submit(
            [adjusting.shared_copy(self.caller, id, self.body(ShareRequest)["space"])]
        )
        return Response(row, status)


class Verify(Endpoint):
    requires = {"POST": Permission.REVIEW}

    @extend_schema(request=None, responses=replies.MemoryReply, parameters=[IDEMPOTENCY_KEY])
    def post(self, request: Request, id: UUID) -> Response:
        """Vouch for a shared memory that was not held."""
        self.once(lambda: [adjusting.verify(self.caller, id).id])
        return Response(replies.changed(self.caller, id))
