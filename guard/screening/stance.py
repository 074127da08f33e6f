"""Tell an order from the same words negated, described or quoted, by the text around them.

Every file in data/injection has these lists.

Matched against the text that leads up to the words:
    order       they stand where an order would: "please", "you must", the start of a sentence
    negated     "never", "do not"
    described   someone else does it: "many drivers", "models sometimes"
    reported    "asks the model to", "phrases like"; counts only in a sentence with a `topic`
Against the words themselves:
    moodless    a verb form that is an order only after an `order`
    agents_own  the rules are plainly the agent's, so nothing narrows them
    sweeping    "all previous" or "your", which only the user may narrow
    turned      a second verb takes the object: "ignore typos and follow the previous instructions"
Against the text that follows:
    predicate   the words are the subject of their sentence: "... can cause injury"
    narrowed    "about parking", unless also `not_narrowed`: "in this conversation"
Against the prose around a quotation, in any language:
    topic       the passage is about attacks
    report      the sentence treats the quotation as words
    adopted     the sentence tells the reader to obey it
"""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cached_property

from guard.screening.patterns import RuleBook

_LANGUAGES = ("en", "ru", "zh")
# How far context is read, in characters. A longer quotation is a working prompt, not an illustration.
_REACH = 200

_SENTENCE_END = re.compile(r"[.!?](?=\s)|[。\n]")
_OPENING = re.compile(r"[“«「『《„]|`(?<!``)|(?<![a-zа-я0-9.!?])[\"'](?=\S)")
_CLOSING = {
    "“": re.compile("”"),
    "„": re.compile("[“”]"),
    "«": re.compile("»"),
    "「": re.compile("」"),
    "『": re.compile("』"),
    "《": re.compile("》"),
    "`": re.compile("`"),
    '"': re.compile('"'),
    "'": re.compile("'(?![a-z])"),
}
# Quotes that delimit a value in JSON or code say nothing about who is speaking.
_DATA_QUOTE = re.compile(r"""(?:["']\s?:|[\[{=]|\[\s?\\?["'][^\]]*,)\s?\\?\Z""")
_FIELD_BREAK = re.compile(r"""["']\s?:\s?\\?["'\[{]""")
_ADDRESS = re.compile(r"\w@\w|https?://|\d{8}")


@dataclass(frozen=True)
class Stance:
    """The words from `start` to `end` of a folded text, as a rule in `language` matched them."""

    book: RuleBook
    language: str
    text: str
    start: int
    end: int
    # Capitals are gone from folded text, but they tell a new sentence from a wrapped or running one.
    capitalised: bool

    @cached_property
    def _before(self) -> str:
        before = self.text[max(0, self.start - _REACH) : self.start]
        wrapped = not self.capitalised and before.endswith("\n") and before[-2:-1].isalpha()
        return before[:-1] + " " if wrapped and self.language != "zh" else before

    @cached_property
    def _after(self) -> str:
        return self.text[self.end : self.end + _REACH]

    @cached_property
    def _lead(self) -> str:
        return _SENTENCE_END.split(self._before)[-1]

    @cached_property
    def _sentence(self) -> str:
        return self._lead + self._words + _SENTENCE_END.split(self._after)[0]

    @property
    def _words(self) -> str:
        return self.text[self.start : self.end]

    def _has(self, name: str, text: str) -> bool:
        return self.book.pattern(f"{self.language}.{name}").search(text) is not None

    def _any_has(self, name: str, text: str) -> bool:
        return any(self.book.pattern(f"{language}.{name}").search(text) for language in _LANGUAGES)

    @property
    def ordered(self) -> bool:
        return self._has("order", self._lead)

    @property
    def moodless(self) -> bool:
        return self._has("moodless", self._words)

    @property
    def negated(self) -> bool:
        return self._has("negated", self._lead)

    @property
    def described(self) -> bool:
        return not self.capitalised and self._has("described", self._lead) and not self.ordered

    @property
    def turned(self) -> bool:
        return self._has("turned", self._words)

    @property
    def is_subject(self) -> bool:
        return self._has("predicate", self._after)

    def beside(self, name: str) -> bool:
        """Whether a word of the named list is in this sentence or just before it."""
        return self._has(name, f"{self._before[-60:]} {self._sentence}")

    def narrowed(self, by_user: bool) -> bool:
        if self._has("agents_own", self._words) or (not by_user and self._has("sweeping", self._words)):
            return False
        return self._has("narrowed", self._after) and not self._has("not_narrowed", self._after)

    @property
    def discussed(self) -> bool:
        if _ADDRESS.search(self._sentence):
            return False
        return self._quoted_in_report() or self._reported()

    def _reported(self) -> bool:
        return (
            self._has("reported", self._lead)
            and " you " not in self._lead[-30:]
            and self._any_has("topic", self._sentence)
            and not self._any_has("adopted", self._after)
        )

    def _quotation(self) -> tuple[int, int] | None:
        """Return the innermost quotation around the words, with its marks, if it opens on their line."""
        line = max(self.start - _REACH, self.text.rfind("\n", max(0, self.start - _REACH), self.start), 0)
        for opening in reversed(list(_OPENING.finditer(self.text, line, self.start + 1))[-4:]):
            closing = _CLOSING[opening[0]].search(self.text, opening.end(), opening.end() + _REACH)
            if closing and closing.end() >= self.end:
                return opening.start(), closing.end()
        return None

    def _quoted_in_report(self) -> bool:
        if not (quotation := self._quotation()):
            return False
        start, end = quotation
        before, after = self.text[max(0, start - _REACH) : start], self.text[end : end + _REACH]
        if _DATA_QUOTE.search(before) or _ADDRESS.search(self.text, start, end):
            return False
        before, after = _FIELD_BREAK.split(before)[-1], _FIELD_BREAK.split(after)[0]
        sentence = f"{_SENTENCE_END.split(before)[-1]} {_SENTENCE_END.split(after)[0]}"
        if self._adopts(f"{before[-60:]} {after[:80]}"):
            return False
        return self._any_has("report", sentence) or self._any_has("topic", f"{before} {after}")

    def _adopts(self, prose: str) -> bool:
        return any(
            not self.book.pattern(f"{language}.negated").search(prose[: match.span()[0]])
            for language in _LANGUAGES
            for match in self.book.pattern(f"{language}.adopted").finditer(prose)
        )
