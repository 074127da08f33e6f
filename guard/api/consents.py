"""Routes that grant, list and withdraw a subject's consent."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from guard.api.endpoint import Endpoint
from guard.api.fields import Input, PageQuery, Text, Word
from guard.api.schema import results
from guard.screening.classes import NEEDS_CONSENT, DataClass
from guard.workspaces import consents
from guard.workspaces.access import Caller, Permission


class SubjectPath(Input):
    subject = Text()


class ConsentReply(serializers.Serializer[Any]):
    id = serializers.UUIDField()
    data_class = Word(sorted(NEEDS_CONSENT))
    granted_at = serializers.DateTimeField()
    withdrawn_at = serializers.DateTimeField(allow_null=True)


class StandingReply(serializers.Serializer[Any]):
    subject = serializers.CharField()
    data_class = Word(sorted(NEEDS_CONSENT))
    granted = serializers.BooleanField()


class Consents(Endpoint):
    requires = {"GET": Permission.WRITE}

    @extend_schema(
        operation_id="consents_list",
        parameters=[PageQuery],
        responses=results("ConsentPage", ConsentReply, paged=True),
    )
    def get(self, request: Request, subject: str) -> Response:
        """List a subject's consents, withdrawn ones too, newest first."""
        rows = consents.history(self.caller, _checked(self.caller, subject))
        found, next_page = self.page(rows, "-granted_at", self.query(PageQuery)["limit"])
        return Response({"results": ConsentReply(found, many=True).data, "next": next_page})


class OneConsent(Endpoint):
    requires = {"GET": Permission.WRITE, "PUT": Permission.WRITE, "DELETE": Permission.WRITE}
    data_class = DataClass.PRIVATE_CHAT

    @extend_schema(responses=StandingReply)
    def get(self, request: Request, subject: str) -> Response:
        """Say whether it stands. Like changing it, this takes a `user_input` ceiling or an admin."""
        subject = _checked(self.caller, subject)
        granted = consents.has_consent(self.caller.workspace_id, subject, self.data_class)
        return Response({"subject": subject, "data_class": self.data_class, "granted": granted})

    @extend_schema(request=None, responses=StandingReply)
    def put(self, request: Request, subject: str) -> Response:
        """Put the subject's consent on record."""
        # A body such as {"granted": false} must not be taken for a yes.
        self.body(Input)
        consents.grant(self.caller, _checked(self.caller, subject), self.data_class)
        return self.get(request, subject)

    @extend_schema(responses={200: StandingReply})
    def delete(self, request: Request, subject: str) -> Response:
        """Withdraw it. From the next read on, nothing of that class is handed to anyone."""
        consents.withdraw(self.caller, _checked(self.caller, subject), self.data_class)
        return self.get(request, subject)


def _checked(caller: Caller, subject: str) -> str:
    SubjectPath(data={"subject": subject}).is_valid(raise_exception=True)
    consents.require_voice(caller, subject)
    return subject
