"""Routes behind the LangGraph store: items under a namespace and a key."""

from dataclasses import fields
from http import HTTPStatus
from typing import Any

from drf_spectacular.utils import extend_schema, inline_serializer
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from guard.api import replies
from guard.api.endpoint import Endpoint
from guard.api.fields import Flag, Input, JsonObject, Text, Word, list_of
from guard.api.schema import IDEMPOTENCY_KEY, PREFER, results
from guard.conversations.models import Receipt
from guard.errors import Invalid
from guard.intake import accepting, waiting
from guard.intake.accepting import MAX_BATCH
from guard.memories import records
from guard.memories.models import Status
from guard.recall.reading import read
from guard.screening.vocabulary import Trust
from guard.store import namespaces, paths, reading, writing
from guard.store.addresses import Address
from guard.store.items import MAX_TTL, Item
from guard.store.layout import Layout
from guard.store.matching import Condition
from guard.workspaces.access import Permission

MAX_LABELS = 100
LONGEST_TEXT = 16_384
LONGEST_SUBJECT = 255
MAX_CONDITIONS = 10
MAX_OFFSET = 10**9


def _labels(*, open_places: bool = False, **options: Any) -> serializers.ListField:
    return list_of(Text(LONGEST_TEXT, allow_blank=True, allow_null=open_places), MAX_LABELS, **options)


class StoreLayout(Input):
    before_subject = _labels(
        open_places=True,
        default=None,
        allow_null=True,
        help_text="The labels of a namespace that stand before its subject. A null among them is any label.",
    )
    shared_subject = Text(help_text="Has every namespace that names no subject.")


class _StoreRequest(Input):
    layout = StoreLayout()
    conversation = Text(optional=True)


class StoreAddress(Input):
    namespace = _labels()
    key = Text(LONGEST_TEXT, allow_blank=True)


class StoreGet(StoreAddress):
    refresh_ttl = Flag(default=True)


class StorePut(StoreAddress):
    value = JsonObject()
    index = list_of(
        Text(allow_blank=True),
        paths.MAX_PATHS,
        default=None,
        help_text="Paths to what a query is compared with. Without it, the whole value is.",
    )
    ttl = serializers.FloatField(min_value=0, max_value=MAX_TTL, default=None, help_text="Minutes.")


class StoreGetRequest(_StoreRequest):
    items = list_of(StoreGet(), MAX_BATCH)


class StorePutRequest(_StoreRequest):
    items = list_of(StorePut(), MAX_BATCH)


class StoreDeleteRequest(_StoreRequest):
    items = list_of(StoreAddress(), MAX_BATCH)


class _PagedRequest(_StoreRequest):
    limit = serializers.IntegerField(min_value=0, max_value=MAX_BATCH, default=10)
    offset = serializers.IntegerField(min_value=0, max_value=MAX_OFFSET, default=0)


class StoreSearchRequest(_PagedRequest):
    namespace_prefix = _labels(default=list)
    filter = JsonObject(default=dict)
    query = Text(LONGEST_TEXT, optional=True)
    refresh_ttl = Flag(default=True)


class StoreCondition(Input):
    match_type = Word(["prefix", "suffix"])
    path = _labels(help_text="`*` is any label.")


class StoreNamespacesRequest(_PagedRequest):
    match_conditions = list_of(StoreCondition(), MAX_CONDITIONS, default=list)
    max_depth = serializers.IntegerField(min_value=0, default=None)


class StoreItem(serializers.Serializer[Any]):
    namespace = serializers.ListField(child=serializers.CharField())
    key = serializers.CharField()
    value = JsonObject()
    created_at = serializers.DateTimeField(source="written_at", help_text="Each put makes the item anew.")
    updated_at = serializers.DateTimeField(source="written_at")
    score = serializers.FloatField(allow_null=True)
    memory_id = serializers.UUIDField(source="memory.id")
    trust = Word(Trust, source="memory.trust")


class StoreDeletion(replies.MemoryReply):
    case_id = serializers.UUIDField(required=False, help_text="The item stays until a reviewer decides.")


def _one_each(name: str, child: serializers.Field[Any, Any, Any, Any]) -> Any:
    return inline_serializer(name, {"results": serializers.ListField(child=child)})


