"""IBANs. The country fixes the length, which tells where one ends among other words and numbers."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache

import re2
from stdnum import numdb

from guard.screening.sensitive import cues
from guard.screening.sensitive.patterns import Pattern, compiled
from guard.screening.sensitive.text import Span, Text

_START = compiled(r"\b[A-Za-z]{2} ?\d\d[ -]?[A-Za-z0-9]{3}")
_AS_DIGITS = {code: str(code - 55) for code in range(ord("A"), ord("Z") + 1)}


@cache
def _layout(country: bytes) -> Pattern | None:
    structure = numdb.get("iban").info(country.decode())[0][1].get("bban")
    if not structure:
        return None
    classes = {"n": r"\d", "a": "[A-Za-z]", "c": "[A-Za-z0-9]"}
    fields = "".join(
        f"(?:[ -]?{classes[kind]}){{{size}}}" for size, kind in re2.findall(r"(\d+)!(.)", structure)
    )
    return compiled(rf".. ?\d\d{fields}\b")


def find_ibans(text: Text) -> Iterator[Span]:
    for opening in _START.finditer(text.data):
        start = opening.start()
        layout = _layout(text.data[start : start + 2].upper())
        if not layout or not (match := layout.match(text.data, start)):
            continue
        number = match[0].translate(None, b" -").upper().decode()
        checks_out = int((number[4:] + number[:4]).translate(_AS_DIGITS)) % 97 == 1
        # A mistyped or invented IBAN still names a payee.
        if checks_out or match[0][:2].isupper() or cues.named(text, "account", start, match.end()):
            yield Span(start, match.end(), "account", number)
