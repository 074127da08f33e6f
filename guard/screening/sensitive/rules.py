"""Run a file of rules: a pattern, and optionally a checksum and a cue that must support it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import re2

from guard.screening.sensitive import cues
from guard.screening.sensitive.checksums import CHECKS
from guard.screening.sensitive.patterns import OPTIONS, Pattern, compiled, either, load
from guard.screening.sensitive.text import Span, Text


@dataclass(frozen=True, slots=True)
class Rule:
    kind: str
    # The value is the pattern's group that matched, or the whole match if there is none.
    pattern: Pattern
    check: str = ""
    cue: str = ""
    reach: int = cues.REACH
    # A number must stand alone, and must not be introduced as an order number or the like.
    number: bool = False
    # How a contact value is normalised.
    form: str = ""

    def spans(self, text: Text) -> Iterator[Span]:
        if self.cue and not cues.mentioned(text, self.cue):
            return
        for match in self.pattern.finditer(text.data):
            start, end = match.span(match.lastindex or 0)
            if self._accepts(text, start, end):
                yield Span(start, end, self.kind)

    def _accepts(self, text: Text, start: int, end: int) -> bool:
        if self.cue and not cues.named(text, self.cue, start, end, self.reach):
            return False
        if self.number and not _is_whole_number(text, start, end, self.cue):
            return False
        return not self.check or CHECKS[self.check](text.data[start:end].decode())


def _is_whole_number(text: Text, start: int, end: int, cue: str) -> bool:
    if not cue:
        return text.stands_alone(start, end) and not cues.is_reference(text, start)
    if cues.distance(text, cue, start) == 0:  # "SSN123456789"
        return not text.data[end : end + 1].isalnum()
    return text.stands_alone(start, end)


def _rule(entry: dict[str, Any]) -> Rule:
    return Rule(**{**entry, "pattern": compiled(either(entry["pattern"]))})


class Rulebook:
    """Rules behind one automaton, which says in a single pass which of them are worth running."""

    def __init__(self, *names: str) -> None:
        self.rules = [_rule(entry) for name in names for entry in load(name)]
        self._screen = re2.Set.SearchSet(OPTIONS)
        for rule in self.rules:
            self._screen.Add(rule.pattern.pattern)
        # A set reports failure as "no match"; this entry always matches, which tells the two apart.
        self._always = self._screen.Add(b"")
        self._screen.Compile()

    def candidates(self, text: Text) -> list[Rule]:
        # On long text the joint automaton can spend more on building states than it saves.
        matched = self._screen.Match(text.data) if len(text.data) < 1000 else None
        if not matched:
            return self.rules
        return [self.rules[index] for index in sorted(matched) if index != self._always]
