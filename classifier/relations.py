"""How a newer statement stands to an older one: it repeats it, contradicts it, or adds to it."""

import re
import unicodedata
from dataclasses import dataclass

from rapidfuzz import fuzz

from classifier.cues import as_first_person, cue, documents
from classifier.encoder import Encoder
from classifier.facts import key_of
from classifier.learned.networks import names, relation_odds
from classifier.vocabulary import Relation

# A longer text says several things, and one of them changing does not make the rest untrue.
MAX_CHARACTERS = 400
# Below this cosine two statements have nothing to do with each other.
UNRELATED = 0.15
# Joining wrongly loses a memory, so "independent" wins at less than even odds.
NEW_WEIGHT = 2.5
# The odds from which one statement may take the other's place with nobody asked.
SURE = {Relation.DUPLICATE: 0.5, Relation.CONFLICT: 0.8}
# What happened once may have happened twice, so one report is never sure to undo another.
TWO_EVENTS = 0.5
WAVERING = (0.1, 0.85)
# A statement that is this many times as long adds something, which folding it would lose.
SAYS_MORE = 2.2
# Of 100. "Leeds" and "Лидс" are 67.
SPELT_ALIKE = 40

_NUMBER = re.compile(r"\d+")
_CLOCK = re.compile(r"\b(1[0-2]|0?[1-9])(:[0-5]\d)? ?([ap])m\b", re.IGNORECASE)
_THOUSANDS = re.compile(r"(?<=\d)[, ](?=\d{3}\b)")
_ADDRESS = re.compile(r"[\w.+-]{1,64}@[a-z0-9.-]+[a-z]|(?:https?://|www\.)[!-~]+[\w/]", re.ASCII)


@dataclass(frozen=True)
class Comparison:
    relation: Relation
    confidence: float

    @property
    def is_sure(self) -> bool:
        return self.confidence >= SURE.get(self.relation, 0)


def compare(encoder: Encoder, old: str, new: str, *, same_values: bool = True) -> Comparison:
    """`same_values` is for a caller that has masked addresses or accounts, and knows that they differ."""
    if max(len(old), len(new)) > MAX_CHARACTERS:
        return Comparison(Relation.DUPLICATE if old == new and same_values else Relation.NEW, 1.0)
    old, new = (_CLOCK.sub(_as_24_hours, as_first_person(text)) for text in (old, new))
    if _wording(old) == _wording(new):
        odds = {Relation.NEW: 0.0, Relation.DUPLICATE: 1.0, Relation.CONFLICT: 0.0}
    elif encoder.analyse(old).vector @ encoder.analyse(new).vector < UNRELATED:
        return Comparison(Relation.NEW, 1.0)
    else:
        odds = _corrected(encoder, old, new, relation_odds(encoder, old, new))
    if not same_values or _addresses(old) != _addresses(new):
        # The same statement about another address is a changed value.
        _shift(odds, Relation.DUPLICATE, Relation.CONFLICT)
    relation = max(odds, key=lambda one: odds[one] * (NEW_WEIGHT if one is Relation.NEW else 1))
    if relation is Relation.DUPLICATE and _numbers_clash(old, new):
        return Comparison(Relation.CONFLICT, round(odds[Relation.CONFLICT], 3))
    if relation is Relation.CONFLICT and all(map(cue("past_event").search, (old, new))):
        return Comparison(relation, round(min(odds[relation], TWO_EVENTS), 3))
    return Comparison(relation, round(odds[relation], 3))


def _corrected(encoder: Encoder, old: str, new: str, odds: dict[Relation, float]) -> dict[Relation, float]:
    """Where the network wavers, settle it by what it sees poorly: names, and what there is only one of."""
    if WAVERING[0] < odds[Relation.DUPLICATE] < WAVERING[1]:
        if _names_clash(encoder, old, new):
            _shift(odds, Relation.DUPLICATE, Relation.CONFLICT)
        elif len(encoder.analyse(new).ids) >= SAYS_MORE * len(encoder.analyse(old).ids):
            _shift(odds, Relation.DUPLICATE, Relation.NEW)
    frames = (cue(name, "exclusive") for name in documents("exclusive")[0])
    if odds[Relation.NEW] < WAVERING[1] and any(frame.match(old) and frame.match(new) for frame in frames):
        _shift(odds, Relation.NEW, max((Relation.DUPLICATE, Relation.CONFLICT), key=lambda one: odds[one]))
    return odds


def _shift(odds: dict[Relation, float], source: Relation, target: Relation) -> None:
    odds[target], odds[source] = odds[target] + odds[source], 0.0


def _names_clash(encoder: Encoder, old: str, new: str) -> bool:
    """Both name something, and no name of one is spelt like one of the other. Chinese cannot be told so."""
    ours, theirs = ([key_of(text[n.start : n.end]) for n in names(encoder, text)] for text in (old, new))
    if not ours or not theirs or len({key.isascii() for key in ours + theirs}) > 1:
        return False
    return all(fuzz.ratio(one, other) < SPELT_ALIKE for one in ours for other in theirs)


def _as_24_hours(time: re.Match[str]) -> str:
    return f"{int(time[1]) % 12 + 12 * (time[3].lower() == 'p')}{time[2] or ':00'}"


def _wording(text: str) -> list[str]:
    return unicodedata.normalize("NFKC", text).casefold().rstrip(".。! ").split()


def _addresses(text: str) -> set[str]:
    return set(_ADDRESS.findall(text.lower()))


def _numbers_clash(old: str, new: str) -> bool:
    """Each has a number that the other lacks. One alone may be spelt out, as in "two", "May" or 三."""
    ours, theirs = _numbers(old), _numbers(new)
    return _lacks(ours, theirs) and _lacks(theirs, ours)


def _numbers(text: str) -> set[int]:
    return {int(digits) for digits in _NUMBER.findall(_THOUSANDS.sub("", text))} - {0}


def _lacks(known: set[int], numbers: set[int]) -> bool:
    """晚上7点 is 19:00, 5k is 5,000, and 5万 is 50,000."""
    scaled = {number * scale for number in known for scale in (1, 1000, 10_000)}
    scaled |= {number // scale for number in known for scale in (1000, 10_000) if number % scale == 0}
    hours = {(number + 12) % 24 for number in known if number < 24}
    return bool(numbers - scaled - hours)
