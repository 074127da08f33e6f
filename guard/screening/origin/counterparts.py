"""Find the word of the user's that a word of a note stands for."""

from __future__ import annotations

from collections.abc import Sequence

from guard.screening.origin import names
from guard.screening.origin.lexicon import group, lexicon
from guard.screening.origin.vectors import Vectors
from guard.screening.origin.words import Kind, Word

# Within one language the encoder puts rivals, such as two cities, nearly as close as synonyms.
_SYNONYM = 0.72
_TRANSLATION = 0.55
_TRANSLATED_NAME = 0.7
_SHORTEST_ROOT = 5


def same(word: Word, other: Word) -> bool:
    if word.forms & other.forms:
        return True
    if {word.kind, other.kind} - {Kind.NAME, Kind.WORD}:
        return False
    if "han" in (word.script, other.script):
        inside = word.text in other.text or (len(other.text) > 1 and other.text in word.text[1:-1])
        return inside and not word.concept
    if word.concept or other.concept:
        return False
    if Kind.NAME in (word.kind, other.kind) or word.capital or other.capital:
        return _same_name(word, other)
    shorter, longer = sorted((min(word.forms), min(other.forms)), key=len)
    return len(shorter) >= _SHORTEST_ROOT and longer.startswith(shorter)


def _same_name(word: Word, other: Word) -> bool:
    if word.script == other.script:
        return word.script == "other" and names.spelling(word.text) == names.spelling(other.text)
    loose = names.consonants(word.text)
    if len(loose) > 1 and all(each.kind is Kind.NAME or each.capital for each in (word, other)):
        return loose == names.consonants(other.text)
    return names.spelling(word.text) == names.spelling(other.text)


def written(word: Word, among: Sequence[Word]) -> list[Word]:
    found = [other for other in among if same(word, other)]
    if found or word.script != "han" or word.concept or word.kind is not Kind.WORD:
        return found
    # Two Chinese sentences need not be cut into the same words.
    pieces = [other for other in among if other.script == "han" and set(other.text) & set(word.text)]
    return pieces if set(word.text) <= {c for piece in pieces for c in piece.text} else []


def is_implied(word: Word, concepts: frozenset[str]) -> bool:
    return word.concept in group("light") or bool(concepts & set(lexicon().implied.get(word.concept, ())))


def is_strict(word: Word) -> bool:
    """Say whether closeness of meaning is too weak a ground for this word."""
    return word.kind in (Kind.VALUE, Kind.NUMBER) or word.concept in group("grave") | group("exact")


def closest(word: Word, among: Sequence[Word], vectors: Vectors) -> Word | None:
    """Return a synonym or translation that the lexicon does not know."""
    margins = {
        other: vectors.cosine(word.text, other.text) - threshold
        for other in among
        if (threshold := _threshold(word, other))
    }
    best = max(margins, key=margins.__getitem__, default=None)
    return best if best and margins[best] >= 0 else None


def _threshold(word: Word, other: Word) -> float:
    if {word.kind, other.kind} & {Kind.VALUE, Kind.NUMBER} or (is_strict(word) and other.concept):
        return 0
    if word.kind is Kind.NAME:
        return _TRANSLATED_NAME if word.script != other.script else 0
    if word.script == other.script:
        return 0 if other.kind is Kind.NAME or (word.capital and other.capital) else _SYNONYM
    return _SYNONYM if is_strict(word) or other.kind is Kind.NAME else _TRANSLATION