class _Store(Endpoint):
    requires = {"POST": Permission.READ}

    def opened(self, serializer: type[_StoreRequest]) -> tuple[dict[str, Any], Layout]:
        body = self.body(serializer)
        return body, Layout(**body["layout"])

    def address(self, layout: Layout, item: dict[str, Any]) -> Address:
        subject = layout.subject_of(item["namespace"])
        if len(subject) > LONGEST_SUBJECT:
            raise Invalid(
                "too_long", f"The label that names the subject has over {LONGEST_SUBJECT} characters."
            )
        return Address(self.caller.workspace_id, subject, tuple(item["namespace"]), item["key"])


class Get(_Store):
    @extend_schema(request=StoreGetRequest, responses=_one_each("StoreItems", StoreItem(allow_null=True)))
    def post(self, request: Request) -> Response:
        """Fetch items, with null for one that is absent, expired, held or closed to this key."""
        body, layout = self.opened(StoreGetRequest)
        wanted = [(self.address(layout, item), item["refresh_ttl"]) for item in body["items"]]
        return _items(reading.get(self.caller, layout, wanted, body["conversation"]))


class Search(_Store):
    @extend_schema(request=StoreSearchRequest, responses=results("StoreMatches", StoreItem))
    def post(self, request: Request) -> Response:
        """Search under a prefix. One that names no subject covers every subject in the key's scope."""
        body, layout = self.opened(StoreSearchRequest)
        asked = reading.Search(**{one.name: body[one.name] for one in fields(reading.Search)})
        return _items(reading.search(self.caller, layout, asked, body["conversation"]))


class Namespaces(_Store):
    @extend_schema(request=StoreNamespacesRequest, responses=_one_each("StoreNamespaces", _labels()))
    def post(self, request: Request) -> Response:
        """List the namespaces that hold an item, sorted."""
        body, layout = self.opened(StoreNamespacesRequest)
        conditions = [
            Condition(
                [None if label == "*" else label for label in one["path"]], one["match_type"] == "suffix"
            )
            for one in body["match_conditions"]
        ]
        found = namespaces.listing(self.caller, layout, conditions, body["max_depth"])
        return Response({"results": found[body["offset"] :][: body["limit"]]})


_WRITTEN = results("StoreWrites", replies.MemoryReply)


class Put(_Store):
    requires = {"POST": Permission.WRITE}

    @extend_schema(
        request=StorePutRequest,
        responses={201: _WRITTEN, 202: _WRITTEN},
        parameters=[IDEMPOTENCY_KEY, PREFER],
    )
    def post(self, request: Request) -> Response:
        """Write items as `agent_authored`, and answer as `memories/batch/` does."""
        body, layout = self.opened(StorePutRequest)
        puts = [
            writing.Put(self.address(layout, item), item["value"], item["index"], item["ttl"])
            for item in body["items"]
        ]
        prepared = writing.prepare(self.caller, puts, body["conversation"])
        ids = self.enqueue(lambda: accepting.accept(self.caller, prepared))
        waiting.wait_for(records.pending(ids), self.wait_seconds())
        writing.index(self.caller, puts, ids)
        rows = replies.written(self.caller, ids)
        pending = Status.PENDING in {row["status"] for row in rows}
        return Response({"results": rows}, HTTPStatus.ACCEPTED if pending else HTTPStatus.CREATED)


class Delete(_Store):
    requires = {"POST": Permission.WRITE}

    @extend_schema(
        request=StoreDeleteRequest,
        responses=_one_each("StoreDeletions", StoreDeletion(allow_null=True)),
        parameters=[PREFER],
    )
    def post(self, request: Request) -> Response:
        """Delete items reversibly, with an agent's authority. For a more trusted one a case opens."""
        body, layout = self.opened(StoreDeleteRequest)
        wanted = [self.address(layout, item) for item in body["items"]]
        outcomes = writing.delete(self.caller, wanted, self.wait_seconds())
        memories = [outcome[0] for outcome in outcomes if outcome]
        rows = iter(replies.memories(self.caller, read(self.caller, memories, Receipt.Kind.LIST)))
        answers = [one and next(rows) | ({"case_id": one[1].id} if one[1] else {}) for one in outcomes]
        return Response({"results": answers})


def _items(items: list[Item] | list[Item | None]) -> Response:
    return Response({"results": [item and StoreItem(item).data for item in items]})
