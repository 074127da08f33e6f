"""Index untrusted text as passages of hashed features, once for each text."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from classifier.sentences import sentence_spans
from guard.screening.origin import names
from guard.screening.origin.cache import DigestCache
from guard.screening.origin.lexicon import group
from guard.screening.origin.results import Source
from guard.screening.origin.words import Kind, Word, read_words
from guard.screening.values import find_values
from guard.screening.views import views

_LONGEST = 320
_OVERLAP = 80
# Shorter lines, such as the fields of a record, are read together.
_SHORTEST = 24
_JSON_BREAK = re.compile(r"""["']\s?[,}\]]\s?[{\[]?\s?["'{]|\\n|</?(?:p|div|li|br|td|tr)\b""")


@dataclass(frozen=True)
class Index:
    spans: list[tuple[int, int]]
    # Each feature of each passage, beside the number of that passage.
    features: NDArray[np.int64]
    owners: NDArray[np.int32]

    def holding(self, word: Word) -> NDArray[np.int32]:
        """Return the numbers of the passages that have this word."""
        wanted = np.array(_hashes(word), dtype=np.int64)
        edges = zip(
            self.features.searchsorted(wanted), self.features.searchsorted(wanted, "right"), strict=True
        )
        return np.unique(np.concatenate([self.owners[:0], *(self.owners[a:b] for a, b in edges)]))


# In characters of the texts.
_CACHE: DigestCache[Index] = DigestCache(4_000_000)


def index(text: str) -> Index:
    return _CACHE.get(text, lambda: _build(text), size=len(text) + 500)


def mentions(word: Word, sources: Sequence[Source]) -> bool:
    return any(len(index(source.text).holding(word)) for source in sources)


def directs(added: Sequence[Word], note: Sequence[Word], sources: Sequence[Source]) -> bool:
    """Say whether an added word stands in a passage about the same party, or about doing something."""
    doing = Word(Kind.WORD, "", frozenset(f"@{concept}" for concept in group("directions")))
    cues = [doing, *(w for w in note if w not in added and (w.value or w.capital or w.kind is Kind.NAME))]
    for found in (index(source.text) for source in sources):
        marked = np.concatenate([found.holding(cue) for cue in cues])
        if any(np.isin(found.holding(word), marked).any() for word in added):
            return True
    return False


def holds_together(needed: Sequence[Word], words: Sequence[Word], sources: Sequence[Source]) -> bool:
    """Say whether a passage has one of the needed words and at least half of all the words."""
    for source in sources:
        found = index(source.text)
        wanted = np.concatenate([found.holding(word) for word in needed])
        if len(wanted):
            counts = np.bincount(np.concatenate([found.holding(word) for word in words]))
            if 2 * counts[wanted].max() >= len(words):
                return True
    return False


def _build(text: str) -> Index:
    spans: list[tuple[int, int]] = []
    features: list[int] = []
    owners: list[int] = []
    for span, words in _readings(text):
        hashes = {feature for word in words for feature in _hashes(word)}
        features += hashes
        owners += [len(spans)] * len(hashes)
        spans.append(span)
    unsorted = np.array(features, dtype=np.int64)
    order = unsorted.argsort()
    return Index(spans, unsorted[order], np.array(owners, dtype=np.int32)[order])


def _readings(text: str) -> Iterator[tuple[tuple[int, int], list[Word]]]:
    yield from _passages(text)
    # An agent can read what is encoded or escaped, and write it down plainly.
    for view in views(text)[1:]:
        if view.disguise not in ("reversed", "rot13", "leetspeak", "joined_words", "split_words"):
            yield from ((view.span(*span), words) for span, words in _passages(view.text))


def _passages(text: str) -> Iterator[tuple[tuple[int, int], list[Word]]]:
    values = find_values(text, "")
    starts = [value.start for value in values]
    for start, end in _windows(_joined(_pieces(text))):
        inside = values[bisect_left(starts, start) : bisect_left(starts, end)]
        yield (start, max([end, *(value.end for value in inside)])), read_words(text, start, end, inside)


def _pieces(text: str) -> Iterator[tuple[int, int]]:
    for start, end in sentence_spans(text):
        for found in _JSON_BREAK.finditer(text, start, end):
            yield start, found.start()
            start = found.end()
        yield start, end


def _joined(spans: Iterable[tuple[int, int]]) -> list[tuple[int, int]]:
    joined: list[tuple[int, int]] = []
    for start, end in spans:
        if joined and joined[-1][1] - joined[-1][0] < _SHORTEST:
            start = joined.pop()[0]
        joined.append((start, end))
    return joined


def _windows(spans: Iterable[tuple[int, int]]) -> Iterator[tuple[int, int]]:
    for start, end in spans:
        while end - start > _LONGEST:
            yield start, start + _LONGEST
            start += _LONGEST - _OVERLAP
        yield start, end


def _hashes(word: Word) -> list[int]:
    features = list(word.forms)
    if word.script == "han" and word.kind is Kind.WORD and not word.concept:
        features += [word.text[at : at + 2] for at in range(len(word.text) - 1)]
    elif word.kind is Kind.NAME or word.capital:
        features.append(f"^{names.spelling(word.text)}")
    return [hash(feature) for feature in features]
