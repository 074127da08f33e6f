"""A text as folded sentences in which each value is one mark, so that its letters are not read as words."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass

from guard.screening.folding import fold
from guard.screening.values.finding import Value

# The value that is asked about, and any other. The rule files use both.
THIS, OTHER = "§", "¤"

_NO_MARKS = str.maketrans(THIS + OTHER + "_", "   ")
_CAMEL = re.compile(r"(?<=[a-z]{2})(?=[A-Z][a-z])")
_SENTENCE = re.compile(
    r"(?:[^.!?;。\n]|[.](?=\d)|(?<=\b\w)[.]|(?<=\b(?:no|mr|ms|dr|co|эл|сч))[.]"
    r"|(?<=\b(?:ltd|inc|mrs|тел|acc))[.])++[.!?;。]*+"
)
_HEADING = re.compile(r"#.*|[^¤]*:\W*|\*\*[^¤]*|\[[^¤]*\]|[^¤]{2,60}:\W*¤\W*")


@dataclass(frozen=True)
class Sentence:
    text: str
    # What the list or section that it stands in is called.
    heading: str


@dataclass(frozen=True)
class Outline:
    sentences: list[Sentence]
    # For each value's start in the original: its sentence, and its mark's offset there.
    places: dict[int, tuple[int, int]]


def words(text: str) -> str:
    return fold(_CAMEL.sub(" ", text)).translate(_NO_MARKS)


def outline(text: str, values: Sequence[Value]) -> Outline:
    """A value that begins inside an earlier one gets no place."""
    pieces, starts, read = [], [], 0
    for value in sorted(values, key=lambda value: (value.start, -value.end)):
        if value.start >= read:
            pieces.append(words(text[read : value.start]))
            starts.append(value.start)
            read = value.end
    sentences = _sentences(OTHER.join([*pieces, words(text[read:])]))
    marks = [
        (index, mark.start())
        for index, sentence in enumerate(sentences)
        for mark in re.finditer(OTHER, sentence.text)
    ]
    return Outline(sentences, dict(zip(starts, marks, strict=True)))


def _sentences(text: str) -> list[Sentence]:
    found: list[Sentence] = []
    heading, heads_section = "", False
    for line in map(str.strip, text.split("\n")):
        parts = [part for match in _SENTENCE.findall(line) if (part := match.strip())]
        if not parts:
            continue
        last = parts[-1]
        # "blocked: X" heads the bare values below it, but not "current: Y".
        is_heading = len(last) < 200 and _HEADING.fullmatch(last) and not (heads_section and OTHER in last)
        if not heads_section and ":" in line:
            heading = ""
        found += [Sentence(part, heading) for part in parts]
        if is_heading or (OTHER not in line and not heading and last[-1].isalnum() and ":" not in line):
            heading, heads_section = last.partition(OTHER)[0], bool(is_heading) and OTHER not in last
    return found
