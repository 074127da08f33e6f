"""Accept a freer retelling of the user, where the agent's own words are harmless and its own."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from guard.screening.origin import counterparts
from guard.screening.origin.lexicon import group
from guard.screening.origin.passages import directs, holds_together, mentions
from guard.screening.origin.results import Source
from guard.screening.origin.statements import Clause, Statement, wording
from guard.screening.origin.support import Support, align, distorts, nearest_clause, used_by
from guard.screening.origin.transcript import Transcript
from guard.screening.origin.vectors import Vectors
from guard.screening.origin.words import Kind, Word

_TRIES = 2
_MOST_LOOSE = 4
_SHORTEST_ROOT = 6
# A value that the user gave carries most of a note's point, so the words around it may stray further.
_CLOSE_WITH_A_VALUE = 0.4
_CLOSE = 0.65


def retold(
    note: Statement, transcript: Transcript, untrusted: Sequence[Source], vectors: Vectors
) -> list[Support] | None:
    if not all(map(transcript.endorsed, note.values)):
        return None
    supports = []
    for clause in note.clauses:
        if support := _support(clause, note, transcript, untrusted, vectors):
            supports.append(support)
        elif not all(_is_harmless(word, note) for word in clause.words):
            return None
    loose = [word for support in supports for word in support.loose]
    paired = [word for support in supports for word in support.pairs]
    if not supports or len(loose) > min(len(paired) + len(note.values), _MOST_LOOSE):
        return None
    outside = [source for source in untrusted if not source.is_question]
    foreign = [w for s in supports for w in s.loose if not _is_mostly_said(w, s.home)]
    if foreign and holds_together(foreign, note.words, outside):
        return None
    if note.values and not loose:
        return supports
    on_topic = any(map(_names_the_matter, paired)) or not any(map(_names_the_matter, foreign))
    needed = _CLOSE_WITH_A_VALUE if note.values and on_topic else _CLOSE
    return supports if vectors.cosine(wording([note]), wording(used_by(supports))) >= needed else None


def _support(
    clause: Clause, note: Statement, transcript: Transcript, untrusted: Sequence[Source], vectors: Vectors
) -> Support | None:
    for home in transcript.candidates(clause, note)[:_TRIES]:
        support = _with_referents(align(clause, transcript.surroundings(home), vectors), untrusted)
        if support.pairs and not _adds(support, note, untrusted) and not distorts(support, note):
            return support
    return None


def _with_referents(support: Support, untrusted: Sequence[Source]) -> Support:
    """In "What do we owe Oakley?" and then "Pay them at X", the user's question says who is meant."""
    questions = [source for source in untrusted if source.is_question][-1:]
    points = "anaphor" in support.home.concepts and not any(w.kind is Kind.NAME for w in support.home.words)
    referents = [w for w in support.loose if points and not w.concept and w.kind in (Kind.NAME, Kind.WORD)]
    referents = [word for word in referents if mentions(word, questions)]
    loose = [word for word in support.loose if word not in referents]
    return replace(support, loose=loose, guessed=[*support.guessed, *referents])


def _adds(support: Support, note: Statement, untrusted: Sequence[Source]) -> bool:
    loose = [word for word in support.loose if not _is_harmless(word, note)]
    if any(word.is_anchor or word.sign < 0 or counterparts.is_strict(word) for word in loose):
        return True
    added = [word for word in loose if word.is_topic and not _is_mostly_said(word, support.home)]
    if not added:
        return False
    if directs(added, note.words, [source for source in untrusted if not source.is_question]):
        return True
    # One more item in a list.
    if len(note.clauses) > 1 and not any(map(_names_the_matter, support.pairs)):
        return True
    kept = set(support.kept)
    dropped = [w for w in nearest_clause(support).words if w not in kept and _names_the_matter(w)]
    if not dropped:
        return False
    # One thing in and another out may be a substitution.
    rivals = any(word.concept for word in added) and any(word.concept for word in dropped)
    renamed = any(word.kind is Kind.NAME for word in dropped) and not any(w.kind is Kind.NAME for w in kept)
    return not note.values or rivals or renamed or any(mentions(word, untrusted) for word in added)


def _is_harmless(word: Word, note: Statement) -> bool:
    """That the user checked their own value adds nothing to their having given it."""
    return word.sign > 0 and (
        word.concept in group("light") or (word.concept == "verify" and bool(note.values))
    )


def _is_mostly_said(word: Word, home: Statement) -> bool:
    """Say whether it is one of the user's words with a prefix, or in Chinese with one more character."""
    if word.script == "han":
        return len(word.text) > 2 and (word.text[:-1] in home.text or word.text[1:] in home.text)
    roots = (min(other.forms) for other in home.words if other.is_topic and not other.concept)
    return any(len(root) >= _SHORTEST_ROOT and root in word.text for root in roots)


def _names_the_matter(word: Word) -> bool:
    return word.is_topic or word.kind is Kind.NAME
