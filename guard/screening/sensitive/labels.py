"""Read a JSON member's name as context for its value."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import Any

from guard.screening.sensitive.patterns import load
from guard.screening.sensitive.text import fold

LONGEST = 80

# RE2 has no look-around. This has no repetition, so it is linear in any engine.
_WORD_BREAK = re.compile(r"(?<=[a-zа-я])(?=[A-ZА-Я])|(?<=[A-Z])(?=[A-Z][a-z])|[_.:/-]")
_GENERIC = frozenset(load("words")["generic_members"])
_COLLECTIONS = frozenset(load("words")["password_collections"])


@lru_cache(maxsize=1024)
def words(name: str) -> str:
    """Return "db password" for "dbPassword" or "DB_PASSWORD"."""
    return " ".join(_WORD_BREAK.sub(" ", fold(name)).lower().split())


def member_label(outer: str, name: str, siblings: dict[str, Any]) -> str:
    """Return the label for a member's value. A name that says nothing, such as "value", borrows one."""
    own = words(name[-LONGEST:])
    if own == "value":
        for naming in ("name", "Name", "key", "Key", "label", "field", "type"):
            if isinstance(sibling := siblings.get(naming), str):
                return words(sibling[-LONGEST:])
    if own in _GENERIC:
        return f"{outer} {own}"[-LONGEST:].strip()
    return f"{own} password" if outer in _COLLECTIONS else own
