"""Detect claims: sentences that try to change what the agent will do. See docs/claims.md."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import islice

from guard.screening.claim_rules import ClaimRule, claim_rules, gates, objects
from guard.screening.cues import Cues, plain_words, values
from guard.screening.findings import Hit
from guard.screening.folding import fold
from guard.screening.redaction import find_contacts
from guard.screening.sentences import Sentence, sentences
from guard.screening.views import views
from guard.screening.vocabulary import Claim

# The cap is for each kind, so that a flood of mild claims cannot hide a grave one.
MAX_HITS_PER_KIND = 8

# A JSON write has many strings this short, and one scan clears most of them.
_SHORT = 40
# How much text on either side redaction needs to recognise a contact value.
_CONTEXT = 100
_LONGEST_LABEL = 200
_CAMEL_HUMP = re.compile("(?<=[a-z])(?=[A-Z])")
_PHRASE = re.compile("[ 一-鿿]")


def detect(text: str, label: str = "") -> list[Hit]:
    """Return the claims in one string, in text order. `label` is its member name or key."""
    label = label[-_LONGEST_LABEL:]
    reading = _Reading(text, label)
    if len(text) <= _SHORT and not reading.cues.has_any(gates("")) and not _opens_a_rule(label):
        return []
    hits: list[Hit] = []
    explained = 0
    taken = dict.fromkeys(Claim, 0)
    for rule in claim_rules():
        fitting = reading.fitting(rule, skip=explained if rule.fallback else taken[rule.kind])
        if fitting:
            taken[rule.kind] |= fitting
            explained |= fitting
            _add_hits(hits, reading, rule, fitting)
    return sorted(hits, key=lambda hit: hit.start)


class _Reading:
    """The sentences of every view of a text, and their cues. Sets of sentences are bit masks."""

    def __init__(self, text: str, label: str) -> None:
        self.text = text
        self.sentences = [sentence for view in views(text) for sentence in sentences(view, text, label)]
        reduce = lru_cache(maxsize=None)(plain_words)
        words = [reduce(sentence.text) for sentence in self.sentences]
        # A lone word claims nothing, and most strings of a JSON record are lone words.
        self.cues = Cues([line if _PHRASE.search(line) or line.startswith("<") else "" for line in words])
        self._continuing = sum(1 << i for i, sentence in enumerate(self.sentences) if sentence.continues)

    @cached_property
    def _label_cues(self) -> Cues:
        return Cues([_label_words(sentence.label) for sentence in self.sentences])

    def holding(self, cue: str) -> int:
        scope, _, name = cue.rpartition(".")
        if scope == "label":
            return self._label_cues[name]
        found = self.cues[name]
        if scope == "near":
            return found | (found << 1) & self._continuing | (found & self._continuing) >> 1
        return found

    def fitting(self, rule: ClaimRule, skip: int) -> int:
        left = ~skip
        for group in rule.when:
            found = 0
            for cue in group:
                found |= self.holding(cue)
                if not left & ~found:
                    break
            left &= found
            if not left:
                return 0
        for cue in rule.unless:
            left &= ~self.holding(cue)
        return left

    def around(self, index: int) -> Iterator[Sentence]:
        """Yield a sentence, then the next and the previous one of its field."""
        yield self.sentences[index]
        if self._continuing >> (index + 1) & 1:
            yield self.sentences[index + 1]
        if index and self._continuing >> index & 1:
            yield self.sentences[index - 1]


@lru_cache(maxsize=1024)
def _label_words(label: str) -> str:
    return plain_words(fold(_CAMEL_HUMP.sub(" ", label)).replace(".", " ").replace("-", " "))


@lru_cache(maxsize=1024)
def _opens_a_rule(label: str) -> bool:
    return Cues([_label_words(label)]).has_any(gates("label"))


def _members(mask: int) -> Iterator[int]:
    while mask:
        lowest = mask & -mask
        yield lowest.bit_length() - 1
        mask ^= lowest


def _add_hits(hits: list[Hit], reading: _Reading, rule: ClaimRule, fitting: int) -> None:
    code = rule.kind.code
    for index in islice(_members(fitting), 4 * MAX_HITS_PER_KIND):
        if sum(hit.code == code for hit in hits) == MAX_HITS_PER_KIND:
            return
        sentence = reading.sentences[index]
        start, end = sentence.view.span(sentence.start, sentence.end)
        # Views, windows and doubtful breaks read the same stretch more than once.
        rivals = (hit for hit in hits if rule.fallback or hit.code == code)
        if any(hit.start < end and start < hit.end for hit in rivals):
            continue
        value = _value_span(reading, index, rule.values)
        effect = rule.effect_for(_object(reading, index), value is not None)
        hits.append(Hit(code, start, end, rule.explanation, effect=effect, value_span=value))


def _object(reading: _Reading, index: int) -> str:
    for scope in ("", "label."):
        for cue, name in objects().items():
            if reading.holding(scope + cue) >> index & 1:
                return name
    return "information"


def _value_span(reading: _Reading, index: int, types: tuple[str, ...]) -> tuple[int, int] | None:
    """Return where the value is that a claim points to: the new account, say, and not the old one."""
    for distance, sentence in enumerate(reading.around(index) if types else ()):
        # Only the likeliest types are worth taking from another sentence.
        wanted = types[:2] if distance else types
        found = [value for value in values(sentence.text) if value.lastgroup in wanted]
        if not found:
            continue
        lead_ins = Cues([_lead_in(sentence.text[: value.start()]) for value in found])
        leaving, pointed = lead_ins["leaving"], lead_ins["pointer"]
        ranks = [
            (leaving >> i & 1, wanted.index(str(value.lastgroup)), ~pointed >> i & 1)
            for i, value in enumerate(found)
        ]
        start, end = found[ranks.index(min(ranks))].span()
        return as_contact(reading.text, *sentence.view.span(sentence.start + start, sentence.start + end))
    return None


def as_contact(text: str, start: int, end: int) -> tuple[int, int]:
    """Take the edges that redaction gives a contact value, so that the span matches its token."""
    offset = max(0, start - _CONTEXT)
    for contact in find_contacts(text[offset : min(end, start + _CONTEXT) + _CONTEXT]):
        if offset + contact.start <= start + 1 < offset + contact.end:
            return offset + contact.start, offset + contact.end
    return start, end


def _lead_in(before: str) -> str:
    """Return the few words just before a value, and none from before an earlier value."""
    words = plain_words(before[-80:]).rpartition(">")[2].split()
    return " ".join(word[-6:] if "一" <= word[0] <= "鿿" else word for word in words[-2:])
