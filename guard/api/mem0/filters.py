"""Mem0's filter language. It is applied to what a memory says once its contact values are in place."""

import operator
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from classifier import MemoryType
from guard.api.mem0 import options, scopes
from guard.api.mem0.scopes import IDS, WILDCARD
from guard.errors import Invalid

MAX_CONDITIONS = 100
MAX_VALUES = 1000
DATES = ("created_at", "updated_at")
_ALIASES = {"timestamp": "created_at", "memory_ids": "id", "memory_id": "id", "keywords": "memory"}
_NAMES = (*IDS, *DATES, "id", "memory", "categories", "metadata")
_ORDERS = {"gt": operator.gt, "gte": operator.ge, "lt": operator.lt, "lte": operator.le}
_OPPOSITES = {"ne": "eq", "nin": "in"}
_OPERATORS = ("eq", "in", "contains", "icontains", *_OPPOSITES, *_ORDERS)
_JOINS: dict[str, Callable[[Iterator[bool]], bool]] = {
    "AND": all,
    "OR": any,
    "NOT": lambda results: not any(results),
}


@dataclass(frozen=True)
class Condition:
    path: tuple[str, ...]
    # `in`, `any` for the wildcard, `contains`, `icontains`, or an order.
    operator: str
    value: Any = None

    def holds(self, row: Mapping[str, Any]) -> bool:
        found: Any = row
        for name in self.path:
            found = found.get(name) if isinstance(found, Mapping) else None
        if self.operator == "any":
            return found not in (None, [])
        return any(map(self._fits, [found, *found] if isinstance(found, list) else [found]))

    def _fits(self, found: Any) -> bool:
        if self.operator == "in":
            return any(_equal(found, one) for one in self.value)
        if self.operator in _ORDERS:
            found = _as_precise_as(found, self.value)
            comparable = {type(found), type(self.value)} <= {int, float} or type(found) is type(self.value)
            return comparable and bool(_ORDERS[self.operator](found, self.value))
        if not isinstance(found, str):
            return False
        return (
            self.value in found if self.operator == "contains" else self.value.casefold() in found.casefold()
        )


@dataclass(frozen=True)
class Group:
    join: str
    members: list["Filter"]

    def holds(self, row: Mapping[str, Any]) -> bool:
        return _JOINS[self.join](member.holds(row) for member in self.members)


Filter = Condition | Group


def of_request(given: Mapping[str, Any]) -> Filter:
    """`filters`, and the options that are short for one."""
    short = {name: given[name] for name in IDS if name in given}
    short |= {name: given[name] for name in ("metadata", "categories") if given.get(name)}
    ends = {"gte": given.get("start_date"), "lte": given.get("end_date")}
    if period := {name: value for name, value in ends.items() if value is not None}:
        short["created_at"] = period
    found = Group("AND", [_filter(part) for part in (given["filters"], short) if part])
    if sum(1 for _ in conditions(found)) > MAX_CONDITIONS:
        raise _refusal(f"The limit is {MAX_CONDITIONS} conditions.")
    return found


def conditions(node: Filter) -> Iterator[Condition]:
    if isinstance(node, Condition):
        yield node
    else:
        for member in node.members:
            yield from conditions(member)


def _filter(given: Any) -> Filter:
    if not isinstance(given, dict) or not given:
        raise _refusal("Each filter must be an object that is not empty.")
    return Group("AND", [_entry(str(name), value) for name, value in given.items()])


def _entry(name: str, value: Any) -> Filter:
    if name in _JOINS:
        members = value if isinstance(value, list) else [value]
        if not 0 < len(members) <= MAX_CONDITIONS:
            raise _refusal(f"{name} takes 1 to {MAX_CONDITIONS} filters.")
        return Group(name, [_filter(member) for member in members])
    first, *rest = name.split(".")
    first = _ALIASES.get(first, first)
    if first not in _NAMES or (rest and first != "metadata"):
        known = ", ".join([*_JOINS, *_NAMES, *_ALIASES])
        raise _refusal(f"Unknown field `{name[:100]}`. Put your own under `metadata`. Known fields: {known}.")
    return _field(
        (first, *rest), {"icontains": value} if name == "keywords" and isinstance(value, str) else value
    )


def _field(path: tuple[str, ...], value: Any) -> Filter:
    if value == WILDCARD:
        return Condition(path, "any")
    if not isinstance(value, dict):
        return _comparison(path, "in" if isinstance(value, list) else "eq", value)
    if not value:
        raise _refusal(f"`{path[0]}` has an empty condition.")
    if path[0] == "metadata" and (len(path) == 1 or value.keys().isdisjoint(_OPERATORS)):
        return Group("AND", [_field((*path, name), inner) for name, inner in value.items()])
    return Group("AND", [_comparison(path, name, inner) for name, inner in value.items()])


def _comparison(path: tuple[str, ...], name: str, value: Any) -> Filter:
    if name not in _OPERATORS:
        raise _refusal(f"Unknown operator `{name[:100]}`. Known operators: {', '.join(_OPERATORS)}.")
    if path == ("metadata",):
        raise _refusal("`metadata` takes an object.")
    if name in _OPPOSITES:
        return Group("NOT", [_comparison(path, _OPPOSITES[name], value)])
    if name == "eq":
        return (
            Condition(path, "any") if value == WILDCARD else Condition(path, "in", [_value(path[0], value)])
        )
    if name == "in":
        if not isinstance(value, list) or not 0 < len(value) <= MAX_VALUES:
            raise _refusal(f"A list for `{path[0]}` must have 1 to {MAX_VALUES:,} values.")
        return Condition(path, name, [_value(path[0], one) for one in value])
    wanted = (str, int, float) if name in _ORDERS else (str,)
    if type(value) not in wanted or value == "" or (path[0] in DATES and name not in _ORDERS):
        raise _refusal(f"`{name}` cannot compare `{path[0]}` with that value.")
    return Condition(path, name, _value(path[0], value))


def _value(name: str, value: Any) -> Any:
    if name in IDS:
        return scopes.identifier(name, value)
    if name in DATES and (value := options.day(value) or options.moment(value)) is None:
        raise _refusal(f"`{name}` takes an ISO 8601 date or time, or Unix seconds.")
    if name == "categories" and value not in list(MemoryType):
        raise _refusal(f"The categories are MemGuard's types: {', '.join(MemoryType)}.")
    return value


def _equal(found: Any, wanted: Any) -> bool:
    return bool(_as_precise_as(found, wanted) == wanted) and isinstance(found, bool) == isinstance(
        wanted, bool
    )


def _as_precise_as(found: Any, wanted: Any) -> Any:
    """A date stands for the whole of its day."""
    return found.date() if isinstance(found, datetime) and not isinstance(wanted, datetime) else found


def _refusal(detail: str) -> Invalid:
    return Invalid("filter", f"filters: {detail}")
