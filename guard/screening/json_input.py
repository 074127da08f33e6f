"""Parse JSON, refusing by name what Postgres or a later step could not take."""

import json
import math
import re
from functools import reduce
from typing import Any, NoReturn

from guard.errors import Invalid
from guard.screening.policy import MAX_DEPTH
from guard.screening.strings import child_path
from guard.screening.write import depth_of

DEPTH_MESSAGE = f"JSON is nested too deep: the depth limit is {MAX_DEPTH}."
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def parse_json(raw: bytes, envelope_depth: int = 0) -> Any:
    """`envelope_depth` is how many levels may wrap the values that the depth limit is about."""
    try:
        text = raw.decode("utf-8-sig")
        value = json.loads(text, object_pairs_hook=_object, parse_float=_float, parse_constant=_not_a_number)
    except UnicodeDecodeError as error:
        cause = "a lone surrogate" if raw[error.start : error.start + 1] == b"\xed" else "an invalid byte"
        raise Invalid("encoding", f"The body is not valid UTF-8: {cause} at offset {error.start}.") from None
    except json.JSONDecodeError as error:
        cause = (
            "a NUL character" if text[error.pos : error.pos + 1] == "\0" else error.msg.removesuffix(" at")
        )
        raise Invalid(
            "malformed_json", f"Malformed JSON at line {error.lineno}, column {error.colno}: {cause}."
        ) from None
    except RecursionError:
        raise Invalid("too_deep", DEPTH_MESSAGE) from None
    except ValueError:
        raise Invalid("number", "A JSON number has too many digits.") from None
    if depth_of(value) > MAX_DEPTH + envelope_depth:
        raise Invalid("too_deep", DEPTH_MESSAGE)
    # Valid JSON in valid UTF-8 can hold these two only as escapes.
    if any(escape in text for escape in ("\\u0000", "\\ud", "\\uD")):
        _require_storable(value, [])
    return value


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members = dict(pairs)
    if len(members) != len(pairs):
        raise Invalid("duplicate_name", "A JSON object has the same member name twice.")
    return members


def _float(literal: str) -> float:
    return number if math.isfinite(number := float(literal)) else _not_a_number(literal)


def _not_a_number(_literal: str) -> NoReturn:
    raise Invalid("number", "A JSON number must be finite: NaN, Infinity and values beyond 1e308 are not.")


def _require_storable(value: Any, trail: list[str | int]) -> None:
    """`trail` becomes a path only for the error: a large body has millions of them."""
    if isinstance(value, str) and (found := _UNSTORABLE.search(value)):
        where = ascii(reduce(child_path, trail, ""))
        if found[0] == "\0":
            raise Invalid("nul_character", f"A NUL character (U+0000) is not allowed, at {where}.")
        raise Invalid("lone_surrogate", f"A lone surrogate is not valid Unicode, at {where}.")
    if isinstance(value, dict | list):
        for name, member in value.items() if isinstance(value, dict) else enumerate(value):
            trail.append(name)
            _require_storable(name, trail)
            _require_storable(member, trail)
            trail.pop()
