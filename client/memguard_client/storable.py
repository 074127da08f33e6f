"""Make any value one that the server takes. A refused turn would leave its conversation looking clean."""

import dataclasses
import json
import math
import re
from collections.abc import Iterator, Mapping
from typing import Any

MAX_DEPTH = 30
# The server searches this much of an oversize turn for values. It keeps none of it, and counts it untrusted.
MAX_CHARACTERS = 2**20

_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
_SEQUENCES = (list, tuple, set, frozenset)


def clean(text: str) -> str:
    return _UNSTORABLE.sub("\ufffd", text)


def plain(value: Any) -> Any:
    """Open one level of an SDK's object."""
    if isinstance(value, type):
        return value
    if hasattr(value, "model_dump"):
        return value.model_dump()
    if dataclasses.is_dataclass(value):
        return {one.name: getattr(value, one.name) for one in dataclasses.fields(value)}
    return value.decode(errors="replace") if isinstance(value, bytes | bytearray) else value


def leaves(value: Any) -> Iterator[tuple[str, Any]]:
    """Yield every member's name and every scalar in order, each with the name above it, at any depth."""
    stack = [("", value)]
    # Holding each container keeps its id from being used again.
    seen: dict[tuple[str, int], Any] = {}
    while stack:
        label, held = stack.pop()
        item = plain(held)
        if not isinstance(item, (Mapping, *_SEQUENCES)):
            yield label, item
        elif (label, id(held)) not in seen:
            seen[label, id(held)] = held
            if isinstance(item, Mapping):
                inner = [pair for name, one in item.items() for pair in (("", name), (str(name), one))]
            else:
                inner = [(label, one) for one in item]
            stack += reversed(inner)


def storable(value: Any) -> Any:
    """Keep a value's shape where the limits allow, and otherwise its text."""
    try:
        shaped = _shaped(value, MAX_DEPTH)
        if (
            len(shaped if isinstance(shaped, str) else json.dumps(shaped, ensure_ascii=False))
            <= MAX_CHARACTERS
        ):
            return shaped
    except RecursionError:
        pass
    return clean("\n".join(str(leaf) for _, leaf in leaves(value))[:MAX_CHARACTERS])


def _shaped(value: Any, levels: int) -> Any:
    value = plain(value)
    if value is None or isinstance(value, int) or (isinstance(value, float) and math.isfinite(value)):
        return value
    if not isinstance(value, (Mapping, *_SEQUENCES)):
        return clean(str(value))
    if not levels:
        raise RecursionError
    if isinstance(value, Mapping):
        return {clean(str(name)): _shaped(item, levels - 1) for name, item in value.items()}
    return [_shaped(item, levels - 1) for item in value]
