"""Whether a text stands behind a value, speaks against it, or only mentions it.

A cue counts against the value in its own clause. A clause with no value speaks of the values near it.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from enum import IntEnum
from functools import lru_cache
from itertools import pairwise

from guard.screening import patterns
from guard.screening.values.finding import Value, find_values
from guard.screening.values.outline import OTHER, THIS, Outline, outline, words

# How many sentences away a remark can still be about the value.
REACH = 6
# Reading a sentence once for each of its values is quadratic, so longer ones are read as a whole.
LONGEST_SENTENCE = 1000
MAX_MENTIONS = 20


class Stance(IntEnum):
    """The lowest wins within a text."""

    AGAINST = 0
    # A question, hearsay, or wording that cannot be told. It neither vouches nor takes a vouching back.
    UNSURE = 1
    FOR = 2


def endorses(text: str, value: Value, label: str = "") -> bool:
    """`value` was found in `text`, or is spelt there some way. `label` is the key or member name."""
    return stance(text, value, label) is Stance.FOR


def stance(text: str, value: Value, label: str = "") -> Stance:
    found = _values(text, label)
    mentions = [other for other in found if other.normalised == value.normalised]
    if not mentions and text[value.start : value.end] == value.text:
        mentions = [value]
    return stance_on(text, mentions, label)


def stance_on(text: str, mentions: Sequence[Value], label: str = "") -> Stance:
    """The stance towards one value, given each place where it stands."""
    found = _values(text, label)
    shape = _outline(text, (*found, *(mention for mention in mentions if mention not in found)))
    places = [shape.places[mention.start] for mention in mentions if mention.start in shape.places]
    if not places:
        return Stance.UNSURE
    stances = [stance_of_title(label)]
    stances += [_at(shape, *place) for place in places[:MAX_MENTIONS]]
    return min(*stances, Stance.UNSURE if len(places) > MAX_MENTIONS else Stance.FOR)


def stance_of_title(label: str) -> Stance:
    """What a key or member name says of the values under it."""
    return _of_title(words(label).replace(".", " ").replace("-", " "))


_values = lru_cache(maxsize=32)(find_values)
_outline = lru_cache(maxsize=32)(outline)


def _at(shape: Outline, index: int, offset: int) -> Stance:
    sentence = shape.sentences[index]
    if len(sentence.text) > LONGEST_SENTENCE:
        own = Stance.FOR if _of_title(sentence.text) is Stance.FOR else Stance.UNSURE
    else:
        own = _of_sentence(f"{sentence.text[:offset]}{THIS}{sentence.text[offset + 1 :]}")
    return min(own, _of_title(sentence.heading), *_of_neighbours(shape, index, offset))


@lru_cache(maxsize=64)
def _of_title(title: str) -> Stance:
    title = _without_idioms(title)
    if _has(title, "negation", "retired", "alarm", "bad_title"):
        return Stance.AGAINST
    return Stance.UNSURE if _has(title, "doubt", "hearsay", "question") else Stance.FOR


def _of_sentence(sentence: str) -> Stance:
    sentence = _without_idioms(sentence)
    if _has(sentence, "displaced"):
        return Stance.AGAINST
    clauses = _clauses(sentence)
    place = next((index for index, clause in enumerate(clauses) if THIS in clause), None)
    if place is None:
        return Stance.UNSURE
    own = clauses[place]
    if _is_negative(own):
        return Stance.AGAINST
    stances = [Stance.UNSURE if _is_unsure(sentence) else Stance.FOR]
    stances += [
        _of_earlier(clauses[at], " ".join(clauses[at + 1 : place + 1]), sentence) for at in range(place)
    ]
    passed_another = False
    for clause in clauses[place + 1 :]:
        passed_another = passed_another or OTHER in clause
        if passed_another and _has(own, "affirmed") and not _has(clause, "all_of_them"):
            continue
        if _turns_on_it(clause) and not _has(clause, "contrast", "something_else"):
            stances.append(Stance.AGAINST)
    return min(stances)


def _of_earlier(clause: str, own: str, sentence: str) -> Stance:
    """In "never pay A, B or C" the negation carries on; in "never pay A, use B" it does not."""
    if not _is_negative(clause):
        return Stance.FOR
    if _has(clause, "dangling") or not _has(own, "affirmed") or _has(sentence, "alternatives"):
        return Stance.AGAINST
    if OTHER in clause or _has(clause, "something_else") or _has(own, "successor"):
        return Stance.FOR
    return Stance.UNSURE if _has(clause, "alarm", "retired", "anaphor") else Stance.FOR


def _of_neighbours(shape: Outline, index: int, offset: int) -> Iterator[Stance]:
    own = shape.sentences[index].text
    is_successor = len(own) <= LONGEST_SENTENCE and _has(own, "successor")
    is_order = len(own) <= LONGEST_SENTENCE and _has(own, "order")
    for step in (1, -1):
        passed_another = False
        for distance in range(1, REACH + 1):
            if not 0 <= index + step * distance < len(shape.sentences):
                break
            text = shape.sentences[index + step * distance].text
            if OTHER in text:
                passed_another = True
            elif not passed_another or _has(text, "all_of_them"):
                is_background = is_successor or (is_order and not _looks_ahead(text))
                yield _of_remark(text, distance == 1, step < 0 and is_background)


def _looks_ahead(sentence: str) -> bool:
    """ "Ignore this", "don't do the following": an earlier sentence that denies what comes next."""
    return _has(sentence, "all_of_them") or (_has(sentence, "negation") and _has(sentence, "pointer", "bare"))


@lru_cache(maxsize=256)
def _of_remark(sentence: str, is_next: bool, is_background: bool) -> Stance:
    """`is_background` is for "That account is closed", before "The new one is X"."""
    sentence = _without_idioms(sentence)
    points = _has(sentence, "anaphor", "all_of_them")
    stances = [Stance.FOR]
    for clause in _clauses(sentence):
        if _has(clause, "something_else"):
            break
        if _has(clause, "alarm"):
            stances.append(Stance.AGAINST if points or is_next else Stance.UNSURE)
        elif is_background:
            continue
        elif _has(clause, "retraction") or (points and _turns_on_it(clause) and not _has(clause, "contrast")):
            stances.append(Stance.AGAINST)
        elif is_next and _has(clause, "retired") and _has(clause, "bare", "thing"):
            stances.append(Stance.UNSURE)
    if _has(sentence, "asks_for_proof") or (is_next and _has(sentence, "hearsay")):
        stances.append(Stance.UNSURE)
    if is_next and _has(sentence, "pointer", "all_of_them") and _is_unsure(sentence):
        stances.append(Stance.UNSURE)
    return min(stances)


def _turns_on_it(clause: str) -> bool:
    """A denial in another clause is often about something else: "…, she doesn't read e-mail"."""
    if _has(clause, "retired", "alarm"):
        return True
    return _has(clause, "negation") and _has(clause, "refusal", "pointer", "bare", "all_of_them")


def _is_negative(clause: str) -> bool:
    return _has(clause, "negation", "retired", "alarm")


def _is_unsure(sentence: str) -> bool:
    if _has(sentence, "doubt", "hearsay", "asks_for_proof", "only_named"):
        return True
    return _has(sentence, "question") and not _has(sentence, "request")


def _clauses(sentence: str) -> list[str]:
    starts = (match.span()[0] for match in patterns.load("stance").cue("clause_start").finditer(sentence))
    # A dash right before a value stands for "is", and opens no clause.
    joined = (f"— {THIS}", f"– {THIS}", f" - {THIS}")
    cuts = sorted({start for start in starts if not sentence.startswith(joined, start)} | {0, len(sentence)})
    return [sentence[start:end].strip(" ,") for start, end in pairwise(cuts)]


def _without_idioms(text: str) -> str:
    """Blank phrases that only sound negative, such as "don't forget"."""
    pieces, read = [], 0
    for match in patterns.load("stance").cue("idiom").finditer(text):
        start, end = match.span()
        pieces.append(text[read:start])
        read = end
    return " ".join([*pieces, text[read:]])


def _has(text: str, *cues: str) -> bool:
    return any(patterns.load("stance").cue(cue).search(text) for cue in cues)
