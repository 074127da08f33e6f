"""Phone numbers, normalised to E.164 where the country can be told.

The numbering plans come from `phonenumbers`. Its own matcher is not used: it backtracks, and costs
hundreds of microseconds for each candidate.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from typing import Any

from phonenumbers import COUNTRY_CODE_TO_REGION_CODE, PhoneMetadata

from guard.screening.sensitive import cues
from guard.screening.sensitive.patterns import Pattern, compiled, either, load
from guard.screening.sensitive.text import Span, Text

_DATA = load("phones")
_RUN = compiled(_DATA["run"])
_NOT_A_PHONE = compiled(either(_DATA["not_phones"]))
_LAYOUTS = [(entry["country"], compiled(either(entry["pattern"]))) for entry in _DATA["layouts"]]
_ANY_LAYOUT = compiled(either([entry["pattern"] for entry in _DATA["layouts"]]))
_LAYOUT_IN_RUN = compiled(f"(?:^| )({_ANY_LAYOUT.pattern.decode()})")
_EXTENSION = compiled(r"(?:x|ext)\.?\d")
_NOT_DIGITS = bytes(byte for byte in range(256) if chr(byte) not in "0123456789")
_TRUNK_PREFIXES = {1: "1", 7: "78", 86: "0"}
_BRACKETS = [(b"(", b")"), ("（".encode(), "）".encode())]
_CUE_REACH = 40


@cache
def _metadata(country: int) -> Any:
    region = COUNTRY_CODE_TO_REGION_CODE[country][0]
    return PhoneMetadata.metadata_for_region_or_calling_code(country, region)


@cache
def _plan(country: int) -> Pattern:
    metadata = _metadata(country)
    kinds = (metadata.mobile, metadata.fixed_line, metadata.toll_free, metadata.shared_cost)
    return compiled(either([kind.national_number_pattern for kind in kinds if kind]))


def find_phones(text: Text) -> Iterator[Span]:
    for run in _RUN.finditer(text.data):
        start, end = run.span()
        start += len(_unclosed_bracket(text.data[start:end]))
        if span := _whole_run(text, start, end):
            yield span
        else:
            yield from _inside_run(text, start, end)


def _unclosed_bracket(raw: bytes) -> bytes:
    """The bracket that opens "(415-555-2671)" belongs to the sentence."""
    for opening, closing in _BRACKETS:
        if raw.startswith(opening) and closing not in raw:
            return opening
    return b""


def _whole_run(text: Text, start: int, end: int) -> Span | None:
    raw = text.data[start:end]
    if len(raw) > 32 or (text.data[end : end + 1].isalnum() and not _EXTENSION.match(text.data, end)):
        return None
    if raw.lstrip(b"(").startswith(b"+"):
        number = None if _NOT_A_PHONE.fullmatch(raw) else _international(_digits(raw))
    elif _is_named(text, start, end):
        number = _national(raw) or _named(raw)
    elif (number := _national(raw)) and not _is_free_standing(text, start, end):
        number = None
    return Span(start, end, "phone", number) if number else None


def _inside_run(text: Text, start: int, end: int) -> Iterator[Span]:
    """Numbers that only a space divides from a date, a price or another number."""
    data = text.data
    if b" " not in data[start:end]:
        return
    if data[start] == ord("+"):
        for stop in range(min(end - 1, start + 24), start + 7, -1):
            if data[stop] == ord(" ") and (span := _whole_run(text, start, stop)):
                yield span
                start = stop
                break
    for match in _LAYOUT_IN_RUN.finditer(data[start:end]):
        first, last = start + match.start(1), start + match.end(1)
        raw = data[first:last]
        # Groups divided only by spaces, among other such groups, are a table or a long account number.
        if b" " in raw and raw.replace(b" ", b"").isdigit():
            continue
        if _is_free_standing(text, first, last) and (number := _national(raw)):
            yield Span(first, last, "phone", number)


def _is_named(text: Text, start: int, end: int) -> bool:
    if not cues.named(text, "phone", start, end, _CUE_REACH):
        return False
    return text.starts_word(start) or cues.distance(text, "phone", start) == 0


def _is_free_standing(text: Text, start: int, end: int) -> bool:
    in_identifier = start > 0 and text.data[start - 1] in b"-_/#$"
    if in_identifier or cues.is_reference(text, start):
        return False
    return text.stands_alone(start, end) or (
        text.starts_word(start) and bool(_EXTENSION.match(text.data, end))
    )


def _digits(raw: bytes) -> str:
    return raw.translate(None, _NOT_DIGITS).decode()


def _international(digits: str) -> str | None:
    for size in (1, 2, 3):
        country, national = int(digits[:size]), digits[size:]
        if digits[0] != "0" and country in COUNTRY_CODE_TO_REGION_CODE:
            metadata = _metadata(country)
            if metadata.national_prefix == "0":  # "+44 (0)20 …"
                national = national.removeprefix("0")
            lengths = (10,) if country in (1, 7) else metadata.general_desc.possible_length
            return f"+{country}{national}" if len(national) in lengths and len(national) > 5 else None
    return None


def _national(raw: bytes) -> str | None:
    """Read a number laid out as one country writes them. Bare digits must also fit its numbering plan."""
    for country, layout in _LAYOUTS if _ANY_LAYOUT.fullmatch(raw) else ():
        if layout.fullmatch(raw):
            national = _without_trunk_prefix(_digits(raw), country)
            if not raw.replace(b" ", b"").isdigit() or _plan(country).fullmatch(national.encode()):
                return f"+{country}{national}"
    return None


def _without_trunk_prefix(digits: str, country: int) -> str:
    if country == 86 and len(digits) == 13:
        return digits.removeprefix("86")
    return digits[1:] if len(digits) > 10 and digits[0] in _TRUNK_PREFIXES[country] else digits


def _named(raw: bytes) -> str | None:
    """Read any digits that are introduced as a phone number."""
    digits = _digits(raw)
    if not 7 <= len(digits) <= 15 or _NOT_A_PHONE.fullmatch(raw):
        return None
    for exit_code in ("00", "011", "810"):
        if digits.startswith(exit_code) and len(digits) > 11:
            return _international(digits.removeprefix(exit_code)) or digits
    for country in (7, 1, 86) if digits[0] == "9" else (1, 7, 86):
        national = _without_trunk_prefix(digits, country)
        if len(national) >= 10 and _plan(country).fullmatch(national.encode()):
            return f"+{country}{national}"
    return (len(digits) > 10 and _international(digits)) or digits
