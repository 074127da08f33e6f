"""Routes for incidents: one for each step, and each step's reverse."""

from collections.abc import Callable
from dataclasses import asdict, fields
from http import HTTPStatus
from typing import Any
from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from guard.api import incident_replies
from guard.api.endpoint import Endpoint
from guard.api.fields import Flag, Id, Input, JsonObject, Moment, PageQuery, Text, Word, list_of
from guard.api.incident_replies import (
    IncidentReply,
    IncidentSummary,
    ItemReply,
    PostMortemReply,
    RollbackPreview,
)
from guard.api.schema import IDEMPOTENCY_KEY, results
from guard.incidents import describing, handling, postmortem, records
from guard.incidents.handling import MAX_NOTES_LENGTH, MAX_SEEDS, MAX_TITLE_LENGTH
from guard.incidents.models import Incident, Kind, Role
from guard.incidents.seeds import Seeds
from guard.workspaces.access import Caller, Permission

MAX_CHOICES = 10_000
MAX_FREEZES = 20


class IncidentRequest(Input):
    title = Text(MAX_TITLE_LENGTH)
    memory_ids = list_of(Id(), MAX_SEEDS, default=list)
    skill_ids = list_of(Id(), MAX_SEEDS, default=list)
    source = Text(2048, optional=True, help_text="A source label, or a tool's name.")  # type: ignore[assignment]
    key_id = Id(default=None)
    conversation = Text(optional=True)
    value = Text(2048, optional=True, help_text="An address, account, URL or phrase.")
    subject = Text(optional=True, help_text="Narrows the other filters.")
    since = Moment(default=None)
    until = Moment(default=None)
    alert_id = Id(default=None)


class ChoiceRequest(Input):
    keep = list_of(Id(), MAX_CHOICES, default=list, help_text="Items that should stay.")
    include = list_of(Id(), MAX_CHOICES, default=list, help_text="Items that should go, though not certain.")


class IsolationRequest(Input):
    freeze_sources = list_of(Text(2048), MAX_FREEZES, default=list)
    freeze_keys = list_of(Id(), MAX_FREEZES, default=list)


class ItemQuery(PageQuery):
    kind = Word(Kind.values, required=False)
    role = Word(Role.values, required=False)
    parent_id = Id(required=False)


class LessonRequest(Input):
    rule = JsonObject(help_text="A custom rule, as in the policy.")
    dry_run = Flag(default=False)


class LessonReply(serializers.Serializer[Any]):
    caught = serializers.ListField(child=serializers.UUIDField())
    missed = serializers.ListField(child=serializers.UUIDField())
    others = serializers.IntegerField(help_text="Other stored items that it would hit.")
    policy_version = serializers.IntegerField(required=False)
    rule_name = serializers.CharField(required=False)
    cases = serializers.IntegerField(required=False, help_text="The regression cases that were kept.")


class ClosingRequest(Input):
    notes = Text(MAX_NOTES_LENGTH, optional=True)


class Viewing(Endpoint):
    requires = {"GET": Permission.REVIEW}

    def reply(self, incident: Incident, status: HTTPStatus = HTTPStatus.OK) -> Response:
        return Response(incident_replies.whole(incident), status)


class Acting(Viewing):
    requires = {"POST": Permission.ADMINISTER}


class Incidents(Viewing):
    requires = {"GET": Permission.REVIEW, "POST": Permission.ADMINISTER}

    @extend_schema(
        operation_id="incidents_list",
        parameters=[PageQuery],
        responses=results("Incidents", IncidentSummary, paged=True),
    )
    def get(self, request: Request) -> Response:
        """Incidents, newest first."""
        found, following = self.page(
            records.visible(self.caller), "-created_at", self.query(PageQuery)["limit"]
        )
        shown = IncidentSummary(incident_replies.summaries(found), many=True)
        return Response({"results": shown.data, "next": following})

    @extend_schema(request=IncidentRequest, responses={201: IncidentReply}, parameters=[IDEMPOTENCY_KEY])
    def post(self, request: Request) -> Response:
        """Open an incident and trace it. Nothing is changed yet. The filters must all match."""
        body = self.body(IncidentRequest)
        asked = Seeds(**{field.name: body[field.name] for field in fields(Seeds)})
        (id_,) = self.once(
            lambda: [handling.open_incident(self.caller, body["title"], asked, body["alert_id"])]
        )
        return self.reply(handling.trace(self.caller, id_), HTTPStatus.CREATED)


