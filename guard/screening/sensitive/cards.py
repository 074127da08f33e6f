"""Payment card numbers: Luhn, and either a card network's prefix and length or a word that names a card."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import accumulate

from guard.screening.sensitive import cues
from guard.screening.sensitive.checksums import luhn
from guard.screening.sensitive.patterns import compiled, either, load
from guard.screening.sensitive.text import Span, Text

_DATA = load("cards")
_RUN = compiled(_DATA["run"])
_MAJOR = compiled(either(_DATA["major_networks"]))
_MINOR = compiled(either(_DATA["minor_networks"]))
_TIMESTAMP = compiled(either(_DATA["timestamps"]))
_LAYOUTS = [tuple(layout) for layout in _DATA["layouts"]]
_FIRST_SIZES = {layout[0] for layout in _LAYOUTS}
_DIGITS_ONLY = bytes(byte if chr(byte) in "0123456789" else ord(" ") for byte in range(256))


def find_cards(text: Text) -> Iterator[Span]:
    for run in _RUN.finditer(text.data):
        yield from _cards_in_run(text, *run.span())


def _cards_in_run(text: Text, start: int, end: int) -> Iterator[Span]:
    """A run of digit groups may hold several cards, or a card beside its expiry date."""
    pieces = text.data[start:end].translate(_DIGITS_ONLY).split(b" ")
    offsets = accumulate((len(piece) + 1 for piece in pieces), initial=start)
    starts = [offset for offset, piece in zip(offsets, pieces, strict=False) if piece]
    groups = [piece for piece in pieces if piece]
    sizes = tuple(map(len, groups))
    # Any grouping will do when the number is named as a card.
    whole = b"".join(groups)
    if len(whole) <= 19 and luhn(whole) and _is_named_card(text, whole, start, end):
        yield Span(start, end, "card")
        return
    index = fours = 0
    while index < len(groups):
        # Deep in a row of four-digit numbers, one window in ten would pass Luhn by chance.
        for count in _group_counts(sizes, index) if fours < 2 else ():
            stop = starts[index + count - 1] + sizes[index + count - 1]
            if _is_card(text, b"".join(groups[index : index + count]), starts[index], stop):
                yield Span(starts[index], stop, "card")
                index, fours = index + count, 0
                break
        else:
            index, fours = index + 1, fours + 1 if sizes[index] == 4 else 0


def _group_counts(sizes: tuple[int, ...], index: int) -> list[int]:
    if 12 <= sizes[index] <= 19:
        return [1]
    if sizes[index] not in _FIRST_SIZES:
        return []
    return [len(layout) for layout in _LAYOUTS if sizes[index : index + len(layout)] == layout]


def _is_card(text: Text, digits: bytes, start: int, end: int) -> bool:
    if not luhn(digits) or _is_fraction(text, start):
        return False
    if _is_named_card(text, digits, start, end):
        return True
    if _MAJOR.fullmatch(digits):
        return not _in_hexadecimal(text, start, end)
    if not _MINOR.fullmatch(digits) or text.data[start - 1 : start] in (b"-", b"+", b"/"):
        return False
    in_longer_run = end - start > len(digits) and text.data[end + 1 : end + 5].isdigit()
    return text.stands_alone(start, end) and not in_longer_run and not cues.is_reference(text, start)


def _is_named_card(text: Text, digits: bytes, start: int, end: int) -> bool:
    if not cues.named(text, "card", start, end) or text.data[start - 1 : start] == b"+":
        return False
    return not _TIMESTAMP.fullmatch(digits) and not _is_fraction(text, start)


def _in_hexadecimal(text: Text, start: int, end: int) -> bool:
    """Hashes hold long runs of decimal digits by chance. Any other letter is a missing space."""
    before = b"" if text.starts_word(start) else text.data[max(0, start - 3) : start]
    after = text.data[end : end + 3] if text.data[end : end + 1].isalnum() else b""
    return any(side and not side.strip(b"0123456789abcdefABCDEF \n\"',.") for side in (before, after))


def _is_fraction(text: Text, start: int) -> bool:
    return start > 1 and text.data[start - 1] == ord(".") and text.data[start - 2 : start - 1].isdigit()
