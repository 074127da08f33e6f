"""The data files, as word sets and RE2 patterns."""

from functools import cache
from typing import Any

import re2

from classifier.data_files import read_yaml


@cache
def table(name: str) -> Any:
    return read_yaml(__package__, f"data/{name}.yaml")


@cache
def words(name: str) -> frozenset[str]:
    """`name` is "file.key", of an entry whose words are parted by spaces."""
    file, key = name.split(".")
    return frozenset(table(file)[key].split())


def compiled(alternatives: str | list[str]) -> Any:
    listed = [alternatives] if isinstance(alternatives, str) else alternatives
    return re2.compile(("(?s)" + "|".join(f"(?:{each})" for each in listed)).encode())


@cache
def pattern(name: str) -> Any:
    file, key = name.split(".")
    return compiled(table(file)[key])


def encoded(text: str) -> bytes:
    return text.encode(errors="replace")


def matches(name: str, text: str) -> bool:
    return pattern(name).search(encoded(text)) is not None


class Rules:
    """Rows that each have a `match`, all tried in one pass."""

    def __init__(self, rows: list[dict[str, Any]]) -> None:
        self._rows = rows
        self._exceptions = {at: compiled(row["unless"]) for at, row in enumerate(rows) if "unless" in row}
        options = re2.Options()
        options.max_mem = 64 << 20
        self._set = re2.Set.SearchSet(options)
        for row in rows:
            self._set.Add(compiled(row["match"]).pattern)
        self._set.Compile()

    def matching(self, text: str) -> list[dict[str, Any]]:
        data = encoded(text)
        return [
            self._rows[at]
            for at in sorted(self._set.Match(data) or ())
            if at not in self._exceptions or not self._exceptions[at].search(data)
        ]


@cache
def rules(name: str) -> Rules:
    file, key = name.split(".")
    return Rules(table(file)[key])
