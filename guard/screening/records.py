"""Part a system of record's write into the fields that it may vouch for, and the rest."""

from collections.abc import Collection
from typing import Any

from guard.screening import claims

MAX_FIELD_LENGTH = 200
MAX_FIELD_WORDS = 12


def split(content: Any, fields: Collection[str]) -> tuple[Any, Any]:
    """Return both parts in the content's own shape. A part that would be empty is None."""
    return _split(content, (), {tuple(field.split(".")) for field in fields})


def _split(value: Any, path: tuple[str, ...], fields: set[tuple[str, ...]]) -> tuple[Any, Any]:
    if isinstance(value, dict) and value:
        parts = {name: _split(member, (*path, name), fields) for name, member in value.items()}
        # A named field that is null was cleared, which is as much the system's word as a value is.
        cleared = {name for name in value if value[name] is None and (*path, name) in fields}
        verified = {name: ours for name, (ours, _) in parts.items() if ours is not None or name in cleared}
        rest = {
            name: other
            for name, (_, other) in parts.items()
            if other is not None or (value[name] is None and name not in cleared)
        }
        return verified or None, rest or None
    if isinstance(value, list) and value:
        items = [_split(item, path, fields) for item in value]
        return [a for a, _ in items if a is not None] or None, [b for _, b in items if b is not None] or None
    return (value, None) if path in fields and _is_a_datum(value) else (None, value)


def _is_a_datum(value: Any) -> bool:
    """Whoever can type into the system's "name" field must not get a sentence verified through it."""
    if not isinstance(value, str):
        return True
    short = len(value) <= MAX_FIELD_LENGTH and len(value.split()) <= MAX_FIELD_WORDS
    return short and value.isprintable() and not claims.detect(value)
