"""Walk the strings of a JSON value, so that every part of it is screened and its shape is kept.

A path is a JSON Pointer (RFC 6901). An object member's own name has the member's path plus "~k",
which no escaped name can produce.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

NAME_SUFFIX = "~k"


@dataclass(frozen=True, slots=True)
class Leaf:
    path: str
    text: str
    # The nearest enclosing member name: "password" or "iban" tells what a bare value is.
    label: str = ""

    @property
    def is_name(self) -> bool:
        return self.path.endswith(NAME_SUFFIX)


def child_path(path: str, name: str | int) -> str:
    return f"{path}/{str(name).replace('~', '~0').replace('/', '~1')}"


def leaves(value: Any, path: str = "", label: str = "") -> Iterator[Leaf]:
    """Yield every string and member name in `value`, and every number as text."""
    if isinstance(value, dict):
        for name, member in value.items():
            member_path = child_path(path, name)
            yield Leaf(member_path + NAME_SUFFIX, name)
            yield from leaves(member, member_path, name)
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield from leaves(item, child_path(path, index), label)
    elif value is not None and not isinstance(value, bool):
        yield Leaf(path, str(value), label)


def as_text(value: Any) -> str:
    """Return the value as lines of prose, for the encoder and the keyword index."""
    return "\n".join(
        f"{leaf.label}: {leaf.text}" if leaf.label else leaf.text
        for leaf in leaves(value)
        if not leaf.is_name
    )
