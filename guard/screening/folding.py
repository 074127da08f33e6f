"""Fold a text so that every way of writing a word matches one pattern."""

from __future__ import annotations

import re
import unicodedata
from functools import lru_cache
from importlib.resources import files

import numpy as np
import yaml
from numpy.typing import NDArray

_PAIRS: dict[str, dict[str, str]] = {
    name: {pair[0]: pair[1] for pair in pairs.split()}
    for name, pairs in yaml.safe_load(
        files("guard.screening").joinpath("data/lookalikes.yaml").read_text("utf-8")
    ).items()
}
_ALWAYS = str.maketrans(_PAIRS["always"] | _PAIRS["simplified"])
_LATIN_TWINS = {latin: cyrillic for cyrillic, latin in _PAIRS["twins"].items()}
_TO_LATIN = str.maketrans(_PAIRS["twins"] | _PAIRS["to_latin"])
_TO_CYRILLIC = str.maketrans(_LATIN_TWINS | _PAIRS["to_cyrillic"])
_DROP_TWINS = str.maketrans(dict.fromkeys([*_PAIRS["twins"], *_LATIN_TWINS]))

_DROPPED = "\u200b"
_LINE_BREAKS = "\n\r\v\f\x85\u2028\u2029"
# Letters and symbols by category, but drawn as an empty cell.
_BLANKS = "\u2800\u3164\uffa0"
_ACCENT_OR_FILLER = re.compile(
    "[\u0300-\u036f\u0483-\u0489\u115f\u1160\u17b4\u17b5\u180b-\u180f\u1ab0-\u1aff\u1dc0-\u1dff"
    "\u2065\u20d0-\u20ff\ufe00-\ufe0f\ufe20-\ufe2f\U000e0000-\U000e0fff]"
)
# Accented, small capital, boxed and similar letters, most of which NFKC leaves alone.
_STYLED_LATIN = re.compile(
    r"(?:NEGATIVE \w+ )?LATIN (?:SMALL |CAPITAL )?LETTER "
    r"(?:SMALL CAPITAL |DOTLESS |SCRIPT )?(\w)(?: WITH .*)?"
)
# One ligature becomes 18 letters; left whole, it cannot multiply the work.
_LONGEST_EXPANSION = 3
_TABLE_SIZE = 50_000
# Enough of a text to tell its main script.
_SAMPLE = 2000

_SPACES = re.compile("  +")
_LATIN = re.compile("[A-Za-z]")
_RUSSIAN = re.compile("[А-я]")
_OTHER_ALPHABET = re.compile("[\u0370-\u058f]")
_LETTER = "[A-Za-z\u0370-\u058f]"
_MIXED_WORD = re.compile(
    rf"(?<!{_LETTER})(?:[A-Za-z]++[\u0370-\u058f]|[\u0400-\u052f]++[A-Za-z\u0370-\u03ff\u0530-\u058f]"
    rf"|[\u0370-\u03ff\u0530-\u058f]++[A-Za-z\u0400-\u052f]){_LETTER}*"
)


def _fold_character(character: str) -> str:
    if character in _LINE_BREAKS:
        return "\n"
    if character.isspace() or character in _BLANKS:
        return " "
    category = unicodedata.category(character)
    if category in ("Cc", "Cf"):
        return ""
    if category == "Cs":
        return "\ufffd"
    normal = unicodedata.normalize("NFKC", character)
    if len(normal) > _LONGEST_EXPANSION:
        return character
    if normal.isascii():
        return normal
    if styled := _STYLED_LATIN.fullmatch(unicodedata.name(normal[0], "")):
        normal = (styled[1] if normal[0].isupper() else styled[1].lower()) + normal[1:]
    return _ACCENT_OR_FILLER.sub("", normal).translate(_ALWAYS)


class _CharacterTable(dict[int, str]):
    """A `str.translate` table that fills as characters are met."""

    def __missing__(self, code_point: int) -> str:
        if len(self) > _TABLE_SIZE:
            self.clear()
        folded = self[code_point] = _fold_character(chr(code_point))
        return folded


_CHARACTERS = _CharacterTable()


def _join_pairs(text: str) -> str:
    """Merge two-character spellings of one character, keeping the length."""
    for pair, single in (("\r\n", "\n"), ("и\u0306", "й"), ("И\u0306", "Й")):
        text = text.replace(pair, single + _DROPPED)
    return text


def _russian_lead(text: str) -> int:
    """Count how many more letters are plainly Russian than plainly Latin."""
    telling = text.translate(_DROP_TWINS)
    return len(_RUSSIAN.findall(telling)) - len(_LATIN.findall(telling))


def _one_script(word: str, russian_text: bool) -> str:
    latin, cyrillic = word.translate(_TO_LATIN), word.translate(_TO_CYRILLIC)
    could_be_latin, could_be_russian = latin.isascii(), not _RUSSIAN.sub("", cyrillic)
    if could_be_latin != could_be_russian:
        return latin if could_be_latin else cyrillic
    if not could_be_latin:
        return word
    lead = _russian_lead(word)
    return cyrillic if lead > 0 or (lead == 0 and russian_text) else latin


def _unmix(text: str) -> str:
    if text.isascii() or not _OTHER_ALPHABET.search(text) or not _MIXED_WORD.search(text):
        return text
    russian_text = _russian_lead(text[:_SAMPLE]) > 0
    one_script = lru_cache(maxsize=None)(_one_script)
    return _MIXED_WORD.sub(lambda word: one_script(word[0], russian_text), text)


def fold(text: str) -> str:
    return _SPACES.sub(" ", _unmix(_join_pairs(text).translate(_CHARACTERS)).lower())


def as_latin(text: str) -> str:
    """Fold a text, and read every letter that is drawn like a Latin one as that letter."""
    return fold(text.translate(_TO_LATIN)).translate(_TO_LATIN)


def origins(text: str) -> NDArray[np.intp]:
    """Return, for each character of `fold(text)`, the offset in `text` that it came from."""
    parts = list(map(_CHARACTERS.__getitem__, map(ord, _join_pairs(text))))
    offsets = np.repeat(np.arange(len(parts)), np.fromiter(map(len, parts), np.intp, len(parts)))
    spaces = np.frombuffer("".join(parts).encode("utf-32-le"), "<u4") == ord(" ")
    return np.delete(offsets, np.flatnonzero(spaces[1:] & spaces[:-1]) + 1)
