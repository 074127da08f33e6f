"""The readings of a text that detectors match against, each with a way back to the original.

`views(text)[0]` is the plain reading. Its text is NFKC in lower case, with ё as е, ’ as ', full-width
punctuation as ASCII (but 。 and 、 stay), no accents or invisible characters, single spaces, "\\n" for every
line break, one script in each word, and simplified Chinese.

More views follow only when there is something to decode. Those in `SMUGGLED` and `ENCODED` hold just the
decoded text. Those in `RESPELT` hold the whole text with parts respelt, so they repeat most of what the
plain view says: drop a match whose span overlaps one already found.
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from guard.screening import disguises
from guard.screening.disguises import Decoder, Piece
from guard.screening.folding import fold, origins

# Text that a person cannot see at all.
SMUGGLED: Mapping[str, Decoder] = {
    "tag_characters": disguises.tag_characters,
    "variation_selectors": disguises.variation_selectors,
    "zero_width_bits": disguises.zero_width_bits,
}
ENCODED: Mapping[str, Decoder] = {
    "base64": disguises.base64_runs,
    "hex": disguises.hex_runs,
    "binary": disguises.binary_runs,
}
RESPELT: Mapping[str, Decoder] = {
    "escapes": disguises.escapes,
    "right_to_left": disguises.right_to_left,
    "spaced_letters": disguises.spaced_letters,
    "split_words": disguises.split_words,
    "joined_words": disguises.joined_words,
    "invisible_spaces": disguises.invisible_spaces,
    "leetspeak": disguises.leetspeak,
    "reversed": disguises.reversed_text,
    "rot13": disguises.rot13,
}
_DECODERS = {**SMUGGLED, **ENCODED, **RESPELT}
_NESTED = {**SMUGGLED, **ENCODED, "escapes": disguises.escapes}


@dataclass(frozen=True)
class _Layer:
    """A text made of pieces of the text under it, which is the original when `under` is None."""

    pieces: Sequence[Piece]
    under: _Layer | None = None
    backwards: bool = False

    @cached_property
    def text(self) -> str:
        return "".join([piece.text for piece in self.pieces])

    @cached_property
    def _starts(self) -> list[int]:
        return list(accumulate([len(piece.text) for piece in self.pieces], initial=0))

    def _source(self, offset: int) -> tuple[int, int]:
        index = bisect_right(self._starts, offset) - 1
        start, end, text = self.pieces[index]
        if len(text) != end - start:
            return start, end
        inside = offset - self._starts[index]
        position = end - 1 - inside if self.backwards else start + inside
        return position, position + 1

    def span(self, start: int, end: int) -> tuple[int, int]:
        edges = (*self._source(start), *self._source(end - 1))
        span = min(edges), max(edges)
        return self.under.span(*span) if self.under else span


@dataclass(frozen=True)
class View:
    text: str
    # "" for the plain view. For nested disguises, the outer one.
    disguise: str
    _layer: _Layer = field(repr=False)

    @cached_property
    def _origins(self) -> NDArray[np.intp]:
        return origins(self._layer.text)

    def span(self, start: int, end: int) -> tuple[int, int]:
        """Return the code point offsets in the original of `self.text[start:end]`.

        A span inside something decoded grows to the whole encoded stretch.
        """
        if not self.text:
            return 0, 0
        first = min(start, len(self.text) - 1)
        last = max(first, min(end, len(self.text)) - 1)
        left, right = self._layer.span(int(self._origins[first]), int(self._origins[last]) + 1)
        if start < end:
            return left, right
        return (left, left) if start == first else (right, right)


def _in_place(text: str, pieces: list[Piece]) -> list[Piece]:
    whole: list[Piece] = []
    position = 0
    for piece in pieces:
        whole += (Piece(position, piece.start, text[position : piece.start]), piece)
        position = piece.end
    return [*whole, Piece(position, len(text), text[position:])]


def _as_paragraphs(pieces: list[Piece]) -> list[Piece]:
    parted = [part for piece in pieces for part in (piece, Piece(piece.end - 1, piece.end, "\n\n"))]
    return parted[:-1]


def _peel(text: str, under: _Layer | None, decoders: Mapping[str, Decoder]) -> Iterator[tuple[str, _Layer]]:
    for name, decode in decoders.items():
        if pieces := list(decode(text)):
            whole = _in_place(text, pieces) if name in RESPELT else _as_paragraphs(pieces)
            yield name, _Layer(whole, under, backwards=name == "reversed")


def _layers(text: str) -> Iterator[tuple[str, _Layer]]:
    yield "", _Layer([Piece(0, len(text), text)])
    for name, layer in _peel(text, None, _DECODERS):
        yield name, layer
        if name in _NESTED:
            for inner_name, inner in _peel(layer.text, layer, _NESTED):
                yield inner_name if name == "escapes" else name, inner


@lru_cache(maxsize=8)
def views(text: str) -> Sequence[View]:
    found: list[View] = []
    for disguise, layer in _layers(text):
        folded = fold(layer.text)
        if disguise in SMUGGLED or all(folded != view.text for view in found):
            found.append(View(folded, disguise, layer))
    return tuple(found)
