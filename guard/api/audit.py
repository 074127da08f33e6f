"""Routes for the audit log, its exports, and the chain's checks."""

from http import HTTPStatus
from typing import Any
from uuid import UUID

from django.http import StreamingHttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from guard.api.endpoint import Endpoint
from guard.api.fields import Id, Input, JsonObject, PageQuery, Text, Word
from guard.api.schema import IDEMPOTENCY_KEY, results
from guard.audit import chain, checkpoints, signing
from guard.audit.actions import Action
from guard.audit.categories import Category
from guard.reports import exports, log, packs
from guard.workspaces.access import Permission

CHAINED = [category for category in Category.values if category != Category.READS]
JSON_LINES = {(200, signing.MEDIA_TYPE): OpenApiTypes.BINARY}


class LogQuery(Input):
    actor = Text(required=False, help_text="Part of a member's or key's name, or `operator` or `server`.")
    object_id = Id(required=False, help_text="An id that the entry names anywhere.")
    since = Text(40, required=False, help_text="A date or a time, in ISO 8601.")
    until = Text(40, required=False, help_text="A date, which is included, or a time, which is not.")
    time_zone = Text(64, required=False, help_text="An IANA name. Left out, it is UTC.")
    q = Text(required=False, allow_blank=True, help_text="Words that must all occur.")


class EventFilter(LogQuery):
    category = Word(CHAINED, required=False, help_text="Reads are at audit/reads/.")
    action = Word(Action.values, required=False)
    target_id = Id(required=False)
    after = serializers.IntegerField(min_value=0, required=False, help_text="An event's number.")


class EventQuery(EventFilter, PageQuery):
    pass


class ReadQuery(LogQuery, PageQuery):
    pass


class ExportQuery(EventFilter):
    category = Word(Category.values, required=False)
    format = Word(exports.FORMATS, default="jsonl")


class EventReply(serializers.Serializer[Any]):
    number = serializers.IntegerField()
    at = serializers.DateTimeField()
    category = Word(CHAINED)
    action = Word(Action.values)
    description = serializers.CharField()
    actor_kind = serializers.CharField()
    actor_id = serializers.UUIDField(allow_null=True)
    actor_name = serializers.CharField()
    target_id = serializers.UUIDField(allow_null=True)
    target_name = serializers.CharField(allow_null=True, help_text="For a member or a key.")
    facts = JsonObject()
    references = serializers.ListField(child=serializers.CharField(), help_text="OWASP and MITRE ATLAS ids.")
    digest = serializers.CharField()


class ReadEntryReply(serializers.Serializer[Any]):
    id = serializers.UUIDField()
    at = serializers.DateTimeField()
    category = Word([Category.READS])
    action = serializers.CharField()
    actor_id = serializers.UUIDField(allow_null=True)
    actor_name = serializers.CharField(allow_null=True)
    memory_ids = serializers.ListField(child=serializers.UUIDField())
    skill_ids = serializers.ListField(child=serializers.UUIDField())


class VerificationReply(serializers.Serializer[Any]):
    ok = serializers.BooleanField()
    events = serializers.IntegerField(help_text="How many events were found sound.")
    broken_at = serializers.IntegerField(allow_null=True)
    problem = serializers.CharField(allow_null=True)


class CheckpointReply(serializers.Serializer[Any]):
    id = serializers.UUIDField()
    number = serializers.IntegerField(help_text="The last event that it covers.")
    digest = serializers.CharField()
    key_id = serializers.CharField()
    signed_at = serializers.DateTimeField()


def send(download: exports.Download) -> StreamingHttpResponse:
    return StreamingHttpResponse(download.chunks, headers=download.headers)


class Verify(Endpoint):
    requires = {"GET": Permission.AUDIT}

    @extend_schema(responses=VerificationReply)
    def get(self, request: Request) -> Response:
        """Check the workspace's whole audit chain, and that it agrees with every signed checkpoint."""
        return Response(VerificationReply(chain.verify(self.caller.workspace_id)).data)


class Events(Endpoint):
    requires = {"GET": Permission.AUDIT}

    @extend_schema(parameters=[EventQuery], responses=results("EventPage", EventReply, paged=True))
    def get(self, request: Request) -> Response:
        """Search audit events, newest first."""
        filters = self.query(EventQuery)
        limit, _ = filters.pop("limit"), filters.pop("cursor")
        found, next_page = self.page(log.events(self.caller, log.Search(**filters)), "-number", limit)
        records = log.event_records(self.caller.workspace_id, found)
        return Response({"results": EventReply(records, many=True).data, "next": next_page})


class Reads(Endpoint):
    requires = {"GET": Permission.AUDIT}

    @extend_schema(parameters=[ReadQuery], responses=results("ReadPage", ReadEntryReply, paged=True))
    def get(self, request: Request) -> Response:
        """Search the receipts of reads, newest first. They are outside the chain."""
        filters = self.query(ReadQuery)
        limit, _ = filters.pop("limit"), filters.pop("cursor")
        found, next_page = self.page(log.reads(self.caller, log.Search(**filters)), "-created_at", limit)
        records = log.read_records(self.caller.workspace_id, found)
        return Response({"results": ReadEntryReply(records, many=True).data, "next": next_page})


class Export(Endpoint):
    requires = {"GET": Permission.AUDIT}

    @extend_schema(
        parameters=[ExportQuery], responses=JSON_LINES | {(200, exports.CSV_TYPE): OpenApiTypes.BINARY}
    )
    def get(self, request: Request) -> StreamingHttpResponse:
        """Stream the log, oldest first. A SIEM polls with `after`, the last number that it has."""
        filters = self.query(ExportQuery)
        format_ = filters.pop("format")
        return send(exports.of_log(self.caller, log.Search(**filters), format_))


class PublicKey(Endpoint):
    requires = {"GET": Permission.AUDIT}

    @extend_schema(responses={(200, "application/x-pem-file"): OpenApiTypes.STR})
    def get(self, request: Request) -> StreamingHttpResponse:
        """The Ed25519 public key that verifies packs and checkpoints."""
        return send(packs.public_key_file())


class Checkpoints(Endpoint):
    requires = {"GET": Permission.AUDIT, "POST": Permission.AUDIT}

    @extend_schema(
        operation_id="audit_checkpoints_list",
        parameters=[PageQuery],
        responses=results("CheckpointPage", CheckpointReply, paged=True),
    )
    def get(self, request: Request) -> Response:
        """List signed checkpoints, newest first."""
        limit = self.query(PageQuery)["limit"]
        found, next_page = self.page(packs.visible_checkpoints(self.caller), "-number", limit)
        return Response({"results": CheckpointReply(found, many=True).data, "next": next_page})

    @extend_schema(request=None, parameters=[IDEMPOTENCY_KEY], responses={201: CheckpointReply})
    def post(self, request: Request) -> Response:
        """Check the chain and sign its end. A broken chain answers 409."""
        visible = packs.visible_checkpoints(self.caller)
        [id_] = self.once(lambda: [checkpoints.take(self.caller.actor).id])
        return Response(CheckpointReply(visible.get(id=id_)).data, status=HTTPStatus.CREATED)


class OneCheckpoint(Endpoint):
    requires = {"GET": Permission.AUDIT}

    @extend_schema(responses=JSON_LINES)
    def get(self, request: Request, id: UUID) -> StreamingHttpResponse:
        """Download a checkpoint, for `memguard audit verify --checkpoint`."""
        return send(packs.checkpoint_file(self.caller, id))
