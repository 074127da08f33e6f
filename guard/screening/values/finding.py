"""Find the values in a text: contact values, URLs, and whole tokens of no known kind."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass

from guard.screening.redaction import find_contacts
from guard.screening.values import urls

URL = "url"
TOKEN = "token"  # noqa: S105 (a kind of value)

_WORD = r"[^\W\u3400-\u9fff]"

_GROUPS = "[0-9]{2,34}(?:[ -][0-9]{2,12}){0,7}"
_LONG_NUMBER = re.compile(rf"(?<!{_WORD})(?<!{_WORD}[-./]){_GROUPS}(?!{_WORD}|[-./]{_WORD})")
_DATE = re.compile(r"\d{4}-\d\d-\d\d|\d\d-\d\d-\d{4}")
_FEWEST_DIGITS = 8


@dataclass(frozen=True)
class Value:
    kind: str  # a kind of contact value, "url" or "token"
    text: str
    # Equal for two spellings of one value. That of a web address leaves out the scheme.
    normalised: str
    start: int
    end: int


def find_values(text: str, label: str = "") -> list[Value]:
    """Return the values in order. Only a URL can overlap another: it may hold contact values."""
    contacts = [Value(c.kind, c.text, c.normalised, c.start, c.end) for c in find_contacts(text, label)]
    starts = [contact.start for contact in contacts]
    links = []
    for start, end in urls.spans(text):
        before = bisect_right(starts, start)
        if not before or contacts[before - 1].end < end:
            links.append(Value(URL, text[start:end], urls.normalise(text[start:end]), start, end))
    found = contacts + links
    return sorted([*found, *_bare_numbers(text, found)], key=lambda value: (value.start, -value.end))


def _bare_numbers(text: str, others: list[Value]) -> Iterator[Value]:
    """A long number is one value whether or not a word beside it calls it an account."""
    covered = bytearray(len(text))
    for other in others:
        covered[other.start : other.end] = b"\1" * (other.end - other.start)
    for match in _LONG_NUMBER.finditer(text):
        groups = re.split("[ -]", match[0])
        # Sums and rows of figures have short groups only.
        is_long = sum(map(len, groups)) >= _FEWEST_DIGITS and max(map(len, groups)) > 3
        if is_long and not _DATE.match(match[0]) and not any(covered[match.start() : match.end()]):
            yield Value(TOKEN, match[0], "".join(groups), *match.span())


def find_token(text: str, token: str) -> list[Value]:
    """Return each place where `token` stands whole: "4471" is not in "PAY-4471", "4471.5" or "4471 0032"."""
    before = rf"(?<!{_WORD})(?<!{_WORD}[-./@+])" + (r"(?<!\d[ ,])" if token[:1].isdigit() else "")
    after = rf"(?!{_WORD}|[-./@+]{_WORD})" + (r"(?![ ,]\d)" if token[-1:].isdigit() else "")
    found = re.finditer(before + re.escape(token) + after, text) if token in text else ()
    return [Value(TOKEN, token, token, *match.span()) for match in found]
