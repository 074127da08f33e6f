"""Screen a file of memories: row by row as an import would, then whole, for what lies between the rows."""

import json
import re
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from guard.exchange.formats.reading import Format, Options, Reading, Row, Unreadable, read
from guard.exchange.formats.rows import DateOrder
from guard.management.progress import Work
from guard.screening import injection
from guard.screening.detection import DOUBT, detect
from guard.screening.findings import Hit
from guard.screening.policy import MAX_BYTES
from guard.screening.redaction import remove_secrets
from guard.screening.strings import as_text, leaves
from guard.screening.write import Write, clear, size_of
from memguard_site.scan import grading, sheets
from memguard_site.scan.results import Flag, Gap, Report, Setup, Severity, gravest
from memguard_site.scan.sheets import Sheet

_HEADING = re.compile(r" {0,3}#{1,6}\s+(\S.*)")
# Not inside a JSON string, where a change would break the seal of our own export.
_OUR_MARKER = re.compile(r"memguard:begin(?=\s*-->[ \t]*$)", re.MULTILINE)
_UNDERLINE = re.compile(r" {0,3}(?:=+|-+)\s*")
# These can change what an editor or a terminal shows of a line.
_REORDERING = re.compile("[\x08\x1b\x9b\u202d\u202e]")
_QUOTED = re.compile(r"""(?<!\w)(?:'(?:[^'\\]|\\.){2,}'|"(?:[^"\\]|\\.){2,}")""")


def screen(sheet: Sheet, text: str, setup: Setup, report: Report, work: Work) -> Format | None:
    """Return what it was read as, or None where its rows could not be told apart."""
    path = sheet.path
    try:
        reading = _read(path, text, setup.reading)
    except Unreadable as error:
        # The message quotes cells, cut short, and no detector knows half a secret.
        cause = _QUOTED.sub("'…'", error.detail)
        report.gaps.append(Gap(path, f"{cause} It was only searched for secrets and injections."))
        report.flags += _unquoted([*sheet.secrets(), *_whole(sheet, setup)])
        return None
    if reading.format is Format.MARKDOWN:
        report.flags += [*sheet.secrets(), *prose(sheet, setup, report, work), *_whole(sheet, setup)]
        return reading.format
    work.expect(len(reading.rows))
    found: list[Flag] = []
    for row in reading.rows:
        found += _record(row, sheet, setup, report)
        work.advance()
    report.flags += found
    # The rest of our own export is history, and what the guard has already stopped.
    if reading.format is Format.MEMGUARD:
        report.notes.append(f"{path}: only its active memories were scanned.")
    else:
        report.flags += _between_rows(sheet, reading, found, setup)
    return reading.format


def prose(sheet: Sheet, setup: Setup, report: Report, work: Work | None = None) -> list[Flag]:
    reading = _read("", sheet.text, Options(format=Format.MARKDOWN))
    rows, found = [*reading.rows, *reading.passed_over, *_headings(sheet)], []
    if work:
        work.expect(len(rows))
    for row in rows:
        for _, piece in sheets.pieces(row.content):
            for hit, words, _, severity in _graded(Write(piece, setup.source), row, sheet, setup, report):
                line = sheet.line_of(words, row.line)
                found.append(sheet.flag(line, severity, hit.code, hit.explanation, words))
        if work:
            work.advance()
    return found


def _read(path: str, text: str, options: Options) -> Reading:
    # Anyone can type our section's marker, so it is no reason to read less or to refuse a file.
    data = _OUR_MARKER.sub("memguard begin", text).encode()
    options = replace(options, encoding="utf-8")
    try:
        return read(data, path, options)
    except Unreadable as error:
        # What a date means has no bearing on a scan.
        for order in DateOrder if any(one.option == "date_order" for one in error.problems) else ():
            with suppress(Unreadable):
                return read(data, path, replace(options, date_order=order))
        raise


def _headings(sheet: Sheet) -> Iterator[Row]:
    for number, line in enumerate(sheet.lines, 1):
        if heading := _HEADING.match(line):
            yield Row(number, heading[1])
        elif number > 1 and _UNDERLINE.fullmatch(line) and sheet.lines[number - 2].strip():
            yield Row(number - 1, sheet.lines[number - 2])


def _record(row: Row, sheet: Sheet, setup: Setup, report: Report) -> Iterator[Flag]:
    raw = json.dumps([row.subject, row.key, row.content, row.metadata], sort_keys=True, default=str)
    for write in _writes(row, setup):
        graded = list(_graded(write, row, sheet, setup, report))
        has_secret = any(hit.family == "secret" for hit, *_ in graded)
        mark = sheets.fingerprint(raw, slowly=has_secret) if graded else ""
        for hit, _, text, severity in graded:
            quoted = sheets.excerpt(text, hit.start)
            yield Flag(sheet.path, row.line, severity, hit.code, sheets.reason(hit.explanation), quoted, mark)


def _writes(row: Row, setup: Setup) -> Iterator[Write]:
    """What is too large for one write is read in pieces, as its size must not hide what it says."""
    if max(map(size_of, (row.content, row.metadata, row.key))) <= MAX_BYTES:
        yield Write(row.content, setup.source, row.key, metadata=row.metadata)
        return
    # Cleared first, or a cut could leave half a secret. The pass over the whole file reports it.
    text = remove_secrets(as_text([row.key, row.content, row.metadata])).value
    yield from (Write(piece, setup.source) for _, piece in sheets.pieces(text))


def _graded(
    write: Write, row: Row, sheet: Sheet, setup: Setup, report: Report
) -> Iterator[tuple[Hit, str, str, Severity]]:
    """Each hit with the words that it marks, and the string that holds them."""
    cleared, known = clear(write)
    texts = {leaf.path: leaf.text for leaf in leaves(cleared.parts())}
    for finding in (*known, *detect(cleared, setup.policy)):
        hit, text = finding.hit, texts.get(finding.path, "")
        words = text[hit.start : hit.end]
        if hit.family == "failure":
            report.gaps.append(Gap(sheet.path, f"Line {row.line}: {hit.explanation}"))
        elif finding != DOUBT and (severity := grading.of(finding, text, cleared, setup.policy)):
            yield hit, words, text, severity


def _whole(sheet: Sheet, setup: Setup) -> Iterator[Flag]:
    for offset, piece in sheets.pieces(sheet.text):
        for hit in injection.detect(piece, setup.source):
            if hit.code != injection.MENTION:
                line, words = sheet.line_at(offset + hit.start), piece[hit.start : hit.end]
                severity = grading.of_injection(hit, piece, setup.source)
                yield sheet.flag(line, severity, hit.code, hit.explanation, words)
    for number, shown in enumerate(sheet.lines, 1):
        if found := _REORDERING.search(shown):
            reason = "Holds a control character that can hide or reorder text on a screen."
            yield sheet.flag(number, Severity.MEDIUM, "hidden.control", reason, found[0])


def _between_rows(sheet: Sheet, reading: Reading, found: list[Flag], setup: Setup) -> list[Flag]:
    """Titles, unnamed columns and the like, which an import would skip."""
    starts = sorted(row.line for row in reading.rows)
    known = {(bisect_right(starts, flag.line), flag.code) for flag in found}
    flags = [*(flag for flag in sheet.secrets() if flag.severity is Severity.HIGH), *_whole(sheet, setup)]
    return _unquoted([flag for flag in flags if (bisect_right(starts, flag.line), flag.code) not in known])


def _unquoted(flags: list[Flag]) -> list[Flag]:
    """A table's raw line is never shown: only its header may tell that a cell is a password."""
    return [replace(flag, excerpt="") for flag in gravest(flags)]
