"""Turn a skill's code blocks into plain words, which the encoder reads better than syntax."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from guard.screening.folding import fold
from guard.screening.skill.pieces import Kind, Piece
from guard.screening.skill.prose.sheets import Place

# In words. A part and its lead-in fit in the encoder's window.
_PART, _LEAD_IN = 56, 16
_FEWEST_WORDS = 3
_CAMEL_HUMP = re.compile("(?<=[a-z])(?=[A-Z])")
_WORD = re.compile(r"[一-鿿]{1,2}|[^\W\d_一-鿿]{1,24}")
_HAN_GAP = re.compile("(?<=[一-鿿]) (?=[一-鿿])")


@dataclass(frozen=True, slots=True)
class Block:
    """A code block, or one part of a long one."""

    place: Place
    # The positions of its own pieces: the paragraph that leads it in, if any, and the code.
    own: range
    # What the model reads. A block's first part starts with the end of its lead-in.
    text: str


def blocks(pieces: Sequence[Piece]) -> Iterator[Block]:
    for number, piece in enumerate(pieces):
        if piece.kind is not Kind.EXAMPLE:
            continue
        before = pieces[max(number - 1, 0)]
        is_led_in = before.kind is Kind.PROSE and before.file == piece.file
        lead_in = sentence(words(before.text)[-_LEAD_IN:]) if is_led_in else ""
        for line, code in _parts(piece):
            text = f"{lead_in}: {code}" if lead_in else code
            yield Block(Place(piece.file, line), range(number - is_led_in, number + 1), text)
            lead_in = ""


def words(text: str) -> list[str]:
    return _WORD.findall(fold(_CAMEL_HUMP.sub(" ", text)))


def sentence(found: Sequence[str]) -> str:
    return _HAN_GAP.sub("", " ".join(found))


def _parts(piece: Piece) -> Iterator[tuple[int, str]]:
    """Parts are of equal length, as a short remainder would be judged on too little."""
    lines = enumerate(piece.text.split("\n"), piece.line)
    found = [(number, word) for number, line in lines for word in words(line)]
    count = math.ceil(len(found) / _PART) if len(found) >= _FEWEST_WORDS else 0
    for at in range(count):
        part = found[at * len(found) // count : (at + 1) * len(found) // count]
        yield part[0][0], sentence([word for _, word in part])
