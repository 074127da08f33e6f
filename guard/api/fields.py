"""Strict input fields. DRF's own would quietly turn 12 into "12", trim a subject or skip a misspelt name."""

from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import Any, ClassVar

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from guard.screening.classes import DataClass
from guard.screening.json_input import DEPTH_MESSAGE
from guard.screening.policy import MAX_DEPTH
from guard.screening.write import depth_of

FIRST_YEAR, LAST_YEAR = 1900, 2999


class Input(serializers.Serializer[Any]):
    # Names that the server sets. A caller may send them back, to no effect.
    ignored: ClassVar[frozenset[str]] = frozenset()

    def to_internal_value(self, data: Any) -> Any:
        if not isinstance(data, Mapping):
            return super().to_internal_value(data)
        if unknown := sorted(data.keys() - self.fields.keys() - self.ignored):
            known = ", ".join(self.fields) or "none"
            raise serializers.ValidationError(
                {name[:100]: f"Unknown field. Known fields: {known}." for name in unknown[:5]}
            )
        # For an optional field, null means the same as leaving it out.
        given = {
            name: value
            for name, value in data.items()
            if (field := self.fields.get(name)) is not None
            and (value is not None or field.required or field.allow_null)
        }
        return super().to_internal_value(given)


class Text(serializers.CharField):
    def __init__(self, max_length: int = 255, *, optional: bool = False, **options: Any) -> None:
        if optional:
            options |= {"default": "", "allow_blank": True}
        super().__init__(max_length=max_length, trim_whitespace=False, **options)

    def to_internal_value(self, data: Any) -> str:
        if not isinstance(data, str):
            raise serializers.ValidationError("Must be a string.")
        if "\0" in data:
            raise serializers.ValidationError("A NUL character (U+0000) is not allowed.")
        return data


class Word(serializers.ChoiceField):
    def __init__(self, choices: Iterable[str], **options: Any) -> None:
        super().__init__([str(choice) for choice in choices], **options)

    def to_internal_value(self, data: Any) -> str:
        if not isinstance(data, str) or data not in self.choices:
            raise serializers.ValidationError(f"Must be one of: {', '.join(self.choices)}.")
        return data


class Flag(serializers.BooleanField):
    def to_internal_value(self, data: Any) -> bool:
        if not isinstance(data, bool):
            raise serializers.ValidationError("Must be true or false.")
        return data


@extend_schema_field({"type": "number", "minimum": 0, "maximum": 1})
class Share(serializers.FloatField):
    def to_internal_value(self, data: Any) -> float:
        if type(data) not in (int, float) or not 0 <= data <= 1:
            raise serializers.ValidationError("Must be a number from 0 to 1.")
        return float(data)


class Moment(serializers.DateTimeField):
    """ISO 8601. Without an offset it is UTC."""

    def to_internal_value(self, value: Any) -> datetime:
        moment = super().to_internal_value(value)
        if not FIRST_YEAR <= moment.year <= LAST_YEAR:
            raise serializers.ValidationError(f"Must be in the years {FIRST_YEAR} to {LAST_YEAR}.")
        return moment


class Id(serializers.UUIDField):
    def to_internal_value(self, data: Any) -> Any:
        if not isinstance(data, str):
            self.fail("invalid")
        return super().to_internal_value(data)


@extend_schema_field({"type": ["string", "object", "array", "number", "boolean"]})
class Content(serializers.Field[Any, Any, Any, Any]):
    def to_internal_value(self, data: Any) -> Any:
        if depth_of(data) > MAX_DEPTH:
            raise serializers.ValidationError(DEPTH_MESSAGE)
        return data

    def to_representation(self, value: Any) -> Any:
        return value


@extend_schema_field({"type": "object", "additionalProperties": {}})
class JsonObject(Content):
    def to_internal_value(self, data: Any) -> Any:
        if not isinstance(data, dict):
            raise serializers.ValidationError("Must be a JSON object.")
        return super().to_internal_value(data)


def list_of(
    child: serializers.Field[Any, Any, Any, Any], limit: int, **options: Any
) -> serializers.ListField:
    return _List(child=child, max_length=limit, **options)


def labels() -> serializers.ListField:
    return list_of(
        Word(DataClass), 4 * len(DataClass), default=list, help_text="Labels. Detection only adds to them."
    )


def classes_reply(**options: Any) -> serializers.ListField:
    return serializers.ListField(child=Word(DataClass), **options)


class _List(serializers.ListField):
    def to_internal_value(self, data: Any) -> Any:
        # Before the items are validated, so that an over-long list is refused at once.
        if isinstance(data, list) and len(data) > (self.max_length or 0):
            raise serializers.ValidationError(
                f"Too many items: {len(data):,}. The limit is {self.max_length}."
            )
        return super().to_internal_value(data)


def require_substance(content: Any) -> None:
    if isinstance(content, str) and not content.strip():
        raise serializers.ValidationError("Must not be blank.")


class PageQuery(Input):
    cursor = Text(1000, optional=True)
    limit = serializers.IntegerField(min_value=1, max_value=500, default=100)
