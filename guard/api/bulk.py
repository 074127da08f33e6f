"""Routes that delete many memories at once, and bring them back."""

from collections.abc import Mapping
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from guard.api.endpoint import Endpoint
from guard.api.fields import Flag, Id, Input, Text, Word, list_of
from guard.api.schema import IDEMPOTENCY_KEY
from guard.intake import deleting
from guard.screening.vocabulary import SourceClass
from guard.workspaces.access import Permission


class DeletionFilter(Input):
    ids = list_of(Id(), deleting.MAX_AT_ONCE, required=False)
    subject = Text(required=False)
    conversation = Text(required=False)
    key = Text(required=False)
    source = Text(2048, required=False)  # type: ignore[assignment]
    source_class = Word(SourceClass, required=False)

    def to_internal_value(self, data: Any) -> Any:
        # Elsewhere null means "left out". Here that would widen the deletion.
        if isinstance(data, Mapping) and None in data.values():
            raise serializers.ValidationError({"filter": "A filter may not be null."})
        return super().to_internal_value(data)


class BulkDeleteRequest(Input):
    filter = DeletionFilter(help_text="At least one. A memory must meet all of them.")
    dry_run = Flag(default=False)


class BulkRestoreRequest(Input):
    ids = list_of(Id(), deleting.MAX_AT_ONCE)


class BulkRestoreReply(serializers.Serializer[Any]):
    ids = serializers.ListField(child=serializers.UUIDField())


class BulkDeleteReply(BulkRestoreReply):
    remaining = serializers.IntegerField(help_text="Matches that the same request would delete next.")
    skipped = serializers.IntegerField(help_text="Matches that this key has no right to delete.")


class BulkDelete(Endpoint):
    requires = {"POST": Permission.WRITE}

    @extend_schema(request=BulkDeleteRequest, responses=BulkDeleteReply, parameters=[IDEMPOTENCY_KEY])
    def post(self, request: Request) -> Response:
        """Delete up to 500 memories reversibly. A filter that is missing, empty or misspelt is refused."""
        self.query(Input)
        body = self.body(BulkDeleteRequest)
        matches = deleting.matching(self.caller, body["filter"])
        ids = [] if body["dry_run"] else self.once(lambda: deleting.delete_many(self.caller, body["filter"]))
        remaining = deleting.within_authority(self.caller, matches).count()
        return Response({"ids": ids, "remaining": remaining, "skipped": max(matches.count() - remaining, 0)})


class BulkRestore(Endpoint):
    requires = {"POST": Permission.WRITE}

    @extend_schema(request=BulkRestoreRequest, responses=BulkRestoreReply, parameters=[IDEMPOTENCY_KEY])
    def post(self, request: Request) -> Response:
        """Undo a bulk delete, given the ids that it answered with."""
        ids = self.body(BulkRestoreRequest)["ids"]
        return Response({"ids": self.once(lambda: deleting.restore_many(self.caller, ids))})
