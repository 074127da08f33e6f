"""Routes for alerts, and for reporting odd behaviour."""

from http import HTTPStatus
from typing import Any
from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from guard.alerts import briefs, monitoring, records, reporting
from guard.alerts.models import Alert, AlertStatus, Kind
from guard.api.endpoint import Endpoint
from guard.api.fields import Id, Input, PageQuery, Text, Word
from guard.api.schema import IDEMPOTENCY_KEY, results
from guard.workspaces.access import Caller, Permission


class AlertQuery(PageQuery):
    status = Word(records.STATUSES, default=records.UNRESOLVED)
    kind = Word(Kind, required=False)


class AlertTarget(serializers.Serializer[Any]):
    type = Word(["memory", "skill", "key", "source", "conversation", "tool"])
    value = serializers.CharField(help_text="An id, or a caller's label.")
    name = serializers.CharField()


class AlertReply(serializers.Serializer[Any]):
    id = serializers.UUIDField(source="alert.id")
    kind = Word(Kind, source="alert.kind")
    status = Word(AlertStatus, source="alert.status")
    title = serializers.CharField(source="alert.title")
    summary = serializers.CharField()
    count = serializers.IntegerField(source="alert.count")
    facts = serializers.DictField(source="alert.facts", child=serializers.IntegerField())
    targets = AlertTarget(many=True)
    seed = AlertTarget(allow_null=True, help_text="The target from which to open an incident.")
    first_seen_at = serializers.DateTimeField(source="alert.first_seen_at")
    last_seen_at = serializers.DateTimeField(source="alert.last_seen_at")
    acknowledged_at = serializers.DateTimeField(source="alert.acknowledged_at", allow_null=True)
    acknowledged_by = serializers.CharField(source="alert.acknowledged_by_name")
    resolved_at = serializers.DateTimeField(source="alert.resolved_at", allow_null=True)
    resolved_by = serializers.CharField(source="alert.resolved_by_name")
    cleared = serializers.BooleanField(source="alert.cleared", help_text="It resolved by itself.")


class OddBehaviourRequest(Input):
    text = Text(reporting.MAX_TEXT_LENGTH, help_text="What was odd. Secrets are removed.")
    subject = Text(optional=True, help_text="Whose report it is. It is erased with that subject.")
    conversation = Text(optional=True)
    source = Text(2048, optional=True, help_text="The label of a suspected source.")  # type: ignore[assignment]
    memory_id = Id(required=False)
    skill_id = Id(required=False, help_text="The id of a version.")


class OddBehaviourReceipt(serializers.Serializer[Any]):
    id = serializers.UUIDField()
    alert_id = serializers.UUIDField()


class OddBehaviourReply(serializers.Serializer[Any]):
    id = serializers.UUIDField(source="report.id")
    text = serializers.CharField(help_text="Untrusted.")
    withheld = serializers.BooleanField(help_text="Its data class is closed to this key.")
    subject = serializers.CharField(source="report.subject")
    conversation = serializers.CharField()
    source = serializers.CharField()  # type: ignore[assignment]
    reporter = serializers.CharField(source="report.reporter_name")
    created_at = serializers.DateTimeField(source="report.created_at")


def _rows(caller: Caller, alerts: list[Alert]) -> Any:
    return AlertReply(briefs.of(caller, alerts), many=True).data


class Alerts(Endpoint):
    requires = {"GET": Permission.VIEW}

    @extend_schema(
        operation_id="alerts_list",
        parameters=[AlertQuery],
        responses=results("AlertPage", AlertReply, paged=True),
    )
    def get(self, request: Request) -> Response:
        """List alerts, newest first."""
        query = self.query(AlertQuery)
        rows = records.matching(self.caller, query["status"], query.get("kind", ""))
        found, next_page = self.page(rows, "-created_at", query["limit"])
        return Response({"results": _rows(self.caller, found), "next": next_page})


class OneAlert(Endpoint):
    requires = {"GET": Permission.VIEW}

    @extend_schema(responses=AlertReply)
    def get(self, request: Request, id: UUID) -> Response:
        """Fetch an alert."""
        return Response(_rows(self.caller, [records.get(self.caller, id)])[0])


class Acknowledge(Endpoint):
    requires = {"POST": Permission.REVIEW}

    @extend_schema(request=None, responses=AlertReply)
    def post(self, request: Request, id: UUID) -> Response:
        """Say that somebody is on it. It goes on counting."""
        return Response(_rows(self.caller, [records.acknowledge(self.caller, id)])[0])


class Resolve(Endpoint):
    requires = {"POST": Permission.REVIEW}

    @extend_schema(request=None, responses=AlertReply)
    def post(self, request: Request, id: UUID) -> Response:
        """Close an alert. If the trouble returns, a new one opens."""
        return Response(_rows(self.caller, [records.resolve(self.caller, id)])[0])


class CheckNow(Endpoint):
    requires = {"POST": Permission.ADMINISTER}

    @extend_schema(request=None, responses=results("AlertList", AlertReply))
    def post(self, request: Request) -> Response:
        """Run the monitors now, and list the unresolved alerts."""
        return Response({"results": _rows(self.caller, monitoring.check_now(self.caller))})


class ReportOddBehaviour(Endpoint):
    requires = {"POST": Permission.READ}

    @extend_schema(
        request=OddBehaviourRequest, responses={201: OddBehaviourReceipt}, parameters=[IDEMPOTENCY_KEY]
    )
    def post(self, request: Request) -> Response:
        """Report odd behaviour, for a user or an outside system. It raises an alert at once."""
        complaint = reporting.Complaint(**self.body(OddBehaviourRequest))

        def file() -> list[UUID]:
            report = reporting.file(self.caller, complaint)
            return [report.id, report.alert_id]

        id_, alert_id = self.once(file)
        return Response({"id": id_, "alert_id": alert_id}, HTTPStatus.CREATED)


class AlertReports(Endpoint):
    requires = {"GET": Permission.REVIEW}

    @extend_schema(
        parameters=[PageQuery], responses=results("OddBehaviourPage", OddBehaviourReply, paged=True)
    )
    def get(self, request: Request, id: UUID) -> Response:
        """List the reports that an alert gathers, newest first."""
        reports = records.get(self.caller, id).reports.all()
        found, next_page = self.page(reports, "-created_at", self.query(PageQuery)["limit"])
        rows = OddBehaviourReply(reporting.read(self.caller, found), many=True).data
        return Response({"results": rows, "next": next_page})
