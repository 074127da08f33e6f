"""Cut a view of a text into sentences, whether it is prose, a page, or JSON held in a string."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from guard.screening.views import View

# Cues further apart than this say little about each other, so longer runs are read in windows.
_WINDOW = 480
_OVERLAP = 160

# Every repeat is bounded, which keeps the scan linear.
_BREAK = re.compile(
    r"""(?=["'{}|<\n.!?;。])(?:
    (?P<member>["'](?P<name>[^"'\n]{1,60})["']\ ?:\ ?\[?(?:["']|(?=[\[{\d\n]|true|false|null|none)))
    |(?P<field>["']\ ?,\s{0,3}(?=["'])|["']\ ?\]|[{}|]
        |</?(?:p|div|li|br|td|tr|h\d|title|body|script|style)\b[^<>]{0,200}>|<!--)
    |(?P<line>\n(?!\ ?\n))
    |(?P<stop>[.!?]{1,3}(?=[\s"')\]一-鿿]|$)|。|\n\ ?\n)
    |(?P<clause>;)
    |(?P<glued>\.(?=[a-zа-я]{2,20}[ ,]))
    )""",
    re.VERBOSE,
)
_ABBREVIATION = re.compile(r"\b(?:\w|mrs?|ms|dr|ltd|inc|co|corp|no|acct|vs|etc|руб|тыс|тел|ул|эл|им|сч)$")
_PADDING = " \n\"',"


@dataclass(slots=True)
class Sentence:
    view: View
    start: int
    end: int
    # The member name or key that it stands under.
    label: str
    # Whether it follows the sentence before it within one field.
    continues: bool

    @property
    def text(self) -> str:
        return self.view.text[self.start : self.end]


def sentences(view: View, original: str, label: str) -> Iterator[Sentence]:
    """Yield the sentences in order. At a doubtful break, yield the parts and then also the whole."""
    start = whole_start = 0
    name, continues = label, False
    for found in _BREAK.finditer(view.text):
        kind = found.lastgroup
        if kind == "glued" and not _capital_at(view, original, found.end()):
            continue
        end = found.end() if kind == "stop" else found.start()
        if end - start > 1:
            yield from _windows(view, start, end, name, continues)
        in_prose = kind not in ("member", "field")
        doubtful = in_prose and _is_doubtful(found, view, original)
        if not doubtful and whole_start < start:
            yield from _windows(view, whole_start, end, name, True)
        start = found.end()
        whole_start = whole_start if doubtful else start
        continues = in_prose
        if not in_prose:
            name = found["name"] or label
    yield from _windows(view, start, len(view.text), name, continues)
    if whole_start < start < len(view.text):
        yield from _windows(view, whole_start, len(view.text), name, True)


def _is_doubtful(found: re.Match[str], view: View, original: str) -> bool:
    """Say whether the sentence may go on: after a wrapped line, a semicolon or an abbreviation."""
    before = view.text[max(0, found.start() - 6) : found.start()]
    if found.lastgroup == "line":
        after = view.text[found.end() : found.end() + 2].lstrip()[:1]
        if before.rstrip().endswith((":", ",")):
            return True
        goes_on = after.isalnum() and before.rstrip()[-1:].isalnum()
        return goes_on and not _capital_at(view, original, view.text.index(after, found.end()))
    return found[0] == ";" or (found[0] == "." and bool(_ABBREVIATION.search(before)))


def _capital_at(view: View, original: str, offset: int) -> bool:
    if len(view.text) == len(original):
        return original[offset].isupper()
    return original[view.span(offset, offset + 1)[0]].isupper()


def _windows(view: View, start: int, end: int, label: str, continues: bool) -> Iterator[Sentence]:
    text = view.text[start:end]
    end = start + len(text.rstrip(_PADDING))
    start += len(text) - len(text.lstrip(_PADDING))
    while end - start > _WINDOW:
        yield Sentence(view, start, start + _WINDOW, label, continues)
        start, continues = start + _WINDOW - _OVERLAP, True
    if start < end:
        yield Sentence(view, start, end, label, continues)
