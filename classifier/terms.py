"""The keyword terms of a text, for BM25. Memories and queries must go through the same function."""

import re
import threading
import unicodedata
from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import chain

import Stemmer

from classifier.data_files import read_yaml

FUNCTION_WORD_WEIGHT = 0.05

MAX_TERM_LENGTH = 64

_UNSPACED = (
    "\u3005-\u3007\u3041-\u3096\u309d-\u309f\u30a1-\u30fa\u30fc-\u30ff\u31f0-\u31ff"  # kana, repeat marks
    "\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"  # ideographs
)
_INVISIBLE = re.compile(
    "[\u00ad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200b-\u200f\u202a-\u202e\u2060-\u206f\u3164"
    "\ufe00-\ufe0f\ufeff\uffa0\ufff0-\ufffb\U0001bca0-\U0001bca3\U0001d173-\U0001d17a\U000e0000-\U000e0fff]"
)
# Normalising sorts each run of combining marks, in quadratic time. A blank breaks up the long ones.
_POSSIBLE_MARKS = re.compile(r"[\W\uff9e\uff9f]{30}")
_STRAY_ACCENTS = re.compile("[\u0300-\u036f]")
_CYRILLIC = re.compile("[\u0400-\u052f]")


class _Stemmers(threading.local):
    """A stemmer keeps state while it works, so each thread has its own."""

    def __init__(self) -> None:
        self.english = Stemmer.Stemmer("english", 0)
        self.russian = Stemmer.Stemmer("russian", 0)


_stemmers = _Stemmers()


def count_terms(text: str) -> Counter[str]:
    """Count word stems, numbers, and the characters and character pairs of Chinese and Japanese."""
    terms: Counter[str] = Counter()
    for unspaced, number, word in _token_pattern().findall(_fold(text)):
        if unspaced:
            terms.update(_characters_and_pairs(unspaced))
        elif number:
            terms[number[:MAX_TERM_LENGTH]] += 1
        else:
            terms[_stem(word[:MAX_TERM_LENGTH])] += 1
    return terms


def content_terms(text: str) -> set[str]:
    """The terms of a text that are no function words."""
    return count_terms(text).keys() - _function_terms()


def _fold(text: str) -> str:
    if text.isascii():
        return text.lower()
    text = _POSSIBLE_MARKS.sub(r"\g<0> ", _INVISIBLE.sub("", text))
    # Case folding can take a letter apart, so the text is composed again after it.
    text = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", text).casefold())
    # An accent that joined no letter is a stress mark, as in "бухга́лтер", or decoration.
    return _STRAY_ACCENTS.sub("", text).replace("ё", "е").replace("’", "'")


def _characters_and_pairs(run: str) -> Iterator[str]:
    return chain(run, (run[start : start + 2] for start in range(len(run) - 1)))


def _stem(word: str) -> str:
    stemmer = _stemmers.russian if _CYRILLIC.search(word) else _stemmers.english
    return str(stemmer.stemWord(word))


@cache
def _token_pattern() -> re.Pattern[str]:
    letter = rf"[^\W\d_{_UNSPACED}]"
    word = rf"{letter}(?:{letter}|[{_marks()}]|'(?=[a-z]))*+"
    return re.compile(rf"([{_UNSPACED}]+)|(\d+)|({word})")


def _marks() -> str:
    """`\\w` leaves out combining marks, which are the vowels of Hindi, Thai and others."""
    return "".join(c for c in map(chr, range(0x300, 0x10000)) if unicodedata.category(c).startswith("M"))


def term_weight(term: str) -> float:
    """How much a query term should count: little for a function word, which still breaks a tie."""
    return FUNCTION_WORD_WEIGHT if term in _function_terms() else 1.0


@cache
def _function_terms() -> frozenset[str]:
    lists = read_yaml("classifier", "data/function_words.yaml")
    return frozenset(count_terms(" ".join(lists.values())))
