"""The part of JSON Schema that needs no network and no backtracking."""

import json
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any

from jsonschema import Draft202012Validator, SchemaError, ValidationError, validators

from guard.screening.custom.limits import RuleError, compiled, require_time

MAX_LENGTH = 8000
MAX_VALUES = 1000
MAX_SUBSCHEMAS = 200
MAX_DEPTH = 24

_HOLD_ONE = {"items", "contains", "additionalProperties", "propertyNames", "not", "if", "then", "else"}
_HOLD_A_LIST = {"allOf", "anyOf", "oneOf", "prefixItems"}
_HOLD_A_MAPPING = {"properties", "dependentSchemas", "$defs"}
_PLAIN = {
    *("type", "enum", "const", "required", "dependentRequired", "pattern", "uniqueItems", "$ref"),
    *("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf", "minLength", "maxLength"),
    *("minItems", "maxItems", "minContains", "maxContains", "minProperties", "maxProperties"),
    *("title", "description", "default", "examples", "$comment"),
}
_KEYWORDS = _HOLD_ONE | _HOLD_A_LIST | _HOLD_A_MAPPING | _PLAIN

Keyword = Callable[[Any, Any, Any, Any], Any]


def canonical(schema: Any) -> str:
    """Check a schema, given as a mapping or as JSON text, and return it in one spelling."""
    try:
        schema = json.loads(schema) if isinstance(schema, str) else schema
    except (ValueError, RecursionError):
        raise RuleError("schema is not valid JSON.") from None
    if not isinstance(schema, dict):
        raise RuleError("schema is a JSON Schema, as a mapping.")
    _require_small(schema)
    # Naming a dialect would bring back that dialect's own regular expressions.
    schema = {name: value for name, value in schema.items() if name != "$schema"}
    try:
        text = json.dumps(schema, sort_keys=True, allow_nan=False, ensure_ascii=False)
    except (TypeError, ValueError):
        raise RuleError("schema holds a value that JSON does not have.") from None
    if len(text) > MAX_LENGTH or not text.isprintable() or "\\u0000" in text:
        raise RuleError(f"schema has at most {MAX_LENGTH:,} characters, all printable.")
    _validator(text)
    return text


def meets(schema: str, content: Any) -> bool:
    return bool(_validator(schema).is_valid(content))


def _require_small(schema: Any) -> None:
    """Before anything copies it: YAML's aliases let a few lines stand for billions of values."""
    level, count = [schema], 0
    for _ in range(MAX_DEPTH):
        containers = [item for item in level if isinstance(item, dict | list)]
        if (count := count + sum(map(len, containers))) > MAX_VALUES:
            break
        level = [one for item in containers for one in (item.values() if isinstance(item, dict) else item)]
        if not level:
            return
    raise RuleError(f"schema has at most {MAX_VALUES:,} values, nested at most {MAX_DEPTH} deep.")


@lru_cache(maxsize=256)
def _validator(text: str) -> Any:
    root = json.loads(text)
    try:
        Draft202012Validator.check_schema(root, format_checker=None)
    except SchemaError as error:
        raise RuleError(f"schema is not valid: {error.message[:200]}.") from None
    waiting = [root]
    for _ in range(MAX_SUBSCHEMAS):
        waiting += _subschemas(waiting.pop(), root)
        if not waiting:
            return _Validator(root)
    raise RuleError(f"schema refers to itself, or has more than {MAX_SUBSCHEMAS} parts.")


def _subschemas(schema: Any, root: dict[str, Any]) -> Iterator[Any]:
    if isinstance(schema, bool):
        return
    if unknown := sorted(schema.keys() - _KEYWORDS):
        raise RuleError(f"schema may not use {unknown[0][:40]}.")
    for name, value in schema.items():
        if name in _HOLD_ONE:
            yield value
        elif name in _HOLD_A_LIST:
            yield from value
        elif name in _HOLD_A_MAPPING:
            yield from value.values()
        elif name == "pattern":
            compiled(value)
        elif name == "$ref":
            place, _, target = value.rpartition("/")
            if place != "#/$defs" or target not in root.get("$defs", {}) or {"%", "~"} & {*target}:
                raise RuleError("schema may refer only to its own definitions, as #/$defs/NAME.")
            yield root["$defs"][target]


def _pattern(validator: Any, pattern: str, instance: Any, schema: Any) -> Iterator[ValidationError]:
    if isinstance(instance, str) and not compiled(pattern).search(instance.encode(errors="replace")):
        yield ValidationError("pattern")


def _unique(validator: Any, wanted: bool, instance: Any, schema: Any) -> Iterator[ValidationError]:
    """The library compares every pair."""
    items = instance if wanted and isinstance(instance, list) else []
    if len({json.dumps(item, sort_keys=True) for item in items}) < len(items):
        yield ValidationError("uniqueItems")


def _in_time(keyword: Keyword) -> Keyword:
    def check(validator: Any, value: Any, instance: Any, schema: Any) -> Any:
        require_time()
        return keyword(validator, value, instance, schema)

    return check


_CHECKS = {**Draft202012Validator.VALIDATORS, "pattern": _pattern, "uniqueItems": _unique}
_Validator = validators.extend(Draft202012Validator, {name: _in_time(one) for name, one in _CHECKS.items()})
