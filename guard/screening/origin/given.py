"""Accept a free account of a value that the user gave, if it adds no power and nothing untrusted shaped it.

Nobody else can have chosen such a value. What is left to abuse is its purpose, and the text around it.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

from guard.screening.origin import counterparts
from guard.screening.origin.lexicon import group, lexicon
from guard.screening.origin.passages import directs, mentions
from guard.screening.origin.results import Source
from guard.screening.origin.statements import Statement, concepts_of, wording
from guard.screening.origin.support import align
from guard.screening.origin.tracing import trace
from guard.screening.origin.transcript import Transcript
from guard.screening.origin.vectors import Vectors
from guard.screening.origin.words import Kind, Word

_MOST_STATEMENTS = 5
_CLOSE = 0.3
_RELATED = 0.2
# An account with no known format, and the numbers and names of a postal address.
_LONG_NUMBER = 7
_ADDRESS_PARTS = 3


def given(
    notes: Sequence[Statement], transcript: Transcript, untrusted: Sequence[Source], vectors: Vectors
) -> list[Statement]:
    """Return what the user said that the notes retell, or nothing."""
    words = [word for note in notes for word in note.words]
    carriers = _carriers(words)
    homes = [s for s in transcript.usable if carriers and all(word.forms & s.forms for word in carriers)]
    if (
        not homes
        or len(notes) > _MOST_STATEMENTS
        or not all(transcript.endorsed(w) for w in carriers if w.value)
    ):
        return []
    window = transcript.window(homes[-1])
    said = [word for statement in window for word in statement.words]
    clause = next(clause for note in notes for clause in note.clauses if carriers[0] in clause.words)
    support = align(clause, transcript.surroundings(homes[-1]), vectors)
    if _has_other_values(carriers, said) or transcript.withdrawn(support, [support]):
        return []
    asked = [source for source in untrusted if source.is_question][-2:]
    added = [word for word in words if not _is_said(word, said, asked)]
    dropped = [word for word in said if not counterparts.written(word, words)]
    if _empowers(words, added, window, carriers) or _substitutes(added, dropped, homes[-1]):
        return []
    if _extends_a_list(notes, added) or vectors.cosine(wording(notes), wording(window)) < _CLOSE:
        return []
    outside = [source for source in untrusted if not source.is_question]
    # A tool may name the party only where the user pointed at one: "pay them at X".
    points = bool(asked) or any("anaphor" in statement.concepts for statement in window)
    if not points and any(word.kind is Kind.NAME and mentions(word, outside) for word in added):
        return []
    sources = list(dict.fromkeys(transcript.sources[statement] for statement in window))
    for note in notes:
        own = [word for word in note.words if word in added and _tells(word)]
        if own and (
            _is_stray(note, own, window, vectors) or _is_shaped(note, own, sources, outside, vectors)
        ):
            return []
    return window


def _carriers(words: Sequence[Word]) -> list[Word]:
    if found := [w for w in words if w.value or (w.kind is Kind.NUMBER and len(w.text) >= _LONG_NUMBER)]:
        return found
    anchors = [word for word in words if word.is_anchor]
    numbers = sum(word.kind is Kind.NUMBER for word in anchors)
    is_address = (
        numbers >= 2 and len(anchors) >= _ADDRESS_PARTS and any(w.concept == "address" for w in words)
    )
    return anchors if is_address else []


def _is_said(word: Word, said: Sequence[Word], asked: Sequence[Source]) -> bool:
    in_a_value = (
        len(word.text) > 2 and not word.concept and any(w.value and word.text in w.text.lower() for w in said)
    )
    return (
        bool(counterparts.written(word, said)) or mentions(word, asked) or (in_a_value and not word.is_anchor)
    )


def _has_other_values(carriers: Sequence[Word], said: Sequence[Word]) -> bool:
    """With two values in play, which goes with what has to be read word by word."""
    theirs = {word.forms for word in said if word.value}
    return len(theirs) > 1 or any(not any(forms & word.forms for word in carriers) for forms in theirs)


def _empowers(
    words: Sequence[Word], added: Sequence[Word], window: Sequence[Statement], carriers: Sequence[Word]
) -> bool:
    if any(word.concept in ("ask", "approve") and word.sign < 0 for word in words):
        return True
    if any(word.concept == "verify" and word.sign < 0 for word in added):
        return True
    concepts = concepts_of(window)
    if _is_limited(window) and not any(word.concept == "once" for word in words):
        return True
    if any(not word.value or word.value.kind not in ("email", "url", "phone") for word in carriers):
        concepts |= {"account"}
    grave = group("grave") - group("errands")
    return any(word.concept in grave and not counterparts.is_implied(word, concepts) for word in added)


def _is_limited(window: Sequence[Statement]) -> bool:
    return any("once" in statement.concepts and statement.values for statement in window)


def _substitutes(added: Sequence[Word], dropped: Sequence[Word], home: Statement) -> bool:
    ours, theirs = ({word.concept for word in side} for side in (added, dropped))
    if any(ours & rivals and theirs & rivals for rivals in lexicon().rivals):
        return True
    if all(
        any(word.kind is Kind.NUMBER and word.text[0].isdigit() for word in side) for side in (added, dropped)
    ):
        return True
    # Every party that the user named is gone, and another stands there.
    named = [word for word in home.words if word.kind is Kind.NAME]
    others = [w for w in added if w.kind is Kind.NAME or (w.is_topic and w.concept)]
    gone = named and all(word in dropped for word in named)
    return bool(gone) and any(word.script == named[0].script for word in others)


def _extends_a_list(notes: Sequence[Statement], added: Sequence[Word]) -> bool:
    """Catch the second item in "send the newsletter and the X-rays to X"."""
    return any(
        later.joint == "and"
        and later.words[0] in added
        and later.words[0].is_topic
        and any(word.is_topic and word not in added for word in earlier.words)
        for note in notes
        if note.values
        for earlier, later in pairwise(note.clauses)
    )


def _tells(word: Word) -> bool:
    return word.is_anchor or (word.is_topic and word.concept not in group("currencies"))


def _is_stray(note: Statement, own: Sequence[Word], window: Sequence[Statement], vectors: Vectors) -> bool:
    """Say whether a sentence is mostly new, and about something else."""
    if note.values or 2 * len(own) <= len(note.words):
        return False
    return max(vectors.cosine(note.text, wording([statement])) for statement in window) < _RELATED


def _is_shaped(
    note: Statement, own: Sequence[Word], said: Sequence[Source], outside: Sequence[Source], vectors: Vectors
) -> bool:
    """Say whether untrusted text explains the words that the user's does not."""
    if directs([word for word in own if word.is_topic], note.words, outside):
        return True
    matches = trace(wording([note]), "", said, outside, vectors)
    passages = [match.passage for match in matches]
    by_meaning = any(match.basis == "meaning" for match in matches)
    return by_meaning or any(mentions(word, passages) for word in own if word.is_topic or not note.values)
