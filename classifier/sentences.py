"""Cut a text into sentences, keeping its own offsets and capitals."""

from __future__ import annotations

import re
from collections.abc import Iterator

# Chinese has no blanks, so each character is a word.
WORD = re.compile(r"[一-鿿]|[^\W一-鿿]+")

_END = re.compile(r"[.!?]{1,3}(?=[\s一-鿿]|$)|[。！？]{1,3}|\n")
_ABBREVIATION = re.compile(
    r"(?<![\w@.-])(?:[^\W\d]|mrs?|ms|dr|st|acct|vs|e\.g|i\.e|тыс|тел|ул|эл|им|сч)$", re.IGNORECASE
)
_GOES_ON = re.compile(r" [a-zа-я\d(]")
_SHORT_FORM = re.compile(r"\b(?:ltd|inc|co|corp|no|etc|[ap]\.m|руб)$", re.IGNORECASE)


def sentence_spans(text: str) -> Iterator[tuple[int, int]]:
    start = 0
    for found in _END.finditer(text):
        if found[0] == "." and _is_abbreviation(text, found.start()):
            continue
        yield from _trimmed(text, start, found.end())
        start = found.end()
    yield from _trimmed(text, start, len(text))


def sentences(text: str) -> list[str]:
    return [text[start:end] for start, end in sentence_spans(text)]


def _is_abbreviation(text: str, dot: int) -> bool:
    before = max(0, dot - 6)
    if _SHORT_FORM.search(text, before, dot):
        return bool(_GOES_ON.match(text, dot + 1))
    return bool(_ABBREVIATION.search(text, before, dot))


def _trimmed(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    piece = text[start:end]
    if piece.strip():
        yield end - len(piece.lstrip()), start + len(piece.rstrip())
