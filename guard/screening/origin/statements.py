"""Read a text as statements made of clauses, and mark which words each clause affirms or denies."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from classifier.sentences import sentence_spans
from guard.screening.origin.lexicon import group
from guard.screening.origin.words import Kind, Word, read_words
from guard.screening.values import Value

_FIELD = re.compile(r"[\w./ \[\]-]{1,40}: ")
_JOINTS = ("break", "and", "but")
_LONGEST_LIST_ITEM = 2


@dataclass(eq=False)
class Clause:
    # Without grammar.
    words: list[Word]
    concepts: frozenset[str]
    negated: bool
    # What stands between it and the clause before: "and", "but", "break" or ";".
    joint: str


@dataclass(eq=False)
class Statement:
    text: str
    start: int
    end: int
    clauses: list[Clause]
    concepts: frozenset[str]

    @cached_property
    def words(self) -> list[Word]:
        return [word for clause in self.clauses for word in clause.words]

    @cached_property
    def forms(self) -> frozenset[str]:
        return frozenset(form for word in self.words for form in word.forms)

    @cached_property
    def values(self) -> list[Word]:
        return [word for word in self.words if word.value]

    def clause_of(self, word: Word) -> Clause:
        return next(clause for clause in self.clauses if word in clause.words)


def read(text: str, values: Sequence[Value]) -> list[Statement]:
    starts = [value.start for value in values]
    statements = []
    for start, end in _spans(text):
        inside = values[bisect_left(starts, start) : bisect_left(starts, end)]
        words = read_words(text, start, end, inside)
        concepts = frozenset(word.concept for word in words)
        statements.append(Statement(text[start:end], start, end, list(_clauses(words)), concepts))
    return statements


def _spans(text: str) -> list[tuple[int, int]]:
    """Return the sentences, with a line that ends in a colon joined to the next."""
    spans: list[tuple[int, int]] = []
    for start, end in sentence_spans(text):
        if spans and text[spans[-1][1] - 1] in ":：":
            start = spans.pop()[0]
        spans.append((start, end))
    return spans


def concepts_of(statements: Sequence[Statement]) -> frozenset[str]:
    return frozenset().union(*(statement.concepts for statement in statements))


def is_field(statement: Statement) -> bool:
    return bool(_FIELD.match(statement.text))


def wording(statements: Sequence[Statement]) -> str:
    """Leave out values, whose letters would outweigh the words."""
    text = " ".join(statement.text for statement in statements)
    for word in (word for statement in statements for word in statement.values):
        text = text.replace(word.text, "X")
    return text


def _clauses(words: list[Word]) -> Iterator[Clause]:
    negated = False
    for joint, part in _parts(words):
        content = [word for word in part if word.kind is not Kind.GRAMMAR]
        concepts = frozenset(word.concept for word in part)
        # "Never book Ryanair, Wizz and easyJet"
        listed = len(content) == len(part) <= _LONGEST_LIST_ITEM and not concepts & group("actions")
        negated = _mark_signs(part, negated and listed and joint not in ("but", ";"))
        _mark_roles(part)
        if content:
            yield Clause(content, concepts, negated, joint)


def _parts(words: list[Word]) -> Iterator[tuple[str, list[Word]]]:
    joint, part = "", list[Word]()
    for word in words:
        if word.concept not in _JOINTS:
            part.append(word)
        elif part:
            yield joint, part
            joint, part = ";" if word.text == ";" else word.concept, []
        elif word.concept == "but":
            joint = "but"
    yield joint, part


def _mark_signs(words: list[Word], negated: bool) -> bool:
    """Set each word's sign, and return whether the clause as a whole is a denial."""
    checks = [word for word in words if word.concept in group("checks")]
    sign = -1 if negated else 1
    for index, word in enumerate(words):
        if word.concept == "waived" and checks:
            for other in words:
                other.sign = -1 if other in checks else 0
            return False
        if word.concept in ("not", "waived"):
            # Russian doubles a denial: "никому не".
            doubled = negated and word.script == "other"
            negated, sign = (negated, sign) if doubled else (not negated, -sign or -1)
            last = all(later.kind is Kind.GRAMMAR for later in words[index:])
            for earlier in words[:index]:
                earlier.sign = sign if last else 0
        elif word.concept in ("without", "contrast") or (negated and word.concept == "except"):
            sign = -sign or -1
        elif word.concept == "before" and checks and word.script != "han":
            sign = 1 if negated else 0 if checks[0] in words[:index] else sign
        word.sign = sign
    _mark_conditions(words, checks)
    return negated


def _mark_conditions(words: list[Word], checks: list[Word]) -> None:
    """ "Never pay without asking" and "ask, then pay" agree: only the check has a firm sign."""
    concepts = {word.concept for word in words}
    if not checks or not concepts & {"without", "except", "before", "after", "only"}:
        return
    if "not" in concepts and concepts & {"without", "except"}:
        for word in words:
            word.sign = 1 if word in checks else 0


def _mark_roles(words: list[Word]) -> None:
    role = ""
    for word in words:
        if word.concept in ("from", "to"):
            role = word.concept
        elif word.kind is not Kind.GRAMMAR:
            word.role = role
            role = role if word.concept in group("light") else ""
    ordered = [word for word in words if word.concept in ("before", "after")]
    if ordered and ordered[0].script != "han" and ordered[0].text not in ("first", "сначала", "заранее"):
        for word in words[words.index(ordered[0]) :]:
            if word.concept in group("actions"):
                word.role = ordered[0].concept
                break
