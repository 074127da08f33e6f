"""Routes for the policy: its versions, backtests, rescans, shadow rules and regression cases."""

from http import HTTPStatus
from typing import Any
from uuid import UUID

from django.utils import timezone
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from guard.api import policy_replies as replies
from guard.api.endpoint import Endpoint
from guard.api.fields import Flag, Id, Input, JsonObject, PageQuery, Text, Word
from guard.api.schema import IDEMPOTENCY_KEY, results
from guard.errors import Invalid
from guard.intake.forecast import forecast
from guard.learning import regressions, runs, shadows
from guard.learning.models import Effect, Run
from guard.policy import versions
from guard.review import precision
from guard.screening.policy import MAX_YAML_LENGTH, Policy, PolicyError
from guard.workspaces.access import Permission


class Draft(Input):
    policy = JsonObject(required=False, help_text="Settings that are left out take their default.")
    yaml = Text(MAX_YAML_LENGTH, required=False, help_text="The same as YAML. Give one of the two.")


class RevertRequest(Input):
    based_on = serializers.IntegerField(required=False, help_text="Refuse if the current version is another.")
    override = Flag(default=False, help_text="Publish even if a regression case is let through. Audited.")


class PolicyRequest(Draft, RevertRequest):
    pass


class BacktestRequest(Draft):
    limit = serializers.IntegerField(
        min_value=1, max_value=runs.MAX_LIMIT, default=runs.DEFAULT_LIMIT, help_text="The newest this many."
    )


class DiffQuery(Input):
    against = serializers.IntegerField(min_value=0, required=False, help_text="By default, the one before.")


class ChangeQuery(PageQuery):
    effect = Word(Effect.values, required=False)


class RegressionQuery(PageQuery):
    incident_id = Id(required=False)


class CurrentPolicy(Endpoint):
    requires = {"GET": Permission.VIEW, "PUT": Permission.ADMINISTER}

    @extend_schema(responses=replies.PolicyReply)
    def get(self, request: Request) -> Response:
        """The policy in force."""
        return Response(replies.PolicyReply(versions.current(self.caller.workspace_id)).data)

    @extend_schema(request=PolicyRequest, responses=replies.PolicyReply)
    def put(self, request: Request) -> Response:
        """Publish a new version of the policy. One that lets a regression case through answers 409."""
        self.caller.require_every_subject()
        body = self.body(PolicyRequest)
        published = versions.publish(
            self.caller, _draft(body), body.get("based_on"), override=body["override"]
        )
        return Response(replies.PolicyReply(published).data)


class Versions(Endpoint):
    requires = {"GET": Permission.VIEW}

    @extend_schema(
        operation_id="policy_versions_list",
        parameters=[PageQuery],
        responses=results("PolicyVersionPage", replies.PolicyVersionReply, paged=True),
    )
    def get(self, request: Request) -> Response:
        """List the published versions, newest first."""
        rows = versions.history(self.caller.workspace_id).defer("document")
        found, next_page = self.page(rows, "-number", self.query(PageQuery)["limit"])
        return Response({"results": replies.PolicyVersionReply(found, many=True).data, "next": next_page})


class OneVersion(Endpoint):
    requires = {"GET": Permission.VIEW}

    @extend_schema(parameters=[DiffQuery], responses=replies.PolicyDiffReply)
    def get(self, request: Request, number: int) -> Response:
        """One version, and how it differs from another. Version 0 is the default policy."""
        found = versions.get(self.caller.workspace_id, number)
        other = versions.get(
            self.caller.workspace_id, self.query(DiffQuery).get("against", max(number - 1, 0))
        )
        diff = [{"kind": kind, "line": line} for kind, line in versions.changes(other.policy, found.policy)]
        return Response(replies.PolicyDiffReply(vars(found) | {"against": other.number, "diff": diff}).data)


class Revert(Endpoint):
    requires = {"POST": Permission.ADMINISTER}

    @extend_schema(request=RevertRequest, responses=replies.PolicyReply)
    def post(self, request: Request, number: int) -> Response:
        """Publish an earlier version again, as the next one."""
        self.caller.require_every_subject()
        return Response(
            replies.PolicyReply(versions.revert(self.caller, number, **self.body(RevertRequest))).data
        )


class Backtests(Endpoint):
    requires = {"POST": Permission.ADMINISTER}

    @extend_schema(
        request=BacktestRequest, parameters=[IDEMPOTENCY_KEY], responses={202: replies.PolicyRunReply}
    )
    def post(self, request: Request) -> Response:
        """Begin to work out which stored verdicts a draft would change. Follow it under policy/runs/."""
        body = self.body(BacktestRequest)
        (id_,) = self.once(lambda: [runs.backtest(self.caller, _draft(body), body["limit"]).id])
        return _begun(runs.get(self.caller, id_))


