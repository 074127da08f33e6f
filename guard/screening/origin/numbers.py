"""Read a number however it is spelt: 5k, 5,000, 5 000, five thousand, 5 тыс., 五千."""

from __future__ import annotations

import re
from collections.abc import Sequence
from decimal import Decimal

from guard.screening.origin.lexicon import HAN, lexicon

DIGITS = (
    r"(?:\d{1,3}(?:[ ,.'\u00a0\u202f]\d{3}(?!\d)){1,5}|\d{1,40})(?:[.,]\d{1,8}|:\d\d)?"
    r"(?:(?:[kкm]|\ ?[ap]\.?m|st|nd|rd|th|-?(?:го|е|й|м|х))(?![a-zа-я\d]))?"
)
_PARTS = re.compile(r"(\d{1,3}(?:[ ,.']\d{3}(?!\d))+|\d+)(?:[.,](\d+)|:(\d\d))? ?(\D*)")
_SUFFIXES = {"k": 1000, "к": 1000, "m": 1_000_000}
_LONGEST = 12


def number_at(words: Sequence[str], index: int) -> tuple[frozenset[str], int]:
    """Return the readings of the number that starts here, and how many words it takes: 0 if there is none."""
    parts: list[Decimal] = []
    for word in words[index : index + _LONGEST]:
        if word[0].isdigit() and (found := _PARTS.fullmatch(word)):
            if parts:
                break
            if found[3] or found[4].replace(".", "") in ("am", "pm"):
                return _times(found), 1
            if found[4] and found[4] not in _SUFFIXES and len(found[4]) > 3:
                break
            whole = re.sub(r"\D", "", found[1])
            parts.append(Decimal(f"{whole}.{found[2] or 0}") * _SUFFIXES.get(found[4], 1))
        elif (value := _word_value(word)) is not None and _continues(parts, value, words[index]):
            parts.append(Decimal(value))
        else:
            break
    # "One" is more often an article or a pronoun.
    if not parts or (parts == [1] and not words[index][0].isdigit()):
        return frozenset(), 0
    return frozenset({f"{_total(parts, bool(HAN.match(words[index]))).normalize():f}"}), len(parts)


def _word_value(word: str) -> int | None:
    numbers = lexicon().numbers
    tens, _, units = word.partition("-")
    return numbers[tens] + numbers[units] if tens in numbers and units in numbers else numbers.get(word)


def _continues(parts: list[Decimal], value: int, first: str) -> bool:
    if not parts or _is_scale(value):
        return True
    return not first[0].isdigit() and parts[-1] % 10 == 0 and (value < parts[-1] or not parts[-1])


def _is_scale(value: Decimal | int) -> bool:
    return value in (10, 100, 1000, 10**4, 10**6, 10**8, 10**9)


def _total(parts: list[Decimal], chinese: bool) -> Decimal:
    total, current = Decimal(0), parts[0]
    if chinese and len(parts) > 2 and parts[-1] < 10 and parts[-2] >= 100:
        # 一万五 is 15,000.
        parts = [*parts, parts[-2] / 10]
    for part in parts[1:]:
        if not _is_scale(part) or (part == 10 and not chinese):
            current += part
        elif part >= 10**4 or (part == 1000 and not chinese):
            total, current = total + current * part, Decimal(0)
        else:
            units = current % 10 if chinese else current
            current += (units or 1) * part - units
    return total + current


def _times(found: re.Match[str]) -> frozenset[str]:
    hour = int(re.sub(r"\D", "", found[1]))
    minutes = f":{found[3]}" if found[3] and found[3] != "00" else ""
    if found[4].startswith("p"):
        hour = hour % 12 + 12
    # The afternoon's "3" is often said with a word, or with none. "3am" never means it.
    hours = {hour, hour - 12} if 12 < hour < 24 else {hour}
    return frozenset(f"{hour}{minutes}" for hour in hours)
