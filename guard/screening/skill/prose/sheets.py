"""Lay stretches of a skill end to end, so that one pass reads them all and can still name the line."""

from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass

_GAP = "\n\n"


@dataclass(frozen=True, slots=True)
class Place:
    file: str
    line: int
    # In a comment or raw HTML, which a rendered page may not show.
    hidden: bool = False


class Sheet:
    """Each stretch is a place and the lines that start there. `joint` is the one character between lines."""

    def __init__(self, stretches: Iterable[tuple[Place, list[str]]], joint: str) -> None:
        self._starts: list[int] = []
        self._lines: list[tuple[Place, int]] = []
        parts = []
        offset = 0
        for place, lines in stretches:
            for number, line in enumerate(lines):
                self._starts.append(offset)
                self._lines.append((place, number))
                parts.append(line + (joint if number + 1 < len(lines) else _GAP))
                offset += len(parts[-1])
        self.text = "".join(parts)

    def place(self, offset: int) -> Place:
        place, number = self._lines[bisect_right(self._starts, offset) - 1]
        return Place(place.file, place.line + number, place.hidden)
