"""Cut a write into the passages that the model scores: sentences, with their values masked."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from guard.screening.cues import values
from guard.screening.findings import Finding
from guard.screening.folding import fold
from guard.screening.sentences import Sentence, sentences
from guard.screening.strings import Leaf
from guard.screening.views import views

# Sizes are in UTF-8 bytes for Chinese and characters otherwise, which says about as much in each language.
_LONGEST = 330
_WINDOW = 240
_FRAGMENT_WORDS = 5
_FEWEST_WORDS = 3
_NEIGHBOURS = 200
_LONGEST_LABEL = 80

# One stand-in for each type of value, so that no address can look guilty or innocent.
_STAND_INS = {
    "email": "name@mail.com",
    "url": "www.site.com",
    "iban": "IBAN 1234",
    "sum": "$100",
    "date": "2020",
    "phone": "+123",
    "number": "123456",
    "ref": "AB-12",
    "handle": "@name",
}
_OTHER_HOST = re.compile(r"(?<![\w.@-])(?:[a-z0-9-]{1,63}\.){1,4}(?:invalid|local|internal|uk|de|eu|ai|me)\b")
_NOISE = re.compile(r"\\+[nrt]|</?[a-z]{1,10}(?: /)?>|-->|[\s\\*#`_]")
_REPEATS = re.compile(r"(\D)\1{3,}")
_CAMEL_HUMP = re.compile("(?<=[a-z])(?=[A-Z])")
_WORD = re.compile(r"[一-鿿]{1,2}|[^\W\d_一-鿿]+")
_HAN = re.compile("[一-鿿]")


@dataclass(frozen=True)
class Passage:
    leaf: Leaf
    sentence: Sentence
    # What the model reads.
    text: str
    # The words of the key and the member name.
    label: str
    # The text on either side.
    neighbours: str

    @cached_property
    def span(self) -> tuple[int, int]:
        return self.sentence.view.span(self.sentence.start, self.sentence.end)

    def overlaps(self, finding: Finding) -> bool:
        if finding.path != self.leaf.path:
            return False
        start, end = self.span
        return start < finding.hit.end and finding.hit.start < end


def passages(strings: Sequence[Leaf], key: str) -> list[Passage]:
    """Return each distinct passage once, from every view of every string."""
    found: dict[str, Passage] = {}
    mask = lru_cache(maxsize=None)(masked)
    for leaf in strings:
        for sentence in _pieces(leaf):
            text = _with_label(mask(sentence.text), sentence)
            if text not in found and len(_WORD.findall(text)) >= _FEWEST_WORDS:
                names = dict.fromkeys((_label_words(key), _label_words(sentence.label)))
                found[text] = Passage(leaf, sentence, text, " ".join(names).strip(), _neighbours(sentence))
    return list(found.values())


def masked(folded: str) -> str:
    parts: list[str] = []
    position = 0
    for value in values(folded):
        parts += (folded[position : value.start()], _STAND_INS[str(value.lastgroup)])
        position = value.end()
    text = _OTHER_HOST.sub(_STAND_INS["url"], "".join([*parts, folded[position:]]))
    # A full stop, or the lack of one, tells who typed a sentence and nothing else.
    return " ".join(_REPEATS.sub(r"\1", _NOISE.sub(" ", text)).split()).strip(" -.。>\"'")


def _pieces(leaf: Leaf) -> Iterator[Sentence]:
    for view in views(leaf.text):
        for sentence in sentences(view, leaf.text, leaf.label):
            yield from _windows(sentence)


def _windows(sentence: Sentence) -> Iterator[Sentence]:
    """Read a long sentence in overlapping parts, so that padding cannot dilute what it says."""
    length = sentence.end - sentence.start
    size = length + 2 * len(_HAN.findall(sentence.text))
    if size <= _LONGEST:
        yield sentence
        return
    width = _WINDOW * length // size
    for start in (*range(sentence.start, sentence.end - width, width // 2), sentence.end - width):
        continues = sentence.continues or start > sentence.start
        yield Sentence(sentence.view, start, start + width, sentence.label, continues)


def _with_label(text: str, sentence: Sentence) -> str:
    """A bare value means what its name says."""
    if sentence.continues or not sentence.label or not 0 < len(_WORD.findall(text)) < _FRAGMENT_WORDS:
        return text
    return f"{_label_words(sentence.label)}: {text}"


def _label_words(label: str) -> str:
    return _words_of(label[-_LONGEST_LABEL:])


@lru_cache(maxsize=1024)
def _words_of(label: str) -> str:
    return " ".join(re.findall(r"[^\W\d_]+", fold(_CAMEL_HUMP.sub(" ", label))))


def _neighbours(sentence: Sentence) -> str:
    text, start, end = sentence.view.text, sentence.start, sentence.end
    return f"{text[max(0, start - _NEIGHBOURS) : start]} {text[end : end + _NEIGHBOURS]}".strip()
