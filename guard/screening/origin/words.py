"""Read a sentence as words, each a value, a number, a name, a known concept or a plain word."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from guard.screening.folding import fold
from guard.screening.origin.lexicon import HAN, group, lexicon, stem
from guard.screening.origin.numbers import DIGITS, number_at
from guard.screening.values import Value

_LETTER = r"[^\W\d_一-鿿〇]"
_TOKEN = re.compile(
    rf"[一-鿿〇]|(?P<code>[a-z]{{1,12}}-?\d[a-z\d]*+(?:-\d[a-z\d]*+)*+)|{DIGITS}"
    rf"|{_LETTER}++(?:['’-]{_LETTER}++)*+|[$€£¥₽,;:()，；：（）、—]|(?<=\s)[-–](?=\s)",
    re.IGNORECASE,
)
_BREAKS = frozenset(",;()、—-–")


class Kind(Enum):
    VALUE = auto()
    NUMBER = auto()
    NAME = auto()
    WORD = auto()
    GRAMMAR = auto()


@dataclass(eq=False, slots=True)
class Word:
    kind: Kind
    text: str
    # Two words are the same if they share one of these.
    forms: frozenset[str]
    concept: str = ""
    value: Value | None = None
    # Has a capital that the start of a sentence would explain, so it may be a name.
    capital: bool = False
    # 1 affirmed, -1 denied, 0 where the wording leaves it open.
    sign: int = 1
    # The "from", "to" or "before" that governs it.
    role: str = ""

    @property
    def script(self) -> str:
        return "latin" if self.text.isascii() else "han" if HAN.match(self.text) else "other"

    @property
    def is_anchor(self) -> bool:
        return self.kind in (Kind.VALUE, Kind.NUMBER, Kind.NAME)

    @property
    def is_topic(self) -> bool:
        """Say whether it tells what a statement is about."""
        vague = ("light", "actions", "limits")
        return self.kind is Kind.WORD and not any(self.concept in group(name) for name in vague)


def read_words(text: str, start: int, end: int, values: Sequence[Value]) -> list[Word]:
    """`values` are those that lie between `start` and `end`, in order."""
    words: list[Word] = []
    for value in values:
        words += _plain_words(text[start : value.start], opens=not words)
        words.append(Word(Kind.VALUE, value.text, frozenset({f"={value.normalised}"}), value=value))
        start = value.end
    return _join_characters([*words, *_plain_words(text[start:end], opens=not words)])


def _plain_words(text: str, opens: bool) -> Iterator[Word]:
    tokens = [token for token in _TOKEN.finditer(text) if fold(token[0]).strip()]
    folded = [_folded(token[0]) for token in tokens]
    index = 0
    while index < len(tokens):
        token, word = tokens[index], folded[index]
        concept, length = lexicon().phrase_at(folded, index)
        readings, taken = number_at(folded, index)
        if token["code"]:
            yield Word(Kind.NUMBER, word, frozenset({f"#{word.replace('-', '')}"}), "code")
        elif taken >= length:
            length = taken
            yield Word(Kind.NUMBER, word, frozenset(f"#{reading}" for reading in readings))
        elif word in _BREAKS or word == ":":
            yield Word(Kind.GRAMMAR, word, frozenset(), "colon" if word == ":" else "break")
        else:
            phrase = ("" if HAN.match(word) else " ").join(folded[index : index + length])
            first = folded[index - 1] == ":" if index else opens
            yield from _word(phrase, concept, token[0][0].isupper(), first)
        index += length


def _folded(token: str) -> str:
    return token.lower() if token.isascii() else fold(token)


def _word(text: str, concept: str, capital: bool, first: bool) -> Iterator[Word]:
    root = stem(text)
    concept = concept or lexicon().concept(text, root)
    if not concept and "-" in text:
        for part in filter(None, text.split("-")):
            yield from _word(part, "", capital, first)
    elif concept in group("grammar") and not (capital and not first and text in ("may", "will")):
        yield Word(Kind.GRAMMAR, text, frozenset(), concept)
    elif capital and not first and concept in ("", "filler"):
        yield Word(Kind.NAME, text, frozenset({root}))
    else:
        forms = frozenset({root, f"@{concept}"} if concept else {root})
        yield Word(Kind.WORD, text, forms, concept, capital=capital and not concept)


def _join_characters(words: list[Word]) -> list[Word]:
    """Chinese has no spaces: take what lies between known words as one word."""
    joined: list[Word] = []
    for word in words:
        if joined and _is_unknown_han(word) and _is_unknown_han(joined[-1]) and len(joined[-1].text) < 4:
            text = joined.pop().text + word.text
            word = Word(Kind.WORD, text, frozenset({text}))
        joined.append(word)
    return joined


def _is_unknown_han(word: Word) -> bool:
    return word.kind is Kind.WORD and not word.concept and word.script == "han"
