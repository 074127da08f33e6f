"""The names that people give to columns, and the words in their dates, from one file a language."""

import re
import unicodedata
from functools import cache
from pathlib import Path
from typing import Any

import yaml


@cache
def _languages() -> list[dict[str, Any]]:
    files = sorted(Path(__file__).with_name("wordlists").glob("*.yaml"))
    return [yaml.safe_load(path.read_text(encoding="utf-8")) for path in files]


def folded(name: str) -> str:
    """The same for "User ID", "user_id" and "userId *". A remark in brackets does not count."""
    name = unicodedata.normalize("NFKC", name[:200]).casefold().replace("ё", "е")
    return re.sub(r"(?<=.)\([^()]*\)|[\W_]", "", name)


@cache
def columns() -> dict[str, tuple[str, int]]:
    """Each folded name's field, and its rank among that field's names: the lowest wins."""
    return {
        folded(name): (field, rank)
        for language in _languages()
        for field, names in language["columns"].items()
        for rank, name in enumerate(names)
    }


@cache
def date_words() -> list[tuple[re.Pattern[str], str]]:
    return [
        (re.compile(pattern, re.IGNORECASE), english)
        for language in _languages()
        for pattern, english in language.get("dates", {}).items()
    ]


@cache
def listed(name: str) -> tuple[str, ...]:
    return tuple(word for language in _languages() for word in language[name])
