"""Read a JSON member's name as context for its value."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import Any

from guard.screening.sensitive.patterns import load
from guard.screening.sensitive.text import BLANK, Text, fold

LONGEST = 80

# RE2 has no look-around. This has no repetition, so it is linear in any engine.
_WORD_BREAK = re.compile(r"(?<=[a-zа-я])(?=[A-ZА-Я])|(?<=[A-Z])(?=[A-Z][a-z])|[_.:/-]")
_NAMING = load("words")["naming_members"]
_GENERIC = frozenset(load("words")["generic_members"])
_COLLECTIONS = frozenset(load("words")["password_collections"])


@lru_cache(maxsize=1024)
def words(name: str) -> str:
    """Return "db password" for "dbPassword" or "DB_PASSWORD"."""
    plain = Text(name).data.replace(BLANK, b"?").decode() if "[" in name else fold(name)
    return " ".join(_WORD_BREAK.sub(" ", plain).lower().split())


def member_label(outer: str, name: str) -> str:
    """Return the label for a member's value. A vague name, such as "number", extends the outer one."""
    own = words(name[-LONGEST:])
    if outer in _COLLECTIONS:
        return f"{own} password"
    return f"{outer} {own}"[-LONGEST:].strip() if own in _GENERIC else own


def stated_name(members: dict[str, Any]) -> str | None:
    """Return "DB_PASSWORD" for {"name": "DB_PASSWORD", "value": …}."""
    names = (members[naming] for naming in _NAMING if isinstance(members.get(naming), str))
    return next(names, None)
