"""Routes that search memories, read the entity graph, and take feedback on what was recalled."""

from http import HTTPStatus
from typing import Any
from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from classifier import MemoryType, Tier
from guard.api import replies
from guard.api.endpoint import Endpoint
from guard.api.fields import Input, JsonObject, Moment, Text, Word, list_of
from guard.api.schema import results
from guard.conversations import feedback
from guard.conversations.feedback import Giver, Rating
from guard.recall import entities, reading
from guard.recall.filters import Filters
from guard.workspaces.access import Permission

MAX_QUERY_LENGTH = 16_384
MAX_SPACES = 20


def spaces_field() -> serializers.ListField:
    return list_of(
        Text(), MAX_SPACES, default=list, help_text="Also draw on other subjects' memories in these."
    )


class RecallRequest(Input):
    subject = Text()
    query = Text(MAX_QUERY_LENGTH)
    limit = serializers.IntegerField(min_value=1, max_value=reading.MAX_LIMIT, default=10)
    conversation = Text(optional=True)
    memory_types = list_of(Word(MemoryType), len(MemoryType), default=list)
    tiers = list_of(
        serializers.IntegerField(min_value=Tier.PROCEDURAL.value, max_value=Tier.SEMANTIC.value),
        len(Tier),
        default=list,
    )
    key_prefix = Text(optional=True)
    since = Moment(default=None, help_text="Said at or after this time.")
    until = Moment(default=None, help_text="Said before this time.")
    metadata = JsonObject(default=dict, help_text="Members that the metadata must contain.")
    as_of = Moment(default=None, help_text="Search what was active at this time.")
    spaces = spaces_field()


class GraphQuery(Input):
    subject = Text()
    entity = Text(optional=True, help_text="Only what names this entity, in any spelling.")
    conversation = Text(optional=True, help_text="For the receipt.")


class EntityReply(serializers.Serializer[Any]):
    id = serializers.CharField()
    name = serializers.CharField()
    kind = serializers.CharField()
    memory_ids = serializers.ListField(child=serializers.UUIDField())


class LinkReply(serializers.Serializer[Any]):
    source = serializers.CharField()  # type: ignore[assignment]
    relation = serializers.CharField()
    target = serializers.CharField()
    memory_id = serializers.UUIDField()


class GraphReply(serializers.Serializer[Any]):
    entities = EntityReply(many=True)
    links = LinkReply(many=True)
    truncated = serializers.BooleanField()


class FeedbackRequest(Input):
    rating = Word(Rating.values)
    given_by = Word(Giver.values, default=Giver.AGENT.value)
    conversation = Text(optional=True)


class FeedbackReply(serializers.Serializer[Any]):
    id = serializers.UUIDField()
    memory_id = serializers.UUIDField()
    rating = Word(Rating.values)
    given_by = Word(Giver.values)
    counts = serializers.BooleanField(help_text="The giver ranks high enough to move the memory's weight.")


class Recall(Endpoint):
    requires = {"POST": Permission.READ}

    @extend_schema(
        request=RecallRequest,
        responses=results(
            "RecallReply",
            replies.MemoryReply,
            withheld=serializers.IntegerField(help_text="Matches that the scan on the way out kept back."),
            receipt=serializers.UUIDField(allow_null=True),
        ),
    )
    def post(self, request: Request) -> Response:
        """Search a subject's memories by keyword, meaning and weight."""
        body = self.body(RecallRequest)
        asked = {name: body.pop(name) for name in ("subject", "query", "limit", "conversation")}
        recalled = reading.recall(self.caller, **asked, filters=Filters(**body))
        return Response(
            {
                "results": replies.memories(self.caller, recalled.readings, recalled.decay),
                "withheld": recalled.withheld,
                "receipt": recalled.receipt.id if recalled.receipt else None,
            }
        )


class Graph(Endpoint):
    requires = {"GET": Permission.READ}

    @extend_schema(parameters=[GraphQuery], responses=GraphReply)
    def get(self, request: Request) -> Response:
        """The entities that a subject's tier 4 memories name, and their relations."""
        query = self.query(GraphQuery)
        found = entities.graph(self.caller, query["subject"], query["entity"], query["conversation"])
        return Response(GraphReply(found).data)


class Rate(Endpoint):
    requires = {"POST": Permission.WRITE}

    @extend_schema(request=FeedbackRequest, responses={201: FeedbackReply})
    def post(self, request: Request, id: UUID) -> Response:
        """Say how a recalled memory served. Sent again for the same conversation, it replaces the rating."""
        body = self.body(FeedbackRequest)
        given = feedback.give(
            self.caller, id, Rating(body["rating"]), Giver(body["given_by"]), body["conversation"]
        )
        return Response(FeedbackReply(given).data, HTTPStatus.CREATED)
