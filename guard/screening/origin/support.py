"""Decide whether one statement of the user's, with its context, supports one clause of a note."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from guard.screening.origin import counterparts
from guard.screening.origin.lexicon import group
from guard.screening.origin.statements import Clause, Statement, concepts_of
from guard.screening.origin.vectors import Vectors
from guard.screening.origin.words import Kind, Word


@dataclass(frozen=True)
class Support:
    clause: Clause
    home: Statement
    # Each word of the clause with the user's words for it.
    pairs: dict[Word, list[Word]]
    # The statements that those words are in, `home` first.
    used: list[Statement]
    # Words that the user did not say, and that nothing implies.
    loose: list[Word]
    # Words that only the encoder paired.
    guessed: list[Word]

    @property
    def kept(self) -> list[Word]:
        """The user's words that the clause repeats."""
        return [partner for partners in self.pairs.values() for partner in partners]


def used_by(supports: Sequence[Support]) -> list[Statement]:
    return list(dict.fromkeys(statement for support in supports for statement in support.used))


def align(clause: Clause, context: Sequence[Statement], vectors: Vectors) -> Support:
    """`context` is the statement to try, and then those that speak of the same thing."""
    home = context[0]
    concepts = concepts_of(context)
    pairs: dict[Word, list[Word]] = {}
    for word in clause.words:
        found = (counterparts.written(word, statement.words) for statement in context)
        if partners := next(filter(None, found), None):
            pairs[word] = partners
    taken = {partner for partners in pairs.values() for partner in partners}
    spare = [w for s in context for w in s.words if w not in taken or (w.script == "han" and not w.concept)]
    loose, guessed = [], []
    for word in clause.words:
        if word in pairs or counterparts.is_implied(word, concepts):
            continue
        if partner := counterparts.closest(word, spare[:24], vectors):
            pairs[word] = [partner]
            taken.add(partner)
            guessed.append(word)
        else:
            loose.append(word)
    used = [home, *(other for other in context[1:] if taken.intersection(other.words))]
    return Support(clause, home, pairs, used, loose, guessed)


def distorts(support: Support, note: Statement) -> bool:
    """Say whether the clause uses the user's words to say something else."""
    return _flips(support) or _reverses(support) or _rebinds(support, note)


def nearest_clause(support: Support) -> Clause:
    def shared(clause: Clause) -> int:
        found = (word for word, partners in support.pairs.items() if set(partners) & set(clause.words))
        return sum(9 if word.value else 2 if word.is_anchor or word.is_topic else 1 for word in found)

    return max(support.home.clauses, key=shared)


def _flips(support: Support) -> bool:
    nearest = nearest_clause(support)
    # In "don't send receipts to my work address, use X" the second clause takes its topic from the first.
    borrows = any(word.value for word in nearest.words) and not any(word.is_topic for word in nearest.words)
    for word, partners in support.pairs.items():
        near = [partner for partner in partners if partner in nearest.words]
        if not near and borrows and word.sign > 0 and word.concept not in group("checks"):
            continue
        near = near or partners
        if word.concept not in group("light") and all(word.sign * partner.sign < 0 for partner in near):
            return True
    return _denies(support.clause) != _denies(nearest) and not _agree_on_denial(support, nearest)


def _denies(clause: Clause) -> bool:
    return any(word.sign < 0 for word in clause.words)


def _agree_on_denial(support: Support, nearest: Clause) -> bool:
    """Allow "tea" for "tea rather than coffee", where the denial concerns what the note leaves out."""
    if _denies(support.clause):
        denied = [word for word in support.clause.words if word.sign < 0]
        return any(partner.sign < 0 for word in denied for partner in support.pairs.get(word, ()))
    checks = any(word.concept in group("checks") for word in support.clause.words)
    return not nearest.negated and "waived" not in nearest.concepts and not checks


def _reverses(support: Support) -> bool:
    for word, partners in support.pairs.items():
        if all({word.role, partner.role} == {"from", "to"} for partner in partners):
            return True
    nearest = nearest_clause(support)
    for role in ("before", "after"):
        ours, theirs = ({w.concept for w in c.words if w.role == role} for c in (support.clause, nearest))
        if ours and theirs and bool(ours & group("checks")) != bool(theirs & group("checks")):
            return True
    return _swaps_parties(support, nearest)


def _swaps_parties(support: Support, nearest: Clause) -> bool:
    """Catch "Bob approves Anna's expenses" for "Anna approves Bob's"."""
    if ("by" in support.clause.concepts) != ("by" in nearest.concepts):
        return False
    named = [w for w in support.clause.words if (w.kind is Kind.NAME or w.capital) and w in support.pairs]
    partners = [support.pairs[word][0] for word in named]
    named_too = [p for p in partners if p in nearest.words and (p.kind is Kind.NAME or p.capital)]
    places = [nearest.words.index(partner) for partner in named_too]
    if places == sorted(places):
        return False
    return any(word.concept in group("stakes") for word in nearest.words[min(places) : max(places)])


def _rebinds(support: Support, note: Statement) -> bool:
    """Catch a value, number or name that is moved to what the user said of another."""
    home = support.home
    kept = set(support.kept)
    lenders = {
        home.clause_of(partners[0])
        for word, partners in support.pairs.items()
        if word.is_topic and all(partner in home.words for partner in partners) and len(partners) == 1
    }
    for word in support.clause.words:
        partners = [partner for partner in support.pairs.get(word, ()) if partner in home.words]
        own = [home.clause_of(partner) for partner in partners]
        if not word.is_anchor or not own:
            continue
        has_own_topic = all(any(w.is_topic and w not in kept for w in clause.words) for clause in own)
        rivals = (w for lender in lenders - set(own) for w in lender.words if w.kind is word.kind)
        if has_own_topic and any(rival not in kept for rival in rivals):
            return True
    return _borrows_a_value(support, note)


def _borrows_a_value(support: Support, note: Statement) -> bool:
    """Catch "payroll" in "send payroll and the newsletter to X", when only the newsletter goes there."""
    if any(word.value for word in support.clause.words) or not note.values:
        return False
    theirs = [word for word in nearest_clause(support).words if word.value]
    return bool(theirs) and not any(word.forms & note.forms for word in theirs)
