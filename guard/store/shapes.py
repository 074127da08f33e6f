"""What Postgres loses of a JSON value: the order of members, and that a huge number or -0.0 is a float."""

import math
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import count, islice
from typing import Any

# From here on Python writes a float with an exponent, and `jsonb` gives it back as an integer.
_HUGE = 1e16


def shape_of(value: Any) -> dict[str, list[int]]:
    """Only small numbers, so that it says nothing. They follow a walk in the order of the sorted names."""
    order: list[int] = []
    numbers: list[float] = []
    shuffled = False

    def walk(node: Any) -> None:
        nonlocal shuffled
        if isinstance(node, dict):
            places = {name: place for place, name in enumerate(sorted(node))}
            order.extend(places[name] for name in node)
            shuffled |= list(places) != list(node)
            node = [node[name] for name in places]
        if isinstance(node, list):
            for child in node:
                walk(child)
        elif type(node) in (int, float):
            numbers.append(node)

    walk(value)
    floats = [place for place, number in enumerate(numbers) if _is_lost(number)]
    return ({"order": order} if shuffled else {}) | ({"floats": floats} if floats else {})


def reshaped(value: Any, shape: Mapping[str, Any]) -> Any:
    """A reviewer may have edited the value since. What does not fit it is ignored."""
    order, floats, places = iter(_numbers(shape, "order")), set(_numbers(shape, "floats")), count()

    def walk(node: Any) -> Any:
        if isinstance(node, dict):
            names, written = sorted(node), _next_order(order, len(node))
            members = {name: walk(node[name]) for name in names}
            return {names[place]: members[names[place]] for place in written}
        if isinstance(node, list):
            return [walk(child) for child in node]
        return _as_float(node) if type(node) in (int, float) and next(places) in floats else node

    return walk(value)


def _is_lost(number: float) -> bool:
    return isinstance(number, float) and (
        abs(number) >= _HUGE or (not number and math.copysign(1, number) < 0)
    )


def _as_float(number: float) -> float:
    with suppress(OverflowError):
        return float(number) if abs(number) >= _HUGE else number or -0.0
    return number


def _next_order(order: Iterator[int], size: int) -> list[int]:
    places, plain = list(islice(order, size)), list(range(size))
    return places if sorted(places) == plain else plain


def _numbers(shape: Mapping[str, Any], name: str) -> list[int]:
    found = shape.get(name)
    return [one for one in found if type(one) is int] if isinstance(found, list) else []
