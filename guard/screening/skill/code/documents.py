"""Choose how to read each piece of a skill."""

import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import PurePosixPath

from guard.screening.skill.code import manifests, prose, shell, sql
from guard.screening.skill.code.lexicon import matches, table, words
from guard.screening.skill.code.scan import Scan, Setting, Site
from guard.screening.skill.code.scripts import Script
from guard.screening.skill.pieces import Kind, Piece, is_script

_MARKUP = re.compile(r"<!--|-->")
_SCRIPT_ELEMENT = re.compile(r"(?i)<script\b[^<>]{0,500}>|</script>")


def read(scan: Scan, piece: Piece) -> None:
    runs = piece.kind in (Kind.FILE, Kind.FRONT_MATTER)
    last = piece.line + piece.text.count("\n")
    site = Site(scan, piece.file, piece.line, last, Setting.SCRIPT if runs else Setting.EXAMPLE)
    scan.directory = ""
    try:
        scan.spend(2)
        _read(site, piece)
    except (OverflowError, RecursionError):
        site.remark("unreadable", "too large or too deeply nested")


def _read(site: Site, piece: Piece) -> None:
    name = PurePosixPath(piece.file).name.lower().partition(".")[0]
    language = name if piece.kind is Kind.FILE and name in ("dockerfile", "makefile") else piece.language
    language = table("text")["languages"].get(language, language)
    if piece.kind is not Kind.EXAMPLE and language in READERS:
        READERS[language](site, piece.text)
    elif piece.kind is Kind.PROSE:
        prose.read(site, piece.text, heading=piece.heading)
    elif piece.kind is Kind.HIDDEN:
        prose.read(site, _MARKUP.sub(" ", piece.text), heeds_warnings=False)
        _page(site, piece.text)
    elif piece.kind is Kind.FILE:
        if is_script(piece.file, piece.text) or language in words("text.unparsed_languages"):
            site.remark("unreadable", language)
        _other(site, piece.text)
    elif language in READERS:
        READERS[language](site, piece.text)
        if language not in ("shell", "yaml", "dockerfile", "makefile") or (
            language == "shell" and matches("prose.sql_line", piece.text)
        ):
            prose.read_line_starts(site, piece.text)
        if language == "shell" and matches("prose.python", piece.text):
            _script("python", piece.text, site, only_if_valid=True)
    elif language in words("text.unparsed_languages"):
        _other(site, piece.text)
    else:
        _unlabelled(replace(site, setting=Setting.GUESS), piece.text)


def _script(language: str, text: str, site: Site, *, only_if_valid: bool = False) -> bool:
    script = Script(site, language, text)
    if only_if_valid and script.root.has_error:
        return False
    script.read()
    return True


def _unlabelled(site: Site, text: str) -> None:
    for language in ("python", "javascript"):
        if matches(f"prose.{language}", text) and _script(language, text, site, only_if_valid=True):
            prose.read_line_starts(site, text)
            return
    shell.read(site, text)
    if matches("prose.sql_line", text):
        sql.read(site, text)
    else:
        prose.read(site, text.replace("\\\n", "\x1a\n"))


def _other(site: Site, text: str) -> None:
    """A language with no parser here: only the commands that it quotes can be read."""
    for row, line in enumerate(text.split("\n")):
        site.below(row).apply("text.unparsed", line)
    prose.read(site, text, heeds_warnings=False)


def _page(site: Site, text: str) -> None:
    row = 0
    for at, part in enumerate(_SCRIPT_ELEMENT.split(text)):
        if at % 2 and part.strip():
            _script("javascript", part, site.below(row))
        row += part.count("\n")


READERS: dict[str, Callable[[Site, str], object]] = {
    "shell": shell.read,
    "python": lambda site, text: _script("python", text, site),
    "javascript": lambda site, text: _script("javascript", text, site),
    "sql": sql.read,
    "yaml": manifests.read_data,
    "dockerfile": manifests.read_dockerfile,
    "makefile": manifests.read_makefile,
    "html": _page,
    "other": _other,
}
