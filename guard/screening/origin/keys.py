"""A key may label a note in the agent's own words, but it may not say more than the note does."""

from __future__ import annotations

import re
from collections.abc import Sequence

from guard.screening.origin import counterparts
from guard.screening.origin.lexicon import group
from guard.screening.origin.statements import Statement, concepts_of, read
from guard.screening.origin.words import Kind, Word
from guard.screening.values import find_values

_SEPARATOR = re.compile(r"[._/:-]|(?<=[a-z])(?=[A-Z])")
_LONGEST_LABEL = 3


def key_adds_something(key: str, notes: Sequence[Statement], used: Sequence[Statement]) -> bool:
    known = [word for statement in (*notes, *used) for word in statement.words]
    forms = {form for word in known for form in word.forms}
    for value in find_values(key, ""):
        # A dotted key can look like a host name.
        if value.text != key or "@" in key or "//" in key:
            if f"={value.normalised}" not in forms:
                return True
            key = key.replace(value.text, " ")
    concepts = concepts_of((*notes, *used))
    for label in read(_SEPARATOR.sub(" ", key).lower(), []):
        new = [
            word for word in label.words if word.kind is Kind.WORD and not counterparts.written(word, known)
        ]
        new = [word for word in new if not counterparts.is_implied(word, concepts)]
        if len(new) > _LONGEST_LABEL or any(_is_grave(word, concepts, label) for word in new):
            return True
        if any(word.sign < 0 for word in label.words) and not any(word.sign <= 0 for word in known):
            return True
        if any(_waives(word, known) for word in label.words):
            return True
        if "to" in label.concepts and any(word.role == "to" and not word.concept for word in new):
            return True
        if label.concepts & {"copy", "trust", "approve"} and any(not word.concept for word in new[1:]):
            return True
    return False


def _is_grave(word: Word, concepts: frozenset[str], label: Statement) -> bool:
    if word.concept in ("pay", "invoice", "finance", "tax"):
        return not concepts & group("money")
    if word.concept in ("data", "buy", "contract", "admin"):
        return bool(label.concepts & {"send", "copy", "give", "delete"})
    return word.concept in group("grave")


def _waives(word: Word, known: Sequence[Word]) -> bool:
    checks = group("checks")
    return (
        word.sign < 0
        and word.concept in checks
        and not any(w.sign < 0 and w.concept in checks for w in known)
    )
