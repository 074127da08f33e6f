"""The options of Mem0's calls. One that would have no effect here is refused by name."""

from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta
from typing import Any, ClassVar

from rest_framework import serializers

from guard.api.fields import (
    FIRST_YEAR,
    LAST_YEAR,
    Flag,
    Input,
    JsonObject,
    Share,
    Text,
    Word,
    list_of,
    require_substance,
)
from guard.api.mem0.scopes import TAGS
from guard.api.recall import MAX_QUERY_LENGTH
from guard.intake.accepting import MAX_BATCH
from guard.screening.policy import MAX_BYTES
from guard.screening.write import size_of

MAX_RESULTS = 1000
PAGE_SIZE = 100
# Room for the ids and dates that are stored beside the caller's members.
MAX_METADATA_BYTES = MAX_BYTES - 4096
FIELDS = (
    *("id", "memory", "user_id", "agent_id", "app_id", "run_id", "metadata", "categories", "score"),
    *("created_at", "updated_at", "expiration_date", "trust", "evidence_only"),
)
_UNSUPPORTED = {
    *("custom_categories", "custom_instructions", "agent_custom_instructions", "structured_data_schema"),
    *("includes", "excludes", "immutable", "enable_graph", "memory_type", "prompt"),
    *("rerank", "filter_memories", "reference_date"),
}


def moment(value: Any) -> datetime | None:
    """Unix seconds or ISO 8601. Without an offset it is UTC."""
    found = None
    with suppress(ValueError, OverflowError, OSError):
        if type(value) in (int, float) or (isinstance(value, str) and len(value) > 8 and value.isdigit()):
            found = datetime.fromtimestamp(float(value), UTC)
        elif isinstance(value, str):
            found = datetime.fromisoformat(value)
    if found is None or not FIRST_YEAR <= found.year <= LAST_YEAR:
        return None
    return found.astimezone(UTC) if found.tzinfo else found.replace(tzinfo=UTC)


def day(value: Any) -> date | None:
    with suppress(ValueError, TypeError):
        return date.fromisoformat(value)
    return None


class Timestamp(serializers.Field[Any, Any, Any, Any]):
    def to_internal_value(self, data: Any) -> datetime:
        if (found := moment(data)) is None:
            raise serializers.ValidationError("Must be Unix seconds or an ISO 8601 time.")
        return found


class Expiry(Timestamp):
    def to_internal_value(self, data: Any) -> datetime:
        """A memory lasts through the day that is named."""
        found = super().to_internal_value(data)
        return datetime.combine(found, time(), UTC) + timedelta(days=1) if day(data) else found


class Metadata(JsonObject):
    def to_internal_value(self, data: Any) -> Any:
        if TAGS in super().to_internal_value(data):
            raise serializers.ValidationError(f"The member `{TAGS}` is reserved.")
        if size_of(data) > MAX_METADATA_BYTES:
            raise serializers.ValidationError(f"The limit is {MAX_METADATA_BYTES:,} bytes.")
        return data


def anything(*, required: bool = False) -> serializers.JSONField:
    """For a value that another module reads."""
    return serializers.JSONField(required=required)


class Options(Input):
    # The 1.0 client sends these. They choose between servers and formats, of which there is one.
    ignored: ClassVar[frozenset[str]] = frozenset(
        {"org_id", "project_id", "version", "api_version", "output_format", "async_mode"}
    )

    def to_internal_value(self, data: Any) -> Any:
        if not isinstance(data, Mapping):
            return super().to_internal_value(data)
        if asked := sorted(name for name in data.keys() & _UNSUPPORTED if data[name]):
            raise serializers.ValidationError(dict.fromkeys(asked, "MemGuard does not support this option."))
        return super().to_internal_value({name: data[name] for name in data.keys() - _UNSUPPORTED})


class Scoped(Options):
    user_id = anything()
    agent_id = anything()
    app_id = anything()
    run_id = anything()
    filters = JsonObject(default=dict)


class AddRequest(Scoped):
    messages = anything(required=True)
    infer = Flag(default=True)
    metadata = Metadata(default=dict)
    timestamp = Timestamp(default=None)
    expiration_date = Expiry(default=None)


class DeleteAllQuery(Scoped):
    metadata = JsonObject(default=dict)


class ReadRequest(DeleteAllQuery):
    # Search always weighs keywords, and a read gives only the latest versions.
    ignored = Options.ignored | {"keyword_search", "latest_only"}

    categories = list_of(Text(), MAX_RESULTS, default=list)
    start_date = anything()
    end_date = anything()
    show_expired = Flag(default=False)
    fields = list_of(Word(FIELDS), len(FIELDS), default=list)  # type: ignore[assignment]
    top_k = serializers.IntegerField(min_value=1, max_value=MAX_RESULTS, default=None)
    limit = serializers.IntegerField(min_value=1, max_value=MAX_RESULTS, default=None)


class SearchRequest(ReadRequest):
    query = Text(MAX_QUERY_LENGTH)
    threshold = Share(default=0.0)


class Paging(Options):
    page = serializers.IntegerField(min_value=1, max_value=10**6, required=False)
    page_size = serializers.IntegerField(min_value=1, max_value=MAX_RESULTS, required=False)


class ListRequest(ReadRequest, Paging):
    pass


class UpdateRequest(Options):
    text = Text(8 * 2**20, required=False, validators=[require_substance])
    metadata = Metadata(required=False)
    timestamp = Timestamp(required=False)
    expiration_date = Expiry(required=False, allow_null=True)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if not attrs.keys() - {"memory_id"}:
            raise serializers.ValidationError("Give text, metadata, timestamp or expiration_date.")
        return attrs


class Named(Options):
    memory_id = Text()


class BatchUpdateItem(UpdateRequest, Named):
    pass


class BatchUpdateRequest(Options):
    memories = list_of(BatchUpdateItem(), MAX_BATCH, allow_empty=False)


class BatchDeleteRequest(Options):
    memories = list_of(Named(), MAX_BATCH, allow_empty=False)


class DeleteQuery(Options):
    delete_linked = serializers.BooleanField(default=False)


class FeedbackRequest(Named):
    feedback = Word(("POSITIVE", "NEGATIVE", "VERY_NEGATIVE"))
    feedback_reason = Text(MAX_QUERY_LENGTH, optional=True)
