"""The word lists of all languages as one, and the form of a text that they are matched against."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from typing import Any

import yaml

LANGUAGES = ("en", "ru", "zh")
_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff]")
_WIDE = re.compile("[\u00a0\u2000-\u200a\u202f\u3000\uff01-\uff5e\uffe5]")
_CAMEL = re.compile(r"(?<=[a-z]{2})(?=[A-Z][a-z])")
_LETTER = "[a-zа-я]"


def plain(text: str) -> str:
    """Lower case and ordinary widths. Full NFKC would let one character grow into eighteen."""
    text = _WIDE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), _INVISIBLE.sub("", text))
    return _CAMEL.sub(" ", text).lower().replace("ё", "е").replace("_", " ").replace("’", "'")


@cache
def _lists() -> list[Any]:
    folder = files("guard.screening") / "data" / "classes"
    return [yaml.safe_load((folder / f"{name}.yaml").read_text(encoding="utf-8")) for name in LANGUAGES]


@cache
def phrases(section: str, name: str) -> tuple[str, ...]:
    return tuple(
        phrase.strip() for lists in _lists() for line in lists[section][name] for phrase in line.split(",")
    )


@cache
def pattern(section: str, name: str) -> re.Pattern[str]:
    return any_of(phrases(section, name))


def any_of(found: Iterable[str]) -> re.Pattern[str]:
    """Whole words where the script has spaces, and the longest phrase first."""
    ordered = sorted(set(found), key=len, reverse=True)
    spaced, unspaced = (
        "|".join(re.escape(one) for one in ordered if (one[0] < "\u2e80") is has_spaces) or "(?!)"
        for has_spaces in (True, False)
    )
    return re.compile(f"(?<!{_LETTER})(?:{spaced})(?!{_LETTER})|{unspaced}")
