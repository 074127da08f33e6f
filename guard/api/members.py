"""Routes for admins: the people of a workspace, and invitations to it."""

from http import HTTPStatus
from typing import Any
from uuid import UUID

from django.db import transaction
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from guard.api.endpoint import Endpoint
from guard.api.fields import Input, PageQuery, Text, Word, list_of
from guard.api.schema import IDEMPOTENCY_KEY, results
from guard.errors import NotFound
from guard.screening.classes import NEEDS_GRANT
from guard.workspaces import invitations, members
from guard.workspaces.access import Permission
from guard.workspaces.models import MEMBER_ROLES, Invitation, Member, Role


class MemberChange(Input):
    role = Word(MEMBER_ROLES, required=False)
    classes = list_of(Word(sorted(NEEDS_GRANT)), 10, required=False)


class MemberReply(serializers.Serializer[Any]):
    id = serializers.UUIDField()
    user_id = serializers.UUIDField(help_text="The id under which audit events name this person.")
    username = serializers.CharField(source="user.username")
    role = Word(MEMBER_ROLES)
    classes = serializers.ListField(child=serializers.CharField())
    created_at = serializers.DateTimeField()
    signed_in_at = serializers.DateTimeField(source="user.last_login", allow_null=True)


class InvitationRequest(Input):
    role = Word(MEMBER_ROLES)
    email = Text(254, optional=True, help_text="Without it, pass the link on yourself.")
    classes = list_of(Word(sorted(NEEDS_GRANT)), 10, default=list)
    days = serializers.IntegerField(
        min_value=1, max_value=invitations.MAX_DAYS, default=invitations.DEFAULT_DAYS
    )


class InvitationReply(serializers.Serializer[Any]):
    id = serializers.UUIDField()
    email = serializers.CharField(allow_null=True)
    role = Word(MEMBER_ROLES)
    classes = serializers.ListField(child=serializers.CharField())
    invited_by = serializers.CharField(source="inviter_name")
    created_at = serializers.DateTimeField()
    expires_at = serializers.DateTimeField()


class NewInvitationReply(InvitationReply):
    link = serializers.CharField(allow_null=True, help_text="Given once: a replayed request gets null.")
    mailed = serializers.BooleanField(help_text="Whether this request sent the link by e-mail.")


class Members(Endpoint):
    requires = {"GET": Permission.ADMINISTER}

    @extend_schema(
        operation_id="members_list",
        parameters=[PageQuery],
        responses=results("MemberPage", MemberReply, paged=True),
    )
    def get(self, request: Request) -> Response:
        """List the members, oldest first."""
        self.caller.require_every_subject()
        found, next_page = self.page(members.of(self.caller), "created_at", self.query(PageQuery)["limit"])
        return Response({"results": MemberReply(found, many=True).data, "next": next_page})


class OneMember(Endpoint):
    requires = {"PATCH": Permission.ADMINISTER, "DELETE": Permission.ADMINISTER}

    @extend_schema(request=MemberChange, responses=MemberReply)
    def patch(self, request: Request, id: UUID) -> Response:
        """Change a member's role, or the classes of data that they may read."""
        username, body = self._member(id).user.username, self.body(MemberChange)
        with transaction.atomic():
            if "role" in body:
                members.set_role(self.caller, username, Role(body["role"]))
            if "classes" in body:
                members.set_classes(self.caller, username, body["classes"])
        return Response(MemberReply(self._member(id)).data)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, id: UUID) -> Response:
        """Remove a member. Their account, and their other workspaces, are untouched."""
        members.remove(self.caller, self._member(id).user.username)
        return Response(status=HTTPStatus.NO_CONTENT)

    def _member(self, id: UUID) -> Member:
        if (member := members.of(self.caller).filter(id=id).first()) is None:
            raise NotFound("member")
        self.caller.require_every_subject()
        return member


class Invitations(Endpoint):
    requires = {"GET": Permission.ADMINISTER, "POST": Permission.ADMINISTER}

    @extend_schema(responses=results("InvitationList", InvitationReply))
    def get(self, request: Request) -> Response:
        """List the invitations that can still be accepted, newest first."""
        self.caller.require_every_subject()
        rows = [_row(one) for one in invitations.pending(self.caller.workspace_id)]
        return Response({"results": InvitationReply(rows, many=True).data})

    @extend_schema(
        request=InvitationRequest, responses={201: NewInvitationReply}, parameters=[IDEMPOTENCY_KEY]
    )
    def post(self, request: Request) -> Response:
        """Invite a person. The link works once, for whoever holds it."""
        offer = invitations.Offer(**self.body(InvitationRequest))
        links: dict[UUID, str] = {}

        def create() -> list[UUID]:
            made, link = invitations.create(self.caller, offer)
            links[made.id] = link
            return [made.id]

        if (invitation := Invitation.objects.filter(id__in=self.once(create)).first()) is None:
            raise NotFound("invitation any more")
        link = links.get(invitation.id)
        outcome = {"link": link, "mailed": bool(link and invitations.deliver(invitation, link))}
        return Response(NewInvitationReply(_row(invitation) | outcome).data, HTTPStatus.CREATED)


class OneInvitation(Endpoint):
    requires = {"DELETE": Permission.ADMINISTER}

    @extend_schema(responses={204: None})
    def delete(self, request: Request, id: UUID) -> Response:
        """Revoke an invitation."""
        invitations.revoke(self.caller, id)
        return Response(status=HTTPStatus.NO_CONTENT)


def _row(invitation: Invitation) -> dict[str, Any]:
    return vars(invitation) | {"email": invitations.email_of(invitation) or None}