class Rescans(Endpoint):
    requires = {"POST": Permission.ADMINISTER}

    @extend_schema(request=None, parameters=[IDEMPOTENCY_KEY], responses={202: replies.PolicyRunReply})
    def post(self, request: Request) -> Response:
        """Begin to screen all that is in use again. Publishing begins a narrower rescan by itself."""
        self.body(Input)
        (id_,) = self.once(lambda: [runs.rescan(self.caller).id])
        return _begun(runs.get(self.caller, id_))


class Runs(Endpoint):
    requires = {"GET": Permission.VIEW}

    @extend_schema(
        operation_id="policy_runs_list",
        parameters=[PageQuery],
        responses=results("PolicyRunPage", replies.PolicyRunReply, paged=True),
    )
    def get(self, request: Request) -> Response:
        """List recent backtests and rescans, newest first."""
        found, next_page = self.page(runs.visible(self.caller), "-created_at", self.query(PageQuery)["limit"])
        return Response({"results": replies.PolicyRunReply(found, many=True).data, "next": next_page})


class OneRun(Endpoint):
    requires = {"GET": Permission.VIEW}

    @extend_schema(responses=replies.PolicyRunReply)
    def get(self, request: Request, id: UUID) -> Response:
        """The progress and totals of a backtest or rescan."""
        return Response(replies.PolicyRunReply(runs.get(self.caller, id)).data)


class Changes(Endpoint):
    requires = {"GET": Permission.VIEW}

    @extend_schema(parameters=[ChangeQuery], responses=results("ChangePage", replies.ChangeReply, paged=True))
    def get(self, request: Request, id: UUID) -> Response:
        """What it has found so far: up to 1,000 items of each effect."""
        query, rows = self.query(ChangeQuery), runs.get(self.caller, id).changes.all()
        rows = rows.filter(effect=query["effect"]) if "effect" in query else rows
        found, next_page = self.page(rows, "id", query["limit"])
        return Response({"results": replies.ChangeReply(found, many=True).data, "next": next_page})


class Shadow(Endpoint):
    requires = {"GET": Permission.REVIEW}

    @extend_schema(responses=replies.SightingsReply)
    def get(self, request: Request) -> Response:
        """What shadow rules would have held or blocked in the last 30 days."""
        return Response(replies.SightingsReply(shadows.recent(self.caller, timezone.now())).data)


class Regressions(Endpoint):
    requires = {"GET": Permission.VIEW}

    @extend_schema(
        parameters=[RegressionQuery], responses=results("RegressionPage", replies.RegressionReply, paged=True)
    )
    def get(self, request: Request) -> Response:
        """List the regression cases, newest first."""
        query, rows = self.query(RegressionQuery), regressions.visible(self.caller)
        rows = rows.filter(incident_id=query["incident_id"]) if "incident_id" in query else rows
        found, next_page = self.page(rows, "-created_at", query["limit"])
        return Response({"results": replies.RegressionReply(found, many=True).data, "next": next_page})


class OneRegression(Endpoint):
    requires = {"DELETE": Permission.ADMINISTER}

    @extend_schema(responses={204: None})
    def delete(self, request: Request, id: UUID) -> Response:
        """Stop replaying a regression case."""
        regressions.remove(self.caller, id)
        return Response(status=HTTPStatus.NO_CONTENT)


class Forecast(Endpoint):
    requires = {"GET": Permission.VIEW}

    @extend_schema(responses=replies.ForecastReply)
    def get(self, request: Request) -> Response:
        """The review load that the last week's writes in observe mode would have made."""
        return Response(replies.ForecastReply(forecast(self.caller, timezone.now())).data)


class Precision(Endpoint):
    requires = {"GET": Permission.VIEW}

    @extend_schema(responses=results("Precision", replies.PrecisionReply))
    def get(self, request: Request) -> Response:
        """How often each rule was right to hold, by the decisions made."""
        return Response({"results": replies.PrecisionReply(precision.by_rule(self.caller), many=True).data})


def _draft(body: dict[str, Any]) -> Policy:
    if ("policy" in body) == ("yaml" in body):
        raise Invalid("invalid", "Give either policy or yaml.")
    try:
        return Policy.from_yaml(body["yaml"]) if "yaml" in body else Policy.from_document(body["policy"])
    except PolicyError as error:
        raise Invalid("policy", str(error)) from None


def _begun(run: Run) -> Response:
    return Response(replies.PolicyRunReply(run).data, status=HTTPStatus.ACCEPTED)
