"""Load the data files, and compile their patterns with RE2.

Patterns run on UTF-8 bytes: given a `str`, the RE2 wrapper encodes all of it again on every
search, which makes a search for each candidate quadratic.
"""

from __future__ import annotations

from functools import cache
from typing import Any

import re2

from classifier.data_files import read_yaml

Pattern = Any  # RE2 ships no types

OPTIONS = re2.Options()
OPTIONS.max_mem = 32 << 20  # a ceiling; below it, the larger patterns fall back to a much slower engine
_TERM = re2.compile(r"<<(\w+)>>")


@cache
def load(name: str) -> Any:
    return read_yaml(__package__, f"data/{name}.yaml")


def either(alternatives: str | list[Any] | dict[str, Any]) -> str:
    """Join a pattern, a list of patterns or a list for each language into one group."""
    if isinstance(alternatives, str):
        return f"(?:{alternatives})"
    parts = alternatives.values() if isinstance(alternatives, dict) else alternatives
    return "(?:" + "|".join(either(part) for part in parts) + ")"


def expand(pattern: str) -> str:
    """Replace each `<<name>>` with that entry of terms.yaml."""
    return str(_TERM.sub(lambda match: expand(either(load("terms")[match[1]])), pattern))


def compiled(pattern: str) -> Pattern:
    return re2.compile(expand(pattern).encode(), OPTIONS)
