"""Put a section between two markers in a Markdown file, and change no byte outside them."""

import codecs
import re
from collections.abc import Sequence

from markdown_it import MarkdownIt

from guard.errors import Invalid
from guard.exchange.formats import charsets

BEGIN, END = "<!-- memguard:begin -->", "<!-- memguard:end -->"
MAX_BYTES = 1024 * 1024

_BLOCKS = MarkdownIt("commonmark").disable(["reference", "inline", "text_join"])
_LINE = re.compile(r"[^\r\n]*(?:\r\n|[\r\n])|[^\r\n]+")
_LINE_END = re.compile(r"\r\n|[\r\n]")
_CODE_SPAN = re.compile(r"`+[^`]*`*")
_LIKE_A_MARKER = re.compile(
    r"<!-{0,4}\s{0,9}memguard\s{0,9}:|memguard\s{0,9}:\s{0,9}(?:begin|end)\s{0,9}-{0,4}>", re.IGNORECASE
)
# Agents read a file for an @ that begins a run of text. Inside a whole e-mail address it begins none.
_AT = re.compile(
    r"(?P<address>(?<![A-Za-z0-9.+_@\\-])[A-Za-z0-9.+_-]{0,63}[A-Za-z0-9]@[A-Za-z0-9-]{1,63}\.)|(?<!\\)(\\*)@"
)


def merge(data: bytes, lines: Sequence[str], *, opening: str = "", encoding: str = "") -> bytes:
    """Return the file with `lines` as its section. An empty file gets `opening` first.

    None of the lines may hold a line break or a comment.
    """
    text, encoding = _decoded(data, encoding)
    ends = _LINE_END.findall(text)
    newline = max(dict.fromkeys(ends), key=ends.count, default="\n")
    before, after = _around(text) or (_made_room(text, opening, newline) + BEGIN + newline, END + newline)
    merged = before + "".join(_without_imports(line) + newline for line in lines) + after
    if _around(merged) != (before, after):
        raise Invalid("markers", "The file ends inside a code block. Close it, so that a section can follow.")
    # Markdown reads "&#20013;" as the character that the file's encoding lacks.
    return merged.encode(encoding, "xmlcharrefreplace")


def _without_imports(line: str) -> str:
    # Backslashes before it are doubled, or one of them would undo the escape.
    return _AT.sub(lambda found: found["address"] or f"{found[2] * 2}\\@", line)


def _decoded(data: bytes, encoding: str) -> tuple[str, str]:
    """The text with its byte order mark and line ends, and an encoding that gives the same bytes back."""
    if len(data) > MAX_BYTES:
        raise Invalid("too_large", f"A rules file has at most {MAX_BYTES:,} bytes.")
    found = codecs.lookup(charsets.decode(data, encoding)[1]).name
    # A GBK file must not gain the longer codes of its superset.
    for name in {"gb18030": ("gbk", found), "utf-8-sig": ("utf-8",)}.get(found, (found,)):
        if (text := data.decode(name, "replace")).encode(name, "replace") == data:
            return text, name
    raise Invalid("encoding", f"The file would change if it were saved as {found}. Save it as UTF-8.")


def _made_room(text: str, opening: str, newline: str) -> str:
    if not text.lstrip("\ufeff"):
        return text + opening.replace("\n", newline)
    ends = len(_LINE_END.findall(text[len(text.rstrip("\r\n")) :]))
    return text + newline * max(2 - ends, 0)


def _around(text: str) -> tuple[str, str] | None:
    """All up to the end of the first marker's line, and all from the second's. None if there is neither."""
    lines = _LINE.findall(text)
    markers = _markers(lines)
    for place, (number, marker) in enumerate(markers):
        if place > 1:
            raise _damaged(number, "the file has more than one section")
        if marker != (BEGIN, END)[place]:
            raise _damaged(number, f"{marker} stands where {(BEGIN, END)[place]} should")
    if len(markers) == 1:
        raise _damaged(markers[0][0], f"no {END} follows")
    return ("".join(lines[: markers[0][0] + 1]), "".join(lines[markers[1][0] :])) if markers else None


def _markers(lines: list[str]) -> list[tuple[int, str]]:
    """A marker that the file only shows, in a code block or in backticks, is none."""
    fences = (one.map for one in _BLOCKS.parse("".join(lines).lstrip("\ufeff")) if one.type == "fence")
    shown = {number for fence in fences if fence for number in range(*fence)}
    found = []
    for number, line in enumerate(lines):
        if number in shown:
            continue
        if (bare := line.lstrip("\ufeff").strip()) in (BEGIN, END):
            found.append((number, bare))
        elif _is_damaged_marker(line, inside=len(found) == 1):
            raise _damaged(number, f"a marker must be alone on its line, and be {BEGIN} or {END}")
    return found


def _is_damaged_marker(line: str, *, inside: bool) -> bool:
    # A memory in the section may well speak of the markers. It cannot hold a "<!".
    return bool(_LIKE_A_MARKER.search(_CODE_SPAN.sub("", line))) and (not inside or "<!" in line)


def _damaged(index: int, cause: str) -> Invalid:
    return Invalid(
        "markers", f"Line {index + 1}: {cause}. Mend the markers; nothing was changed.", line=index + 1
    )