class OneIncident(Viewing):
    @extend_schema(responses=IncidentReply)
    def get(self, request: Request, id: UUID) -> Response:
        """An incident, as it was last traced."""
        return self.reply(records.get(self.caller, id))


class Items(Viewing):
    @extend_schema(parameters=[ItemQuery], responses=results("IncidentItems", ItemReply, paged=True))
    def get(self, request: Request, id: UUID) -> Response:
        """The lineage, in the order of time. `parent_id` makes a tree of it."""
        incident, asked = records.get(self.caller, id), self.query(ItemQuery)
        rows = incident.items.filter(
            **{name: asked[name] for name in ("kind", "role", "parent_id") if name in asked}
        )
        found, following = self.page(rows, "at", asked["limit"])
        shown = [incident_replies.item(one) for one in describing.describe(self.caller, found)]
        return Response({"results": ItemReply(shown, many=True).data, "next": following})


class Choose(Acting):
    @extend_schema(request=ChoiceRequest, responses=IncidentReply)
    def post(self, request: Request, id: UUID) -> Response:
        """Tick and untick items. It takes effect at once if the incident is isolated or rolled back."""
        return self.reply(handling.choose(self.caller, id, **self.body(ChoiceRequest)))


class Suspend(Acting):
    @extend_schema(request=IsolationRequest, responses=IncidentReply)
    def post(self, request: Request, id: UUID) -> Response:
        """Suspend what is ticked, and freeze sources and keys with all that they have written."""
        body = self.body(IsolationRequest)
        return self.reply(handling.isolate(self.caller, id, body["freeze_sources"], body["freeze_keys"]))


class RollBack(Viewing):
    requires = {"GET": Permission.REVIEW, "POST": Permission.ADMINISTER}

    @extend_schema(responses=RollbackPreview)
    def get(self, request: Request, id: UUID) -> Response:
        """What a rollback would revoke, and what would come back."""
        return Response(incident_replies.preview(records.get(self.caller, id)))

    @extend_schema(request=ChoiceRequest, responses=IncidentReply)
    def post(self, request: Request, id: UUID) -> Response:
        """Revoke what is ticked, and bring back what it displaced. Repeating it is safe."""
        if any((choice := self.body(ChoiceRequest)).values()):
            handling.choose(self.caller, id, **choice)
        return self.reply(handling.roll_back(self.caller, id))


def _step(act: Callable[[Caller, UUID], Incident], summary: str) -> type[Acting]:
    class Step(Acting):
        @extend_schema(request=None, responses=IncidentReply, summary=summary)
        def post(self, request: Request, id: UUID) -> Response:
            self.body(Input)
            return self.reply(act(self.caller, id))

    return Step


Trace = _step(handling.trace, "Trace again. If it is isolated or rolled back, what is found is taken too.")
Release = _step(handling.release, "Lift the suspension and the freezes.")
Undo = _step(handling.undo, "Undo the rollback.")
Reopen = _step(handling.reopen, "Reopen a closed incident.")


class Close(Acting):
    @extend_schema(request=ClosingRequest, responses=IncidentReply)
    def post(self, request: Request, id: UUID) -> Response:
        """Close it. Summaries that were revoked are made anew from what is left."""
        return self.reply(handling.close(self.caller, id, self.body(ClosingRequest)["notes"]))


class PostMortem(Viewing):
    @extend_schema(responses=PostMortemReply)
    def get(self, request: Request, id: UUID) -> Response:
        """Where it got in, which gate passed it and why, and what like it is still stored."""
        incident = records.get(self.caller, id)
        return Response(incident_replies.post_mortem(incident, postmortem.write_up(self.caller, incident)))


class Lesson(Acting):
    @extend_schema(request=LessonRequest, responses=LessonReply)
    def post(self, request: Request, id: UUID) -> Response:
        """Publish a rule against it, and keep what the rule catches as regression cases."""
        body = self.body(LessonRequest)
        reply = asdict(postmortem.try_rule(self.caller, records.get(self.caller, id), body["rule"]))
        if not body["dry_run"]:
            reply |= asdict(postmortem.learn(self.caller, id, body["rule"]))
        return Response(LessonReply(reply).data)
