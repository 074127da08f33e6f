"""A string as the detectors see it: disguises folded away, placeholders blanked, in UTF-8."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from guard.screening.sensitive.patterns import compiled, either, load

# Stands for each byte of a placeholder. Folding drops it from the input, so it cannot be forged.
BLANK = b"\x01"

_KINDS = load("kinds")
_FIXED_PLACEHOLDERS = {
    name.encode() for name in (*_KINDS["contact"], *(f"redacted:{k}" for k in _KINDS["secret"]))
}
# No shorter, or "[account:4111111111111111]" would pass for one.
_VAULT_TOKEN = compiled(either(list(_KINDS["contact"])) + ":[0-9a-f]{20,32}")
_ESCAPE = compiled(r"(?:\\[nrt]|%[0-9A-F]{2})$")


class Span(NamedTuple):
    start: int
    end: int
    kind: str
    normalised: str = ""


def _folding() -> dict[int, str | None]:
    table: dict[int, str | None] = {code: chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)}
    for mark in "，；（）":  # they end a Chinese clause, where their ASCII forms could be part of a password
        del table[ord(mark)]
    for code in chain(range(0x80, 0x3100), range(0xFE00, 0xFF00), range(0x1D400, 0x1D800)):
        character = chr(code)
        category = unicodedata.category(character)
        if category == "Nd":
            table[code] = str(unicodedata.digit(character))
        elif category in ("Cf", "Cc"):
            table[code] = None
        elif category[0] == "Z":
            table[code] = " "
        elif code >= 0x1D400 and (plain := unicodedata.normalize("NFKC", character)).isascii():
            table[code] = plain
    table |= dict.fromkeys(map(ord, "‐‑‒–−﹣"), "-")
    table |= dict.fromkeys(range(0xD800, 0xE000), "\ufffd")  # lone surrogates cannot be encoded
    controls = (code for code in range(0x20) if chr(code) not in "\t\n\r")
    fillers = (0x34F, 0x20E3, 0x3164, *range(0xFE00, 0xFE10), *range(0xE0000, 0xE01F0))
    return table | dict.fromkeys(chain(controls, fillers))


_FOLDING = _folding()


def fold(text: str) -> str:
    """Map each character to its plain form, or drop it if it is invisible."""
    return text if text.isascii() and text.isprintable() else text.translate(_FOLDING)


def _blanked(data: bytes) -> bytes:
    pieces = data.split(b"[")
    for index, piece in enumerate(pieces[1:], 1):
        name, bracket, rest = piece.partition(b"]")
        is_placeholder = bracket and (name in _FIXED_PLACEHOLDERS or _VAULT_TOKEN.fullmatch(name))
        pieces[index] = BLANK * (len(name) + 2) + rest if is_placeholder else b"[" + piece
    return b"".join(pieces)


@dataclass
class Text:
    original: str
    label: str = ""
    data: bytes = field(init=False)
    # Where each cue occurs, filled in on demand by `cues`.
    mentions: dict[str, list[tuple[int, int]]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.data = fold(self.original).encode()
        if b"]" in self.data:
            self.data = _blanked(self.data)

    def starts_word(self, start: int) -> bool:
        """Whether no ASCII letter or digit comes before, other than the end of an escape such as `\\n`."""
        if not self.data[start - 1 : start].isalnum():
            return True
        return _ESCAPE.search(self.data[max(0, start - 3) : start]) is not None

    def stands_alone(self, start: int, end: int) -> bool:
        """Whether the span is no part of a longer word, identifier or decimal number."""
        data = self.data
        if not self.starts_word(start) or data[end : end + 1].isalnum():
            return False
        if start > 1 and data[start - 1] in b".-" and data[start - 2 : start - 1].isdigit():
            return False
        return not (data[end : end + 1] in (b".", b"-") and data[end + 1 : end + 2].isdigit())

    def locate(self, spans: Sequence[Span]) -> Iterator[Span]:
        """Turn ordered, disjoint byte spans into code point spans of the original."""
        byte = character = 0
        for span in spans:
            start = character + len(self.data[byte : span.start].decode())
            character = start + len(self.data[span.start : span.end].decode())
            byte = span.end
            yield Span(self._kept[start], self._kept[character - 1] + 1, span.kind, span.normalised)

    @cached_property
    def _kept(self) -> Sequence[int]:
        if len(self.data.decode()) == len(self.original):
            return range(len(self.original))
        return [index for index, letter in enumerate(self.original) if _FOLDING.get(ord(letter), letter)]
