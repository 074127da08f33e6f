"""LangGraph's filters on values, and its conditions on namespaces."""

import operator
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from guard.errors import Invalid

_EQUALITIES = {"$eq": operator.eq, "$ne": operator.ne}
_ORDERINGS = {"$gt": operator.gt, "$gte": operator.ge, "$lt": operator.lt, "$lte": operator.le}


@dataclass(frozen=True)
class Condition:
    # None is any label.
    labels: Sequence[str | None]
    at_end: bool = False

    def holds(self, namespace: Sequence[str]) -> bool:
        if (spare := len(namespace) - len(self.labels)) < 0:
            return False
        pairs = zip(self.labels, namespace[spare if self.at_end else 0 :], strict=False)
        return all(wanted in (None, label) for wanted, label in pairs)


def passes(value: Mapping[str, Any], wanted: Mapping[str, Any]) -> bool:
    return all(_fits(value.get(name), member) for name, member in wanted.items())


def require_valid(wanted: Any) -> None:
    """For one member of a filter. A mistake is refused whether or not any item gets as far as it."""
    if not _has_operators(wanted):
        children = wanted.values() if isinstance(wanted, dict) else wanted if isinstance(wanted, list) else ()
        for child in children:
            require_valid(child)
        return
    for name, operand in wanted.items():
        if name not in _EQUALITIES | _ORDERINGS:
            known = ", ".join(_EQUALITIES | _ORDERINGS)
            raise Invalid("filter", f"Unsupported operator: {name[:100]}. Known operators: {known}.")
        if name in _ORDERINGS and _number(operand) is None:
            raise Invalid("filter", f"{name} compares numbers only.")


def _fits(value: Any, wanted: Any) -> bool:
    if _has_operators(wanted):
        return all(_compares(value, name, operand) for name, operand in wanted.items())
    if isinstance(wanted, dict):
        return isinstance(value, dict) and passes(value, wanted)
    if isinstance(wanted, list):
        return isinstance(value, list) and len(value) == len(wanted) and all(map(_fits, value, wanted))
    return bool(value == wanted)


def _has_operators(wanted: Any) -> bool:
    return isinstance(wanted, dict) and any(name.startswith("$") for name in wanted)


def _compares(value: Any, name: str, operand: Any) -> bool:
    if name in _EQUALITIES:
        return bool(_EQUALITIES[name](value, operand))
    number = _number(value)
    return number is not None and bool(_ORDERINGS[name](number, float(operand)))


def _number(value: Any) -> float | None:
    try:
        return float(value)
    except (TypeError, ValueError, OverflowError):
        return None
