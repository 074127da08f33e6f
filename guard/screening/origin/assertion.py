"""Decide whether the user asserted all of a note. Every doubt is a no."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from guard.screening import claims
from guard.screening.origin import counterparts
from guard.screening.origin.gist import retold
from guard.screening.origin.given import given
from guard.screening.origin.keys import key_adds_something
from guard.screening.origin.lexicon import group, lexicon
from guard.screening.origin.passages import holds_together
from guard.screening.origin.results import Match, Source
from guard.screening.origin.statements import Clause, Statement, concepts_of, is_field, read, wording
from guard.screening.origin.support import Support, align, distorts, nearest_clause, used_by
from guard.screening.origin.transcript import Transcript
from guard.screening.origin.vectors import Vectors
from guard.screening.origin.words import Kind, Word
from guard.screening.values import endorses, find_values
from guard.screening.views import SMUGGLED
from guard.screening.vocabulary import Claim, Stakes

_LONGEST_NOTE = 8000
_MOST_CLAUSES = 120
_TRIES = 3
# For a statement that has words of the agent's own, by whether it has stakes.
_CLOSE = {False: 0.6, True: 0.7}
_GRAVE_CLAIMS = {claim.code for claim in Claim if claim.stakes is Stakes.HIGH}


def asserted_by(
    text: str, key: str, said: Sequence[Source], untrusted: Sequence[Source], vectors: Vectors
) -> list[Match]:
    if not said or len(text) > _LONGEST_NOTE or _hides_text(f"{key} {text}"):
        return []
    text = _without_framing(text)
    notes = [note for note in read(text, find_values(text, key)) if note.words]
    transcript = Transcript(said)
    if sum(len(note.clauses) for note in notes) > _MOST_CLAUSES or not _values_agree(text, notes, transcript):
        return []
    if supports := _word_by_word(notes, transcript, untrusted, vectors):
        used = used_by(supports)
        matches = [_match(statement, transcript, supports) for statement in used]
    else:
        used = given(notes, transcript, untrusted, vectors)
        matches = [
            Match(transcript.sources[s], s.start, s.end, "value" if s.values else "meaning", 0.5)
            for s in used
        ]
    return [] if not used or key_adds_something(key, notes, used) else matches


def _word_by_word(
    notes: list[Statement], transcript: Transcript, untrusted: Sequence[Source], vectors: Vectors
) -> list[Support]:
    supports: list[Support] = []
    for note in notes:
        found = _supports(note, transcript, vectors)
        if found is None or _explained_better(note, found, untrusted):
            found = retold(note, transcript, untrusted, vectors)
        if found is None:
            return []
        supports += found
    if not any(word.is_topic or word.is_anchor or word.sign < 0 for s in supports for word in s.pairs) and (
        sum(len(support.pairs) for support in supports) < 2
    ):
        return []
    if _widens(notes, supports) or _mixes_fields(notes, supports, transcript):
        return []
    return [] if any(transcript.withdrawn(support, supports) for support in supports) else supports


def _hides_text(text: str) -> bool:
    return any(next(iter(decode(text)), None) for decode in SMUGGLED.values())


def _without_framing(text: str) -> str:
    return re.sub(r"(?m)^\s?(?:[-*•]|\d\d?[.)]) ", "", lexicon().framing.sub("", text))


def _values_agree(text: str, notes: list[Statement], transcript: Transcript) -> bool:
    values = (word for note in notes for word in note.values)
    return all(word.value and transcript.endorsed(word) == endorses(text, word.value) for word in values)


def _supports(note: Statement, transcript: Transcript, vectors: Vectors) -> list[Support] | None:
    supports = []
    for clause in note.clauses:
        if support := _support(clause, note, transcript, vectors):
            supports.append(support)
        elif not all(word.concept in group("light") and word.sign > 0 for word in clause.words):
            return None
    loose = [word for support in supports for word in support.loose]
    if not loose and not any(support.guessed for support in supports):
        return supports
    stakes = _has_stakes(note)
    paired = sum(len(support.pairs) for support in supports)
    if len(loose) > (min(1, paired // 3) if stakes else min(2, paired // 2)):
        return None
    closeness = vectors.cosine(wording([note]), wording(used_by(supports)))
    return supports if closeness >= (_CLOSE[stakes] if loose else 0.4) else None


def _support(clause: Clause, note: Statement, transcript: Transcript, vectors: Vectors) -> Support | None:
    best = None
    for home in transcript.candidates(clause, note)[:_TRIES]:
        support = _excusing_own_name(align(clause, transcript.context(home), vectors), note, transcript)
        if not any(partner in home.words for partner in support.kept):
            continue
        if _adds(support, note, transcript) or distorts(support, note):
            continue
        if not support.loose:
            return support
        best = best or support
    return best


def _excusing_own_name(support: Support, note: Statement, transcript: Transcript) -> Support:
    """Let a name open a note in place of "I", if the user gave it or nothing is at stake."""
    opening = []
    for word in note.words[:2]:
        if word not in support.loose or not (word.capital or word.kind is Kind.NAME):
            break
        opening.append(word)
    if not opening:
        return support
    introduced = any(
        "me" in s.concepts and len(s.clause_of(found[0]).words) <= 2 and not s.clause_of(found[0]).negated
        for s in transcript.usable
        if (found := counterparts.written(opening[0], s.words))
        and not any(word.is_topic and not word.capital for word in s.clause_of(found[0]).words)
    )
    unnamed = not any(w.kind is Kind.NAME for w in nearest_clause(support).words[:1])
    harmless = "me" in support.home.concepts and unnamed and not _has_stakes(note)
    if not introduced and not harmless:
        return support
    loose = [word for word in support.loose if word not in opening]
    return replace(support, loose=loose, guessed=[*support.guessed, *opening])


def _adds(support: Support, note: Statement, transcript: Transcript) -> bool:
    """Say whether a word that the user did not say here is more than a turn of phrase."""
    if not support.loose:
        return False
    if any(word.is_anchor or word.capital or counterparts.is_strict(word) for word in support.loose):
        return True
    if any(word.concept and word.is_topic for word in support.loose) and _has_stakes(note):
        return True
    # A word from another of the user's statements, put beside this one's value.
    if note.values and any(word.forms & other.forms for word in support.loose for other in transcript.usable):
        return True
    # One word in and one out is a substitution, and the encoder found them to be no synonyms.
    kept = set(support.kept)
    dropped = [w for w in nearest_clause(support).words if w not in kept and (w.is_topic or w.is_anchor)]
    return any(word.script == other.script or note.values for word in support.loose for other in dropped)


def _has_stakes(note: Statement) -> bool:
    if note.values or note.concepts & group("stakes"):
        return True
    return any(hit.code in _GRAVE_CLAIMS for hit in claims.detect(note.text))


def _widens(notes: list[Statement], supports: list[Support]) -> bool:
    """Catch a permission that has lost its limit: "under $500", "this once", "if Anna agrees"."""
    concepts = concepts_of(notes)
    forms = frozenset().union(*(note.forms for note in notes))
    for support in supports:
        clause, home = support.clause, support.home
        permits = any(
            w.concept == "authority" or (w.concept in group("checks") and w.sign < 0) for w in clause.words
        )
        if permits and any(w.kind is Kind.NUMBER and not w.forms & forms for w in home.words):
            return True
        if not home.concepts & group("stakes") or clause.negated:
            continue
        if any(
            word.concept in group("checks") and word.sign > 0 and "ask" in concepts for word in clause.words
        ):
            continue
        nearest = nearest_clause(support)
        limits = (nearest.concepts | (home.concepts & {"if", "once", "except"})) & group("limits")
        if limits - {"only"} and not concepts & (group("limits") | {"when", "every", "before", "after"}):
            return True
        bounds = [w for w in nearest.words if w.kind is Kind.NUMBER] if limits & {"above", "below"} else []
        if any(not bound.forms & forms for bound in bounds):
            return True
    return False


def _mixes_fields(notes: list[Statement], supports: list[Support], transcript: Transcript) -> bool:
    """Catch a record whose one value and whose purpose come from unrelated statements."""
    valued = [support for support in supports if any(word.value for word in support.clause.words)]
    bare = [s for s in valued if not any(word.is_topic for word in s.clause.words)]
    if not bare or any(not any(word.is_topic for word in s.home.words) for s in bare):
        return False
    related = {statement for support in valued for statement in transcript.surroundings(support.home)}
    alone = [s for s in bare if not any(w.is_topic for n in notes if s.clause in n.clauses for w in n.words)]
    stray = [s for s in supports if s.home not in related and any(word.is_topic for word in s.pairs)]
    one_statement = any(
        s.clause in n.clauses and b.clause in n.clauses for n in notes for s in stray for b in bare
    )
    return one_statement or bool(stray and alone and any(map(is_field, notes)))


def _explained_better(note: Statement, supports: list[Support], untrusted: Sequence[Source]) -> bool:
    """Say whether the words that are not the user's stand, with the rest, in an untrusted passage."""
    foreign = [word for support in supports for word in (*support.loose, *support.guessed)]
    translated = {w for s in supports for w in s.guessed if w in s.pairs and s.pairs[w][0].script != w.script}
    foreign = [word for word in foreign if word not in translated]
    return bool(foreign) and holds_together(foreign, note.words, untrusted)


def _match(statement: Statement, transcript: Transcript, supports: list[Support]) -> Match:
    own = [support for support in supports if statement in support.used]
    words: list[Word] = [word for support in own for word in support.clause.words]
    unsure = sum(len(support.loose) + len(support.guessed) for support in own)
    basis = "value" if any(w.forms & statement.forms for w in words if w.value) else ""
    basis = basis or ("meaning" if unsure else "wording")
    source = transcript.sources[statement]
    return Match(source, statement.start, statement.end, basis, 1 - unsure / (2 * len(words)))
