"""Walk the strings of a JSON value, so that every part of it is screened and its shape is kept.

A path is a JSON Pointer (RFC 6901). An object member's own name has the member's path plus "~k",
which no escaped name can produce. A very long name is cut, with a checksum.
"""

from __future__ import annotations

import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Any

NAME_SUFFIX = "~k"
# A name is repeated for everything below it, so a long one would cost quadratic time.
LONGEST_NAME = 80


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
    if isinstance(name, str) and len(name) > LONGEST_NAME:
        name = f"{name[:LONGEST_NAME]}…{zlib.crc32(name.encode(errors='surrogatepass')):08x}"
    return f"{path}/{str(name).replace('~', '~0').replace('/', '~1')}"


def leaves(value: Any, path: str = "", label: str = "") -> Iterator[Leaf]:
    """Yield every string and member name in `value`, and every number as text."""
    if isinstance(value, dict):
        for name, member in value.items():
            member_path = child_path(path, name)
            yield Leaf(member_path + NAME_SUFFIX, name)
            yield from leaves(member, member_path, name[-LONGEST_NAME:])
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield from leaves(item, child_path(path, index), label)
    elif value is not None and not isinstance(value, bool):
        yield Leaf(path, str(value), label)


def as_text(value: Any) -> str:
    """Return the value as lines of prose, for the encoder and the keyword index."""
    if isinstance(value, str):
        return value
    values = (leaf for leaf in leaves(value) if not leaf.is_name)
    return "\n".join(
        (f"{label}: " if label else "") + "\n".join(leaf.text for leaf in group)
        for label, group in groupby(values, lambda leaf: leaf.label)
    )
