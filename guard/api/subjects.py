"""Routes that count, export and erase everything about a subject."""

from http import HTTPStatus
from typing import Any
from uuid import UUID

from django.http import FileResponse
from django.urls import reverse
from drf_spectacular.utils import extend_schema, inline_serializer
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from guard.api.consents import SubjectPath
from guard.api.endpoint import Endpoint
from guard.api.fields import Input, Text, Word, classes_reply
from guard.api.schema import PREFER
from guard.erasure import export, subjects
from guard.intake import waiting
from guard.workspaces.access import Permission


class ErasureRequest(Input):
    subject = Text()


class HoldingsReply(serializers.Serializer[Any]):
    subject = serializers.CharField()
    counts = serializers.DictField(child=serializers.IntegerField())


class ErasureReply(serializers.Serializer[Any]):
    id = serializers.UUIDField()
    status = Word(["pending", "erased"])
    counts = serializers.DictField(child=serializers.IntegerField(), help_text="What has gone so far.")
    created_at = serializers.DateTimeField()
    finished_at = serializers.DateTimeField(allow_null=True)


class WithheldReply(serializers.Serializer[Any]):
    section = Word(export.FIELDS)
    id = serializers.UUIDField()
    classes = classes_reply()
    why = serializers.CharField()


_DOCUMENT = inline_serializer(
    "SubjectExport",
    {
        "format": serializers.IntegerField(),
        "subject": serializers.CharField(),
        "exported_at": serializers.DateTimeField(),
        **{name: serializers.ListField(child=serializers.DictField()) for name in export.FIELDS},
        "counts": serializers.DictField(child=serializers.IntegerField()),
        "withheld": WithheldReply(many=True),
        "not_included": serializers.ListField(child=serializers.CharField()),
    },
)
_OUTCOMES = {200: ErasureReply, 202: ErasureReply}


class Erasing(Endpoint):
    def checked(self, subject: str) -> str:
        """An option that does not exist, such as `dry_run`, must not be passed over."""
        self.query(Input)
        SubjectPath(data={"subject": subject}).is_valid(raise_exception=True)
        return subject

    def erase(self, subject: str) -> Response:
        id_ = subjects.begin(self.caller, self.checked(subject))
        waiting.wait_for(subjects.pending([id_]), self.wait_seconds())
        erasure = subjects.get(self.caller, id_)
        status = HTTPStatus.OK if erasure.finished_at else HTTPStatus.ACCEPTED
        location = reverse("api:erasure", args=[id_])
        return Response(ErasureReply(erasure).data, status, headers={"Location": location})


class OneSubject(Erasing):
    requires = {"GET": Permission.ADMINISTER, "DELETE": Permission.ADMINISTER}

    @extend_schema(responses=HoldingsReply)
    def get(self, request: Request, subject: str) -> Response:
        """Count what an erasure would remove."""
        return Response({"subject": subject, "counts": subjects.preview(self.caller, self.checked(subject))})

    @extend_schema(parameters=[PREFER], responses=_OUTCOMES)
    def delete(self, request: Request, subject: str) -> Response:
        """Erase the subject for good. The answer is 200, or 202 while the erasure goes on."""
        self.body(Input)
        return self.erase(subject)


class Erasures(Erasing):
    requires = {"POST": Permission.ADMINISTER}

    @extend_schema(request=ErasureRequest, parameters=[PREFER], responses=_OUTCOMES)
    def post(self, request: Request) -> Response:
        """Erase a subject whose id cannot stand in a path, or should stay out of a proxy's log."""
        return self.erase(self.body(ErasureRequest)["subject"])


class OneErasure(Endpoint):
    requires = {"GET": Permission.ADMINISTER}

    @extend_schema(responses=ErasureReply)
    def get(self, request: Request, id: UUID) -> Response:
        """Say how far an erasure is. It never names the subject."""
        return Response(ErasureReply(subjects.get(self.caller, id)).data)


class Export(Erasing):
    requires = {"GET": Permission.ADMINISTER}

    @extend_schema(operation_id="subject_export", responses=_DOCUMENT)
    def get(self, request: Request, subject: str) -> FileResponse:
        """Everything about the subject. A text whose class is closed to the key is listed in `withheld`."""
        document = export.export(self.caller, self.checked(subject))
        return FileResponse(document, as_attachment=True, filename=export.FILE_NAME)
