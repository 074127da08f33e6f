"""Read a file of memories in any format that can be imported."""

import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import PurePath

from guard.exchange.formats import archive, charsets, markdown, mem0, own, tables
from guard.exchange.formats.rows import DateOrder, Format, Options, Problem, Reading, Row, Unreadable, fault

__all__ = ["SUFFIXES", "Format", "Options", "Problem", "Reading", "Row", "Unreadable", "read"]

_HEAD = 8192
SUFFIXES = {
    **dict.fromkeys((".csv", ".tsv", ".tab"), Format.CSV),
    **dict.fromkeys((".json", ".jsonl", ".ndjson"), Format.MEM0),
    **dict.fromkeys((".md", ".mdc", ".markdown"), Format.MARKDOWN),
}
_READERS: dict[Format, Callable[[str, Options], Reading]] = {
    Format.CSV: tables.read,
    Format.MEM0: mem0.read,
    Format.MARKDOWN: markdown.read,
    Format.MEMGUARD: own.read,
}


def read(data: bytes, name: str, options: Options | None = None) -> Reading:
    """Give all of the file's rows, or raise `Unreadable`. A row's subject is blank if nothing names one."""
    options = options or Options()
    for option, choices in (("format", Format), ("date_order", DateOrder)):
        if getattr(options, option) not in ("", *choices):
            raise fault(None, f"The {option.replace('_', ' ')} must be one of: {', '.join(choices)}.", option)
    text, encoding = charsets.decode(data, options.encoding)
    found = _format(text, name, options)
    reading = _READERS[found](text if found is Format.MARKDOWN else _unfenced(text), options)
    options.require_room(len(reading.rows))
    rows = [row if row.subject else replace(row, subject=options.subject) for row in reading.rows]
    return replace(reading, rows=rows, encoding=encoding)


def _unfenced(text: str) -> str:
    """What was copied from a chat may still stand in its code block."""
    opening, body = re.match(r"```\w* *(?=\n)", text), text.rstrip()
    return body[opening.end() : -len("```")] if opening and body.endswith("\n```") else text


def _format(text: str, name: str, options: Options) -> Format:
    # Turned into a JSON array it is no longer sound, but its own reader says so best.
    if archive.is_archive(_unfenced(text)[:_HEAD].lstrip("[ \n")):
        return Format.MEMGUARD
    if named := options.format or SUFFIXES.get(PurePath(name).suffix.lower()):
        return Format(named)
    if re.match(r'\s*(?:\{|\[\s*[{"\]])', text):
        return Format.MEM0
    # Excel saves "Unicode text" as .txt.
    return Format.CSV if tables.has_header(text, options) else Format.MARKDOWN
