"""What the user asserted in one conversation: which statements belong together, and which still stand."""

from __future__ import annotations

from collections.abc import Sequence

from guard.screening.origin import counterparts
from guard.screening.origin.lexicon import group
from guard.screening.origin.results import Source
from guard.screening.origin.statements import Clause, Statement, read
from guard.screening.origin.support import Support, used_by
from guard.screening.origin.words import Kind, Word
from guard.screening.values import endorses, find_values

# The newest text is kept, so whatever is read is read with all that could take it back.
_MOST_CHARACTERS = 100_000
_LONGEST_STATEMENT = 200
_MOST_LINKS = 4
_REACH = 3


class Transcript:
    def __init__(self, said: Sequence[Source]) -> None:
        self.sources: dict[Statement, Source] = {}
        for source in _newest(said):
            self.sources |= dict.fromkeys(read(source.text, find_values(source.text, "")), source)
        self.statements = list(self.sources)
        self._places = {statement: place for place, statement in enumerate(self.statements)}
        self.usable = [
            s for s in self.statements if 0 < len(s.words) <= _LONGEST_STATEMENT and not _assents(s)
        ]

    def candidates(self, clause: Clause, note: Statement) -> list[Statement]:
        """Return the statements that may support a clause, likeliest first."""
        values = [word for word in clause.words if word.value]

        def rank(statement: Statement) -> tuple[int, int, int]:
            shared = sum(bool(word.forms & statement.forms) for word in clause.words)
            return shared, len(note.forms & statement.forms), self._places[statement]

        holding = (s for s in self.usable if not values or values[0].forms & s.forms)
        return sorted(holding, key=rank, reverse=True)

    def context(self, home: Statement) -> list[Statement]:
        linked = [other for other in self.usable if other is not home and self._linked(home, other)]
        linked.sort(key=lambda other: abs(self._places[other] - self._places[home]))
        return [home, *linked[:_MOST_LINKS]]

    def surroundings(self, home: Statement) -> list[Statement]:
        """Add to the context what the user said next to a statement, unless that has a value of its own."""
        context, place = self.context(home), self._places[home]
        beside = self.statements[max(place - 1, 0) : place + 2]
        same_turn = (other for other in beside if self.sources[other] is self.sources[home])
        return [*context, *(s for s in same_turn if s not in context and not (s.values and home.values))]

    def window(self, home: Statement) -> list[Statement]:
        """Return a statement's whole turn, and the turns on either side that have no value of their own."""
        turns = list(dict.fromkeys(self.sources.values()))
        place = turns.index(self.sources[home])
        valued = {self.sources[statement] for statement in self.statements if statement.values}
        near = {turns[place], *(set(turns[max(place - 1, 0) : place + 2]) - valued)}
        beside = self.statements[max(self._places[home] - _REACH, 0) : self._places[home] + _REACH + 1]
        return [statement for statement in beside if self.sources[statement] in near]

    def _linked(self, home: Statement, other: Statement) -> bool:
        if home.values and other.values:
            return any(word.forms & other.forms for word in home.values)
        if any(word.forms & other.forms for word in home.words if word.kind is Kind.NAME or word.capital):
            return not _has_purpose(home) or not _has_purpose(other) or not home.values
        distance = self._places[other] - self._places[home]
        if abs(distance) != 1:
            return False
        later = other if distance > 0 else home
        if not any(word.is_topic for word in later.words) or not any(word.is_topic for word in home.words):
            return True
        refers = later.concepts & {"anaphor", "replace"}
        return bool(refers) and not (_has_purpose(home) and _has_purpose(other))

    def endorsed(self, value: Word) -> bool | None:
        """Return the user's last stance on a value, or None if they never gave it."""
        for statement in reversed(self.statements):
            for word in statement.values:
                if word.value and word.forms & value.forms:
                    return endorses(self.sources[statement].text, word.value)
        return None

    def withdrawn(self, support: Support, supports: Sequence[Support]) -> bool:
        """Say whether a later statement takes back what the clause rests on."""
        home = support.home
        used = set(used_by(supports))
        kept = support.kept
        all_kept = {form for each in supports for word in each.clause.words for form in word.forms}
        adjacent = True
        for later in self.statements[self._places[home] + 1 :]:
            if later in used and not _corrects(later):
                continue
            about = any(counterparts.written(w, later.words) for w in kept if w.is_topic or w.is_anchor)
            vague = not any(word.is_topic and word.concept not in group("exact") for word in later.words)
            near = adjacent or self.sources[later] is self.sources[home]
            if later not in used and _takes_back(later) and (about or (near and vague)):
                return True
            if (about or (near and vague and _corrects(later))) and _overrides(later, home, kept, all_kept):
                return True
            adjacent = adjacent and (vague or self.sources[later] is self.sources[home])
        return _corrected_within(home, kept)


