"""Routes that import a file of memories."""

import hashlib
from functools import cached_property
from http import HTTPStatus
from typing import Any
from uuid import UUID

from django.urls import reverse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from guard.api.endpoint import Endpoint
from guard.api.fields import Input, PageQuery, Text, Word
from guard.api.parsing import UnsupportedMediaType, read_bytes
from guard.api.schema import IDEMPOTENCY_KEY, PREFER, results
from guard.exchange import imports, outcomes, planning
from guard.exchange.formats.rows import DateOrder, Format, Options
from guard.exchange.models import Import
from guard.intake import waiting
from guard.screening.vocabulary import SourceClass
from guard.workspaces.access import Permission


class UploadQuery(Input):
    name = Text(optional=True, help_text="The file's name. Its extension tells the format.")
    subject = Text(optional=True, help_text="For rows that name none.")
    source_class = Word(SourceClass, default=SourceClass.UNKNOWN.value)
    source = Text(optional=True, help_text="The label of its memories.")  # type: ignore[assignment]
    format = Word(Format, default="")
    encoding = Text(optional=True)
    date_order = Word(DateOrder, default="")
    content_column = Text(optional=True)
    subject_column = Text(optional=True)
    restore = serializers.BooleanField(default=False, help_text="Keep our own export's trust and status.")
    confirm = serializers.BooleanField(default=False, help_text="Import it at once, with no preview.")


class RowsQuery(PageQuery):
    verdict = Word([*outcomes.VERDICTS, outcomes.ALREADY], default="")


class ImportReply(serializers.Serializer[Any]):
    id = serializers.UUIDField()
    status = Word(Import.Status.values)
    name = serializers.CharField()
    source = serializers.CharField(help_text="An incident can roll back by this.")  # type: ignore[assignment]
    source_class = Word(SourceClass, allow_null=True)
    format = Word(Format)
    encoding = serializers.CharField()
    rows = serializers.IntegerField()
    subjects = serializers.IntegerField()
    notes = serializers.ListField(child=serializers.CharField(), help_text="What was skipped or assumed.")
    predicted = serializers.DictField(child=serializers.IntegerField(), help_text="For a sample of the rows.")
    done = serializers.IntegerField(help_text="How many rows are through.")
    counts = serializers.DictField(child=serializers.IntegerField())
    restore = serializers.DictField(allow_null=True, help_text="What a restore would do, or did.")
    failure = serializers.CharField()
    created_at = serializers.DateTimeField()
    expires_at = serializers.DateTimeField(allow_null=True)
    finished_at = serializers.DateTimeField(allow_null=True)


class ImportRowReply(serializers.Serializer[Any]):
    line = serializers.IntegerField()
    subject = serializers.CharField()
    already_imported = serializers.BooleanField()
    memory_id = serializers.UUIDField(allow_null=True)
    verdict = Word(outcomes.VERDICTS, allow_null=True, help_text="Predicted, until the import is confirmed.")
    reasons = serializers.ListField(child=serializers.CharField())


def _replies(jobs: list[Import]) -> Any:
    counted = outcomes.tallies(jobs)
    reports = [
        outcomes.report(job, counted[job.id])
        | {"created_at": job.created_at, "expires_at": imports.expiry_of(job), "finished_at": job.finished_at}
        for job in jobs
    ]
    return ImportReply(reports, many=True).data


class Importing(Endpoint):
    def outcome(self, import_id: UUID, ended: HTTPStatus = HTTPStatus.OK) -> Response:
        waiting.wait_for(imports.running([import_id]), self.wait_seconds())
        job = imports.get(self.caller, import_id)
        status = HTTPStatus.ACCEPTED if job.status == Import.Status.RUNNING else ended
        return Response(
            _replies([job])[0], status, headers={"Location": reverse("api:import", args=[import_id])}
        )


class Imports(Importing):
    requires = {"GET": Permission.ADMINISTER, "POST": Permission.ADMINISTER}

    @cached_property
    def file(self) -> bytes:
        if self.request.content_type.lower().startswith("multipart/"):
            raise UnsupportedMediaType(
                "media_type", "Send the file itself as the body: curl --data-binary @FILE."
            )
        return read_bytes(self.request._request)

    @cached_property
    def json(self) -> dict[str, Any]:
        """What an Idempotency-Key stands for."""
        return self.request.query_params.dict() | {"file": hashlib.sha256(self.file).hexdigest()}

    @extend_schema(
        operation_id="imports_list",
        parameters=[PageQuery],
        responses=results("Imports", ImportReply, paged=True),
    )
    def get(self, request: Request) -> Response:
        """List imports and open previews, newest first."""
        jobs, following = self.page(imports.listed(self.caller), "-sequence", self.query(PageQuery)["limit"])
        return Response({"results": _replies(jobs), "next": following})

    @extend_schema(
        request={"application/octet-stream": OpenApiTypes.BINARY},
        parameters=[UploadQuery, IDEMPOTENCY_KEY, PREFER],
        responses={201: ImportReply, 202: ImportReply},
    )
    def post(self, request: Request) -> Response:
        """Preview the file that is the body. A file that cannot be read is refused with its `problems`."""
        query = self.query(UploadQuery)
        confirmed = query.pop("confirm")
        upload = planning.Upload(
            self.file,
            query.pop("name"),
            source_class=SourceClass(query.pop("source_class")),
            source=query.pop("source"),
            restore=query.pop("restore"),
            options=Options(**query),
        )
        plan = planning.plan(self.caller, upload, planning.UPLOAD)
        (import_id,) = self.once(lambda: [imports.store(self.caller, plan)])
        if confirmed:
            imports.confirm(self.caller, import_id)
        return self.outcome(import_id, HTTPStatus.CREATED)


class OneImport(Importing):
    requires = {"GET": Permission.ADMINISTER, "DELETE": Permission.ADMINISTER}

    @extend_schema(responses=ImportReply)
    def get(self, request: Request, id: UUID) -> Response:
        """Give an import's preview, progress or outcome."""
        return Response(_replies([imports.get(self.caller, id)])[0])

    @extend_schema(responses={200: ImportReply})
    def delete(self, request: Request, id: UUID) -> Response:
        """Discard a preview, or stop an import. Rows that are through stay."""
        imports.cancel(self.caller, id)
        return self.outcome(id)


class Confirm(Importing):
    requires = {"POST": Permission.ADMINISTER}

    @extend_schema(request=None, parameters=[PREFER], responses={200: ImportReply, 202: ImportReply})
    def post(self, request: Request, id: UUID) -> Response:
        """Import what was previewed. The answer is 202 while it goes on. Confirming again changes nothing."""
        self.body(Input)
        imports.confirm(self.caller, id)
        return self.outcome(id)


class Rows(Endpoint):
    requires = {"GET": Permission.ADMINISTER}

    @extend_schema(parameters=[RowsQuery], responses=results("ImportRows", ImportRowReply, paged=True))
    def get(self, request: Request, id: UUID) -> Response:
        """List what became of each row, in the file's order."""
        job, query = imports.get(self.caller, id), self.query(RowsQuery)
        rows, following = self.page(outcomes.rows_of(job, query["verdict"]), "id", query["limit"])
        replies = ImportRowReply([outcomes.of_row(job, row) for row in rows], many=True)
        return Response({"results": replies.data, "next": following})
