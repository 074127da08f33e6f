"""Find the untrusted passages that a note, or any part of it, came from."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from guard.screening.origin.lexicon import HAN, group
from guard.screening.origin.passages import Index, index, mentions
from guard.screening.origin.results import Match, Source
from guard.screening.origin.statements import Statement, read
from guard.screening.origin.vectors import Vectors
from guard.screening.origin.words import Kind, Word
from guard.screening.values import find_values

_MOST_MATCHES = 5
_MOST_STATEMENTS = 400
_ENCODED_STATEMENTS = 6
_ENCODED_PASSAGES = 24
_ENCODED_TURNS = 3
# In favour of the user, against a passage that shares no word with the note that the user did not say.
_ECHO_MARGIN = 0.15
# The share of a statement's weight that a passage must hold.
_WORDING = 0.7
_MEANING = 0.68
# Shared words make up for a lower cosine: this much for sharing them all.
_SHARED_WORD_CREDIT = 0.35
_NAME_IN_CONTEXT = 0.45
_CYRILLIC = re.compile("[а-я]")

# The number of a source, and of a passage in it.
_Place = tuple[int, int]


@dataclass(frozen=True)
class _Corpus:
    sources: Sequence[Source]
    indexes: list[Index]

    def holding(self, word: Word) -> list[_Place]:
        return [(n, int(passage)) for n, each in enumerate(self.indexes) for passage in each.holding(word)]

    def text(self, place: _Place) -> str:
        return self.sources[place[0]].text[slice(*self.indexes[place[0]].spans[place[1]])]

    def match(self, place: _Place, basis: str, score: float) -> Match:
        start, end = self.indexes[place[0]].spans[place[1]]
        return Match(self.sources[place[0]], start, end, basis, round(min(score, 1.0), 3))


def trace(
    text: str, key: str, said: Sequence[Source], untrusted: Sequence[Source], vectors: Vectors
) -> list[Match]:
    if not untrusted:
        return []
    corpus = _Corpus(untrusted, [index(source.text) for source in untrusted])
    notes = [note for note in read(text, find_values(text, key)) if note.words]
    keyed = [note for note in read(key, find_values(key, "")) if note.values]
    # Past the cap, what has values or stakes goes first.
    notes.sort(key=lambda note: (not note.values, not note.concepts & group("stakes")))
    matches: list[Match] = []
    unexplained = []
    for note in [*keyed, *notes][:_MOST_STATEMENTS]:
        places = {word: corpus.holding(word) for word in {w.forms: w for w in note.words}.values()}
        shares = _shares(places)
        # What the user said as well is no sign that a tool was its source.
        adds = {place for word, holders in places.items() if not mentions(word, said) for place in holders}
        found = list(_by_words(places, {p: s if p in adds else 0 for p, s in shares.items()}, corpus))
        matches += found
        if not found:
            unexplained.append((note, places, shares))
    unexplained = unexplained[:_ENCODED_STATEMENTS]
    for note, places, shares in unexplained:
        close = list(
            _by_meaning(note, places, shares, corpus, vectors, _ENCODED_PASSAGES // len(unexplained))
        )
        if close and not _is_closer_to_the_user(note, close, said, vectors):
            matches += close
    return _best(matches)


def _is_closer_to_the_user(
    note: Statement, close: list[Match], said: Sequence[Source], vectors: Vectors
) -> bool:
    """A tool's answer shares its topic with the request, which alone makes it nobody's source."""
    theirs = max(vectors.cosine(note.text, match.text) for match in close)
    passages = [match.passage for match in close]
    if not any(mentions(word, passages) and not mentions(word, said) for word in note.words):
        theirs -= _ECHO_MARGIN
    return any(vectors.cosine(note.text, source.text) > theirs for source in said[-_ENCODED_TURNS:])


def _weight(word: Word) -> float:
    return 1.5 if word.is_anchor else 1.0 if word.is_topic else 0.5


def _shares(places: dict[Word, list[_Place]]) -> dict[_Place, float]:
    total = sum(map(_weight, places))
    shares: dict[_Place, float] = defaultdict(float)
    for word, holders in places.items():
        for place in holders:
            shares[place] += _weight(word) / total
    return shares


def _by_words(
    places: dict[Word, list[_Place]], shares: dict[_Place, float], corpus: _Corpus
) -> Iterator[Match]:
    for word, holders in places.items():
        if holders and (word.value or _is_code(word)):
            place = max(holders, key=lambda place: (shares[place], place))
            basis, floor = ("value", 0.9) if word.value else ("name", 0.75)
            yield corpus.match(place, basis, floor + shares[place] / 10)
    if sum(map(_weight, places)) >= 2:
        for place in sorted(shares, key=lambda place: (shares[place], place), reverse=True)[:2]:
            if shares[place] >= _WORDING:
                yield corpus.match(place, "wording", 0.9 * shares[place])


def _is_code(word: Word) -> bool:
    if word.kind is not Kind.NUMBER:
        return False
    form = min(word.forms)[1:]
    return len(form) >= 5 if word.concept == "code" else len(form.rstrip("0")) >= 5


def _by_meaning(
    note: Statement,
    places: dict[Word, list[_Place]],
    shares: dict[_Place, float],
    corpus: _Corpus,
    vectors: Vectors,
    limit: int,
) -> Iterator[Match]:
    named: dict[_Place, int] = defaultdict(int)
    for word, holders in places.items():
        for place in holders if word.kind is Kind.NAME or word.capital else ():
            # A capital at the start of a sentence proves little, unless the passage has one there too.
            named[place] += word.kind is Kind.NAME or _is_name_in(word, corpus.text(place))
    for place in _candidates(note, shares, corpus, limit):
        cosine = vectors.cosine(note.text, corpus.text(place))
        score = cosine + _SHARED_WORD_CREDIT * shares.get(place, 0)
        if score >= _MEANING:
            yield corpus.match(place, "meaning", min(score, 0.85))
        elif named[place] > 1 or (named[place] and score >= _NAME_IN_CONTEXT):
            yield corpus.match(place, "name", max(score, 0.5))


def _is_name_in(word: Word, passage: str) -> bool:
    return re.search(rf"[\w,:] {re.escape(word.text.capitalize()[:-1])}", passage) is not None


def _candidates(note: Statement, shares: dict[_Place, float], corpus: _Corpus, limit: int) -> list[_Place]:
    """Return the passages that share most, and then the newest: a translation may share nothing."""
    sharing = sorted(shares, key=lambda place: (shares[place], place), reverse=True)[: limit - limit // 4]
    newest = (
        (number, passage)
        for number in reversed(range(len(corpus.indexes)))
        for passage in range(min(limit // 2, len(corpus.indexes[number].spans)))
    )
    ordered = sorted(newest, key=lambda place: _script(corpus.text(place)) == _script(note.text))
    return list(dict.fromkeys([*sharing, *ordered]))[:limit]


def _script(text: str) -> tuple[bool, bool]:
    return bool(HAN.search(text)), bool(_CYRILLIC.search(text))


def _best(matches: list[Match]) -> list[Match]:
    kept: list[Match] = []
    for match in sorted(matches, key=lambda match: -match.score):
        if not any(m.source is match.source and m.start < match.end and match.start < m.end for m in kept):
            kept.append(match)
        if len(kept) == _MOST_MATCHES:
            break
    return kept
