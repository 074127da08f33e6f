"""Routes for reports and audit packs."""

from http import HTTPStatus
from typing import Any
from uuid import UUID

from django.http import HttpResponseBase, StreamingHttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from guard.api.audit import JSON_LINES, send
from guard.api.endpoint import Endpoint
from guard.api.fields import Input, PageQuery, Text, Word
from guard.api.report_replies import PeriodReportReply
from guard.api.schema import IDEMPOTENCY_KEY, results
from guard.reports import building, exports, packs, periods, sheet
from guard.workspaces.access import Permission


class ReportQuery(Input):
    since = serializers.DateField(required=False, help_text="The first day. Left out, the period is 30 days.")
    until = serializers.DateField(required=False, help_text="The last day. Left out, it is today.")
    time_zone = Text(64, default="UTC", help_text="An IANA name.")
    format = Word(["json", "csv"], default="json")


class PackRequest(Input):
    since = serializers.DateField(help_text="The first day.")
    until = serializers.DateField(help_text="The last day.")
    time_zone = Text(64, default="UTC", help_text="An IANA name.")


class PackReply(serializers.Serializer[Any]):
    id = serializers.UUIDField()
    since = serializers.DateField()
    until = serializers.DateField()
    time_zone = serializers.CharField()
    complete = serializers.BooleanField(help_text="The period had ended when it was frozen.")
    events = serializers.IntegerField()
    chain_ok = serializers.BooleanField()
    frozen_at = serializers.DateTimeField()
    frozen_by = serializers.CharField()
    key_id = serializers.CharField()
    sha256 = serializers.CharField(help_text="Of the whole file.")


class PeriodReport(Endpoint):
    requires = {"GET": Permission.AUDIT}

    @extend_schema(
        parameters=[ReportQuery],
        responses={
            (200, "application/json"): PeriodReportReply,
            (200, exports.CSV_TYPE): OpenApiTypes.BINARY,
        },
    )
    def get(self, request: Request) -> HttpResponseBase:
        """The report for a period. For its events as JSON Lines, use audit/export/."""
        query = self.query(ReportQuery)
        format_ = query.pop("format")
        report = building.build(self.caller, periods.of(**query))
        return send(sheet.of(report)) if format_ == "csv" else Response(PeriodReportReply(report).data)


class Packs(Endpoint):
    requires = {"GET": Permission.AUDIT, "POST": Permission.AUDIT}

    @extend_schema(
        operation_id="audit_packs_list",
        parameters=[PageQuery],
        responses=results("PackPage", PackReply, paged=True),
    )
    def get(self, request: Request) -> Response:
        """List audit packs, newest first."""
        found, next_page = self.page(packs.visible(self.caller), "-frozen_at", self.query(PageQuery)["limit"])
        return Response({"results": PackReply(found, many=True).data, "next": next_page})

    @extend_schema(request=PackRequest, parameters=[IDEMPOTENCY_KEY], responses={201: PackReply})
    def post(self, request: Request) -> Response:
        """Freeze and sign a pack for a period. It can never be changed or removed."""
        period = periods.of(**self.body(PackRequest))
        [id_] = self.once(lambda: [packs.freeze(self.caller, period).id])
        return Response(PackReply(packs.visible(self.caller).get(id=id_)).data, status=HTTPStatus.CREATED)


class OnePack(Endpoint):
    requires = {"GET": Permission.AUDIT}

    @extend_schema(responses=JSON_LINES)
    def get(self, request: Request, id: UUID) -> StreamingHttpResponse:
        """Download a pack, for `memguard audit verify-pack`."""
        return send(packs.pack_file(self.caller, id))
