"""Check one record of an export against the JSON Schema, and give it Python's types and the defaults."""

import json
from collections.abc import Iterator
from copy import copy
from datetime import UTC, datetime
from functools import cache, lru_cache
from pathlib import Path
from typing import Any
from uuid import UUID

from jsonschema import Draft202012Validator

from guard.screening.redaction import remove_secrets

TEXT = Path(__file__).with_name("archive.schema.json").read_text(encoding="utf-8")
MEDIA_TYPE = "application/schema+json"
# Room on both sides, so that no time zone takes a time out of range.
FIRST_YEAR, LAST_YEAR = 1000, 9998

_SCHEMA = json.loads(TEXT)
_DEFINITIONS: dict[str, Any] = _SCHEMA["$defs"]
TYPES = [choice["$ref"].rpartition("/")[2] for choice in _SCHEMA["oneOf"]]
# The library's own messages quote the value, which may be a secret.
_DEMANDS = {
    "type": "must be of type {}",
    "enum": "must be one of: {}",
    "const": "must be {}",
    "minimum": "must be at least {}",
    "maximum": "must be at most {}",
    "minLength": "must not be empty",
    "maxLength": "must have at most {} characters",
    "minItems": "must have at least {} items",
    "maxItems": "must have at most {} items",
    "pattern": "must match {}",
    "required": "must have the members {}",
    "additionalProperties": "has an unknown member",
}


class Fault(ValueError):
    """What is wrong with a record, in words that quote none of its values."""


def members(kind: str) -> list[str]:
    return [name for name in _DEFINITIONS[kind]["properties"] if name != "type"]


def read(record: Any) -> tuple[str, dict[str, Any]]:
    """Return the record's type, and all of its members."""
    if not isinstance(record, dict):
        raise Fault("it is not a JSON object")
    if (kind := str(record.get("type"))) not in TYPES:
        raise Fault(f"type must be one of: {', '.join(TYPES)}")
    definition = _DEFINITIONS[kind]
    if missing := [name for name in definition["required"] if name not in record]:
        raise Fault(f"the {kind} has no {missing[0]}")
    for name, value in record.items():
        if name not in definition["properties"]:
            raise Fault(f"the {kind} has an unknown member, {remove_secrets(name[:1000]).value[:40]!r}")
        is_word = "enum" in definition["properties"][name] and isinstance(value, str) and len(value) < 40
        repeats = is_word or value == "" or (name != "content" and isinstance(value, int | float | None))
        if demand := (_remembered_demand if repeats else _demand)(kind, name, value):
            raise Fault(demand)
    typed = _typed(record, definition, kind)
    del typed["type"]
    return kind, typed


def _demand(kind: str, name: str, value: Any) -> str:
    for error in _validator(kind, name).iter_errors(value):
        wanted = error.validator_value
        words = ", ".join(str(one) or '""' for one in wanted) if isinstance(wanted, list) else wanted
        where = "".join(f"[{step}]" if isinstance(step, int) else f".{step[:40]}" for step in error.path)
        return f"{name}{where} {_DEMANDS[error.validator].format(words)}"
    return ""


# Most values are a handful of words, and validating them anew takes most of a file's time.
_remembered_demand = lru_cache(4096, typed=True)(_demand)


@cache
def _validator(kind: str, name: str) -> Any:
    return Draft202012Validator({"$defs": _DEFINITIONS, **_resolved(_DEFINITIONS[kind]["properties"][name])})


def _resolved(schema: dict[str, Any]) -> dict[str, Any]:
    return _DEFINITIONS[schema["$ref"].rpartition("/")[2]] if "$ref" in schema else schema


def _typed(value: Any, schema: dict[str, Any], name: str) -> Any:
    """It follows the schema, and so goes no deeper than that does."""
    schema = _resolved(schema)
    if value is None:
        return None
    if "properties" in schema:
        return dict(_typed_members(value, schema["properties"]))
    if "items" in schema:
        return [_typed(item, schema["items"], name) for item in value]
    if "format" in schema:
        return _id(value, name) if schema["format"] == "uuid" else _time(value, name)
    return int(value) if schema.get("type") == "integer" else value


def _typed_members(value: dict[str, Any], schemas: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    for name, schema in schemas.items():
        yield name, _typed(value[name], schema, name) if name in value else copy(schema["default"])


def _id(text: str, name: str) -> UUID:
    try:
        return UUID(text)
    except ValueError:
        raise Fault(f"{name} must be a UUID") from None


def _time(text: str, name: str) -> datetime:
    try:
        moment = datetime.fromisoformat(text.upper())
    except ValueError:
        raise Fault(f"{name} must be a time such as 2026-03-01T09:30:00Z") from None
    if not FIRST_YEAR <= moment.year <= LAST_YEAR:
        raise Fault(f"{name} must be in a year from {FIRST_YEAR} to {LAST_YEAR}")
    return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
