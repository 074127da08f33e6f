"""Read CSV and TSV. The header is the row that names the most fields, under whichever delimiter."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from guard.exchange.formats import records, words
from guard.exchange.formats.rows import (
    Format,
    Options,
    Problem,
    Reading,
    Unreadable,
    fault,
    listed,
    quoted,
    skipped,
)

# The first never occurs, so that a file of one column may have commas in it.
_DELIMITERS = "\0,;\t|，；"
_HINT = re.compile(r'\A"?sep=(.)"?[,;\t ]*$', re.IGNORECASE | re.MULTILINE)
_HEAD_ROWS, _HEAD_CHARACTERS = 50, 64 * 1024
# The guard blocks a long text with a reason. The module's own limit would refuse the whole file.
csv.field_size_limit(2**31 - 1)


@dataclass(frozen=True)
class _Header:
    line: int
    names: list[str]
    delimiter: str
    fields: dict[str, str]


def read(text: str, options: Options) -> Reading:
    delimiters = _DELIMITERS
    if hint := _HINT.match(text):
        delimiters, text = hint[1], text[hint.end() :]
    header = _header(text[:_HEAD_CHARACTERS], delimiters, options)
    reading, names = Reading(Format.CSV), header.names
    titles = [line for line, _ in _rows(_lines(text, 0, header.line - 1), header.delimiter, strict=False)]
    _, *body = _rows(_lines(text, header.line - 1, None), header.delimiter, first=header.line)
    footers = []
    while body and _is_footer(body[-1][1], header):
        footers.append(body.pop()[0])
    repeats, found, problems = [], [], []
    width = max(index for index, name in enumerate(names) if name) + 1
    for line, cells in body:
        if cells[:width] == names[:width]:
            repeats.append(line)
        elif any(cells[width:]):
            cause = f"It has more cells than the header's {width}."
            problems.append(Problem(line, f"{cause} Put quotes round text that holds {header.delimiter!r}."))
        else:
            found.append((line, {name: cell for name, cell in zip(names, cells, strict=False) if name}))
    reading.notes += skipped("text above the header", titles) + skipped("repeats of the header", repeats)
    reading.notes += skipped("totals or remarks below the table", footers[::-1])
    for index in (index for index, name in enumerate(names[:width]) if not name):
        if any(cells[index : index + 1] not in ([], [""]) for _, cells in body):
            reading.notes.append(f"Ignored column {index + 1}, which has no name.")
    return records.fill(reading, found, options, problems)


def has_header(text: str, options: Options) -> bool:
    try:
        header = _header(text[:_HEAD_CHARACTERS], _DELIMITERS, options)
    except Unreadable:
        return False
    return len(header.fields) > 1 or bool(options.content_column)


def _lines(text: str, start: int, stop: int | None) -> Iterator[str]:
    return islice(io.StringIO(text), start, stop)


def _rows(
    lines: Iterator[str], delimiter: str, *, first: int = 1, strict: bool = True
) -> Iterator[tuple[int, list[str]]]:
    """The rows that are not blank, each with the line on which it starts."""
    reader, line = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict), first
    try:
        for cells in reader:
            if any(cells := [cell.strip().removeprefix("\ufeff") for cell in cells]):
                yield line, cells
            line = first + reader.line_num
    except csv.Error:
        cause = 'A quotation mark is not closed where its cell ends. Inside quotes, write " as "".'
        raise fault(line, cause) from None


def _header(head: str, delimiters: str, options: Options) -> _Header:
    candidates = []
    for delimiter in delimiters:
        with suppress(Unreadable):
            for line, cells in islice(_rows(io.StringIO(head), delimiter, strict=False), _HEAD_ROWS):
                candidates.append(_Header(line, cells, delimiter, records.fields_of(cells, options)))
    if not candidates:
        raise fault(None, "The file is empty.")
    header = max(
        candidates,
        key=lambda one: (len(one.fields), "content" in one.fields, -one.line, len(one.names)),
    )
    if not header.fields:
        header = max(candidates, key=lambda one: (sum(map(bool, one.names)), -one.line))
    named = listed([quoted(name) for name in header.names if name])
    if "content" not in header.fields:
        wanted = quoted(options.content_column) if options.content_column else "content, memory or text"
        cause = f"No column is named {wanted}. The header seems to be {named}."
        raise fault(header.line, f"{cause} Set the content column, or add a header.", "content_column")
    if options.subject_column and "subject" not in header.fields:
        cause = f"No column is named {quoted(options.subject_column)}. The header is {named}."
        raise fault(header.line, cause, "subject_column")
    counts = Counter(words.folded(name) or name for name in header.names if name)
    if doubled := [name for name in header.names if counts[words.folded(name) or name] > 1]:
        raise fault(header.line, f"Two columns are named {quoted(doubled[0])}. Rename or remove one.")
    return header


def _is_footer(cells: list[str], header: _Header) -> bool:
    first = next(cell for cell in cells if cell).casefold()
    if re.fullmatch(r"\(?\d+ rows?(?: affected)?\)?", first):
        return True
    content = dict(zip(header.names, cells, strict=False)).get(header.fields["content"], "")
    if (
        len(header.names) > 1
        and not re.search(r"[^\W\d]", content)
        and first.startswith(words.listed("footers"))
    ):
        return not content or first.rstrip(":： ") in words.listed("footers")
    return content.casefold().rstrip(":：0123456789 ") in words.listed("footers")
