"""Routes that export memories, a subject's rules, and the entity graph."""

import io
from typing import Any

from django.http import FileResponse, HttpRequest, HttpResponse
from django.views.decorators.http import require_safe
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request

from guard.api.audit import JSON_LINES
from guard.api.endpoint import Endpoint
from guard.api.fields import Input, Text, Word
from guard.audit import signing
from guard.exchange import exporting, graph_files, rules_files
from guard.exchange.formats import archive_schema, managed_section
from guard.exchange.rules_files import Target
from guard.workspaces.access import Permission

ZIP_TYPE = "application/zip"
_MARKDOWN = {(200, rules_files.MEDIA_TYPE): OpenApiTypes.STR}


class SubjectsQuery(Input):
    subject = serializers.ListField(
        child=Text(),
        default=list,
        help_text="May be repeated. The default is every subject that the key covers.",
    )


class RulesFileQuery(Input):
    subject = Text()
    target = Word(Target, default=Target.CLAUDE.value, help_text="`cursor` adds front matter to a new file.")


class RulesFileRequest(RulesFileQuery):
    text = Text(managed_section.MAX_BYTES, optional=True, help_text="The file as it is now.")


class OfSubjects(Endpoint):
    requires = {"GET": Permission.ADMINISTER}

    def subjects(self) -> list[str]:
        """A misspelt filter must not export everyone."""
        query = SubjectsQuery(data=dict(self.request.query_params.lists()))
        query.is_valid(raise_exception=True)
        return list(query.validated_data["subject"])


class Memories(OfSubjects):
    @extend_schema(operation_id="memories_export", parameters=[SubjectsQuery], responses=JSON_LINES)
    def get(self, request: Request) -> FileResponse:
        """All versions of memories, with lineage and conflicts. `/api/schema/export/` describes a line."""
        made = exporting.export(self.caller, self.subjects())
        return FileResponse(
            made.file,
            as_attachment=True,
            filename=exporting.FILE_NAME,
            content_type=f"{signing.MEDIA_TYPE}; charset=utf-8",
            headers={"MemGuard-Withheld": str(made.withheld)},
        )


class Graph(OfSubjects):
    @extend_schema(
        operation_id="graph_export",
        parameters=[SubjectsQuery],
        responses={(200, ZIP_TYPE): OpenApiTypes.BINARY},
    )
    def get(self, request: Request) -> FileResponse:
        """The entity graph as nodes.csv and relationships.csv, for `neo4j-admin database import`."""
        packed = graph_files.export(self.caller, self.subjects()).zipped()
        return FileResponse(packed, as_attachment=True, filename=graph_files.FILE_NAME, content_type=ZIP_TYPE)


class Rules(Endpoint):
    requires = {"GET": Permission.READ, "POST": Permission.READ}

    @extend_schema(operation_id="rules_file_export", parameters=[RulesFileQuery], responses=_MARKDOWN)
    def get(self, request: Request) -> FileResponse:
        """A new CLAUDE.md, AGENTS.md or Cursor rules file, with tier 2 as a managed section."""
        return self._file(self.query(RulesFileQuery))

    @extend_schema(operation_id="rules_file_update", request=RulesFileRequest, responses=_MARKDOWN)
    def post(self, request: Request) -> FileResponse:
        """The file in `text`, with its managed section added or renewed. The file is not stored."""
        return self._file(self.body(RulesFileRequest))

    def _file(self, asked: dict[str, Any]) -> FileResponse:
        target = Target(asked["target"])
        made = rules_files.export(
            self.caller, asked["subject"], target, asked.get("text", "").encode(), "utf-8"
        )
        return FileResponse(
            io.BytesIO(made.data),
            as_attachment=True,
            filename=target.file_name,
            content_type=f"{rules_files.MEDIA_TYPE}; charset=utf-8",
        )


@require_safe
def schema(request: HttpRequest) -> HttpResponse:
    return HttpResponse(archive_schema.TEXT, content_type=archive_schema.MEDIA_TYPE)