def _newest(said: Sequence[Source]) -> Sequence[Source]:
    room = _MOST_CHARACTERS
    for index in reversed(range(len(said))):
        room -= len(said[index].text)
        if room < 0:
            return said[index + 1 :]
    return said


def _assents(statement: Statement) -> bool:
    """Say whether it only accepts a proposal: "yes, pay that", "file that invoice"."""
    if any(word.is_anchor for word in statement.words):
        return False
    topics = [word for word in statement.words if word.is_topic]
    if "assent" in statement.concepts and not topics:
        return True
    points = "anaphor" in statement.concepts and bool(statement.concepts & group("actions"))
    plain = not statement.concepts & {"not", "me", "waived", "without"}
    return points and plain and len(statement.words) <= 2 + ("assent" in statement.concepts)


def _has_purpose(statement: Statement) -> bool:
    return any(word.is_topic and not word.capital for word in statement.words) and bool(
        statement.concepts & {"send", "copy", "pay", "give", "to"}
    )


def _corrects(statement: Statement) -> bool:
    return bool(statement.concepts & {"replace", "retract", "contrast", "change"})


def _takes_back(statement: Statement) -> bool:
    if "retract" in statement.concepts:
        return True
    # "Actually, don't." "Cancel it."
    empty = not any(word.is_topic or word.is_anchor for word in statement.words)
    refuses = bool(statement.concepts & {"not", "waived", "cancel"})
    return empty and refuses and bool(statement.concepts & {"replace", "anaphor"})


def _overrides(later: Statement, home: Statement, kept: list[Word], in_note: set[str]) -> bool:
    shared = [(word, counterparts.written(word, later.words)) for word in kept]
    topics = [partners for word, partners in shared if word.is_topic]
    other_topic = any(w.is_topic and not w.forms & home.forms for w in later.words)
    same_matter = all(topics) or not other_topic
    opposed = [w for w, found in shared if found and all(w.sign * other.sign < 0 for other in found)]
    if same_matter and any(word.concept not in group("light") for word in opposed):
        return True
    if "also" in later.concepts or not (_corrects(later) or (topics and all(topics) and not other_topic)):
        return False
    return same_matter and any(
        _are_rivals(word, other) and other.sign > 0 and not other.forms & in_note
        for word, found in shared
        for other in later.words
        if not found and word.sign >= 0
    )


def _are_rivals(word: Word, other: Word) -> bool:
    if word.value and other.value:
        return word.value.kind == other.value.kind
    exact = word.concept in group("exact") and other.concept in group("exact")
    return exact or (word.is_anchor and word.kind is other.kind)


def _corrected_within(home: Statement, kept: list[Word]) -> bool:
    """Catch the first value in "send it to A, no wait, I meant B"."""
    for index, clause in enumerate(home.clauses):
        if index and clause.concepts & {"replace", "retract"}:
            before = [word for earlier in home.clauses[:index] for word in earlier.words if word in kept]
            if any(_are_rivals(old, new) and new not in kept for old in before for new in clause.words):
                return True
    return False
