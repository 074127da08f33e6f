"""The route that tells a key what it is, so that an adapter can test its configuration."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from guard.api import admission
from guard.api.endpoint import Endpoint
from guard.api.fields import Word, classes_reply
from guard.screening.vocabulary import SourceClass
from guard.workspaces.access import Permission
from guard.workspaces.models import Grant, Role


class KeyReply(serializers.Serializer[Any]):
    id = serializers.UUIDField()
    workspace = serializers.CharField(source="workspace.name")
    name = serializers.CharField()
    role = Word(Role.values)
    max_source = Word(SourceClass)
    subjects = serializers.ListField(child=serializers.CharField(), help_text="Empty means every subject.")
    grants = serializers.ListField(child=Word(Grant.values))
    classes = classes_reply(help_text="The classes of data that it may read.")
    expires_at = serializers.DateTimeField(allow_null=True)


class CallingKey(Endpoint):
    requires = {"GET": Permission.READ}

    @extend_schema(responses=KeyReply)
    def get(self, request: Request) -> Response:
        """Describe the key that makes this request."""
        return Response(KeyReply(admission.identify(request._request)).data)
