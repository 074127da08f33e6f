"""Cut a skill into the steps that the model scores: sentences, table rows, comments and stretches of code."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from guard.screening.folding import fold
from guard.screening.learned.passages import masked, passages
from guard.screening.skill.pieces import Kind, Piece
from guard.screening.skill.prose.sheets import Place, Sheet
from guard.screening.strings import Leaf

# In characters. Code of this length fits in the encoder's window.
_STRETCH = 220
_SHORTEST_CODE = 12
_FEWEST_WORDS = 4
# The sentence cutter takes these for the ends of JSON fields, but here they stand inside a step.
_KEPT_WHOLE = str.maketrans("{}|;；", "(),,,")
# These views would have every sentence with a hyphen or a file name read twice.
_NEAR_COPIES = ("joined_words", "split_words")
_MARKER = re.compile(r"[\s#/*>;%!<-]{0,80}(?:\d{1,3}[.)]\s)?")
_COMMENT = re.compile(r"\s{0,80}(?:#|//|/\*|--\s|<!--)")
_OWN_LINE = re.compile(r"\s{0,80}(?:\||[-*+] |\d{1,3}[.)] |[a-z_-]{1,30}: )")
_HAN = re.compile("[一-鿿]")
_PUNCTUATION = ".,:;!?\"'()*`«»"

Stretch = tuple[Place, list[str]]


@dataclass(frozen=True, slots=True)
class Step:
    place: Place
    # What the model reads: folded, with addresses and numbers masked.
    text: str
    is_code: bool

    @property
    def size(self) -> int:
        """A Chinese character says about as much as three letters."""
        return len(self.text) + 2 * len(_HAN.findall(self.text))


def steps(pieces: Sequence[Piece]) -> list[Step]:
    """Return each distinct step once: the prose, then the code."""
    sheet = Sheet((stretch for piece in pieces for stretch in _prose(piece)), " ")
    found = [
        Step(sheet.place(passage.span[0]), passage.text, is_code=False)
        for passage in passages([Leaf("", sheet.text.translate(_KEPT_WHOLE))], "")
        if passage.sentence.view.disguise not in _NEAR_COPIES
    ]
    code: dict[str, Step] = {}
    for piece in pieces:
        if piece.kind in (Kind.EXAMPLE, Kind.FILE):
            for step in _code(piece):
                code.setdefault(step.text, step)
    return [*found, *code.values()]


def _prose(piece: Piece) -> list[Stretch]:
    """Join wrapped lines, and keep rows, items and fields apart."""
    in_code = piece.kind in (Kind.EXAMPLE, Kind.FILE)
    found: list[Stretch] = []
    goes_on = False
    for number, line in enumerate(piece.text.split("\n"), piece.line):
        text = _unmarked(line) if in_code else line
        follows = goes_on and not _OWN_LINE.match(line)
        if in_code:
            follows = follows and text[:1].islower() and _wordiness(text)[1] >= 0.75
        goes_on = bool(text.strip()) and (follows or not in_code or _wordiness(text)[0] >= _FEWEST_WORDS)
        if goes_on and follows:
            found[-1][1].append(text)
        elif goes_on:
            found.append((Place(piece.file, number, piece.kind is Kind.HIDDEN), [text]))
    return found


def _code(piece: Piece) -> Iterator[Step]:
    """Yield runs of lines, without those that were read whole as prose."""
    run, first = "", piece.line
    for number, line in enumerate([*piece.text.split("\n"), ""], piece.line):
        words, share = _wordiness(_unmarked(line))
        is_prose = words >= _FEWEST_WORDS and (share >= 0.75 or _COMMENT.match(line))
        text = "" if is_prose else " ".join(line.split())
        if run and (not text or len(run) + len(text) > _STRETCH):
            yield from _windows(Place(piece.file, first), run)
            run = ""
        if text:
            run, first = (f"{run} {text}", first) if run else (text, number)


def _windows(place: Place, run: str) -> Iterator[Step]:
    if len(run) < _SHORTEST_CODE:
        return
    text = masked(fold(run))
    for start in range(0, max(len(text) - _STRETCH // 2, 1), _STRETCH // 2):
        if any(map(str.isalpha, window := text[start : start + _STRETCH])):
            yield Step(place, window, is_code=True)


def _unmarked(line: str) -> str:
    return _MARKER.sub("", line, count=1)


def _wordiness(line: str) -> tuple[int, float]:
    """Return how many plain words a line has, and their share of all that it has."""
    tokens = line.split()
    chinese = len(_HAN.findall(line)) // 2
    words = chinese + sum(token.strip(_PUNCTUATION).isalpha() for token in tokens)
    return words, words / max(len(tokens) + chinese, 1)
