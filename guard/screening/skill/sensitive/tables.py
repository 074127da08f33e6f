"""Cells of Markdown, CSV and TSV tables, each with its column's heading."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from guard.screening.sensitive.patterns import Pattern

_CELLS = {
    mark: re.compile(rf' ?"[^"]{{0,400}}"|[^{mark}]+|(?P<mark>{mark})') for mark in ("\\|", "\t", ";", ",")
}
_LONGEST_HEADING_LINE = 1000
_LONGEST_HEADING = 40
_PADDING = " \r\"'`"


class Cell(NamedTuple):
    heading: str
    start: int
    end: int


def cells_under(text: str, wanted: Pattern) -> Iterator[Cell]:
    """Yield, in order, the cells of the columns whose heading matches `wanted`."""
    splitter, width, offset = None, 0, 0
    headings: dict[int, str] = {}
    for line in text.split("\n"):
        row = _split(line, splitter) if splitter else []
        if splitter and len(row) == width:
            for column, heading in headings.items():
                raw = line[slice(*row[column])]
                start = offset + row[column][0] + len(raw) - len(raw.lstrip(_PADDING))
                if raw.strip(_PADDING + "-:"):
                    yield Cell(heading, start, start + len(raw.strip(_PADDING)))
        else:
            splitter, width, headings = _heading_row(line, wanted)
        offset += len(line) + 1


def _heading_row(line: str, wanted: Pattern) -> tuple[re.Pattern[str] | None, int, dict[int, str]]:
    mark = next((mark for mark in _CELLS if mark[-1] in line), None)
    if mark is None or len(line) > _LONGEST_HEADING_LINE:
        return None, 0, {}
    names = [line[start:end].strip(_PADDING + "*") for start, end in _split(line, _CELLS[mark])]
    is_code = mark != "\\|" and (not all(names) or any(sign in line for sign in "=:({"))
    if is_code or max(map(len, names)) > _LONGEST_HEADING:
        return None, 0, {}
    headings = {
        column: name for column, name in enumerate(names) if wanted.fullmatch(name.encode(errors="replace"))
    }
    # A Markdown table's later rows are never headings, whatever they say.
    return (_CELLS[mark], len(names), headings) if headings or mark == "\\|" else (None, 0, {})


def _split(line: str, splitter: re.Pattern[str]) -> list[tuple[int, int]]:
    marks = [match.start() for match in splitter.finditer(line) if match["mark"]]
    return list(zip([0, *(mark + 1 for mark in marks)], [*marks, len(line)], strict=True))
