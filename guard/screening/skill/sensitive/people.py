"""People's names next to personal details.

Patterns find the details and the lines near them that could hold a name; the model says whether one does.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from classifier import encoder
from classifier.learned import networks
from classifier.vocabulary import EntityKind
from guard.screening.sensitive.patterns import Pattern
from guard.screening.skill.sensitive.identifiers import CREDIT, ROLE
from guard.screening.skill.sensitive.lists import load, pattern
from guard.screening.skill.sensitive.tables import cells_under

# In bytes that the model reads, and a charge for each call. Time would make the result depend on the load.
BUDGET = 60_000
_CALL = 40
# Bytes, which even in Chinese or in digits come to about the model's 128 tokens at most.
_WINDOW, _STEP = 200, 150
_REACH = 240
_LINES = 4

_DETAILS = {kind: pattern("details", kind) for kind in load("details")["kinds"]}
_COLUMN = pattern("details", "column")
# Fixtures are full of these, so they count only beside a full name.
_WEAK = ("email", "phone", "reference")
_FULL_NAME = pattern("names", "full_name")
_ANY_NAME = pattern("names", "any_name")
_STOCK = pattern("names", "stock")
_NOT_A_PERSON = pattern("names", "not_a_person")
_EPONYM = pattern("names", "eponym")
_NAME_FIELD = pattern("names", "name_field")
_MARKUP = re.compile(r"[\s\"`*{}\[\]<>]+")
_DIVIDERS = re.compile(r" ?[|,;] ?")
_ADDRESSES = re.compile(r"[\w.+-]{1,64}@[\w.-]{1,100}|\[redacted:\w{1,20}\]|https?://\S{1,200}")


class OverBudgetError(Exception):
    def __init__(self, line: int) -> None:
        self.line = line


class Detail(NamedTuple):
    start: int
    end: int
    kind: str


@dataclass
class NameReader:
    """Reads the files of one skill, on one budget."""

    encoder_dir: Path
    budget: int = BUDGET
    _read: dict[str, list[str]] = field(default_factory=dict)

    def people(self, data: bytes) -> Iterator[tuple[int, str]]:
        """Yield the line of each name that stands near a detail, and the detail's kind."""
        starts = list(accumulate((len(line) + 1 for line in data.split(b"\n")), initial=0))
        seen: set[tuple[int, bool]] = set()
        for detail in _details(data):
            own = bisect_right(starts, detail.start)
            for line, start, end in _windows(starts, own, detail):
                is_weak = detail.kind in _WEAK or line != own
                if (start, is_weak) in seen:
                    continue
                seen.add((start, is_weak))
                if self._names_someone(data[start:end], line, is_weak):
                    yield line, detail.kind

    def _names_someone(self, window: bytes, line: int, needs_full_name: bool) -> bool:
        if needs_full_name and CREDIT.search(window):
            return False
        # The model learnt from chat, so markup is turned into a plain list.
        plain = _ADDRESSES.sub(" ", _EPONYM.sub(b" ", window).decode(errors="ignore"))
        plain = _DIVIDERS.sub(", ", _MARKUP.sub(" ", plain)).strip(" ,")
        shape = _FULL_NAME if needs_full_name else _ANY_NAME
        if not shape.search(plain.encode()):
            return False
        if any(_is_someone(name.encode(), shape) for name in self._persons(plain, line)):
            return True
        # Among codes and numbers it misses names, or half of one, that it knows when they stand alone.
        fields = (match[1] for match in _NAME_FIELD.finditer(window))
        return any(_is_someone(name, shape) and self._persons(name.decode(), line) for name in fields)

    def _persons(self, text: str, line: int) -> list[str]:
        if text not in self._read:
            self.budget -= len(text.encode()) + _CALL
            if self.budget < 0:
                raise OverBudgetError(line)
            found = networks.names(encoder.load(self.encoder_dir), text)
            self._read[text] = [
                text[name.start : name.end] for name in found if name.kind is EntityKind.PERSON
            ]
        return self._read[text]


def _is_someone(name: bytes, shape: Pattern) -> bool:
    return bool(shape.search(name)) and not _STOCK.fullmatch(name) and not _NOT_A_PERSON.search(name)


def _details(data: bytes) -> list[Detail]:
    details = [
        Detail(match.start(), match.end(), kind)
        for kind, finder in _DETAILS.items()
        for match in finder.finditer(data)
        if kind != "email" or not ROLE.fullmatch(match[0].partition(b"@")[0])
    ]
    text = data.decode()
    read = offset = 0
    for cell in cells_under(text, _COLUMN):
        offset += len(text[read : cell.start].encode())
        read = cell.start
        details.append(Detail(offset, offset, "table"))
    return sorted(details)


def _windows(starts: list[int], own: int, detail: Detail) -> Iterator[tuple[int, int, int]]:
    """Yield (line, start, end) near a detail. Windows lie on a grid, so that neighbours share them."""
    spread = 0 if detail.kind == "table" else _LINES
    low, high = detail.start - _REACH, min(detail.end, detail.start + _REACH) + _REACH
    for line in range(max(1, own - spread), min(len(starts), own + spread + 1)):
        first, last = starts[line - 1], starts[line] - 1
        if last <= low:
            continue
        for start in range(first + max(0, low - first) // _STEP * _STEP, min(last, high), _STEP):
            yield line, start, min(last, start + _WINDOW)
            if start + _WINDOW >= last:
                break
