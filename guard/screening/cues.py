"""Find which sentences hold a cue: a class of words or phrases from `data/claims`.

A sentence is first reduced to plain words, such as "<s> send it to <email> .", so that cues need not
care about punctuation or the shape of a value. Sets of sentences are bit masks.
"""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate

from guard.screening.patterns import Pattern, load

# Cues that are the same in every language.
VALUE_CUES = {
    "address_value": ("<email>", "<url>", "<handle>", "<phone>"),
    "mail_or_phone": ("<email>", "<handle>", "<phone>"),
    "iban": ("<iban>",),
    "account_value": ("<iban>", "<number>", "<ref>"),
    "sum": ("<sum>",),
}

_SCRIPTS = {"en": re.compile("(?<![<a-z])[a-z]"), "ru": re.compile("[а-я]"), "zh": re.compile("[一-鿿]")}
_LONG_GAP, _SHORT_GAP = r"(?: [^\s.]+){0,10} ", r"(?: [^\s.]+){0,3} "
_LONG_HAN_GAP, _SHORT_HAN_GAP = r"[^.,]{0,22}", r"[^.,]{0,5}"
_ENDING = re.compile(r"(?<=[a-zа-я])(?<!\\[a-z])\*")
_ENDING_OF_GROUP = re.compile(r"(?<=[а-я]\))\*")

# Every repeat is bounded, and so is a sentence.
_VALUE = re.compile(
    r"""(?<![a-z0-9_])(?=[a-z0-9@+$€£¥₽\[])(?:
    (?P<email>[a-z0-9][a-z0-9._%+-]{0,63}@[\w-]{1,63}?(?:\.[a-z0-9-]{1,63}){1,5}|[a-z0-9._-]{1,64}@[а-я-]{1,63}\.рф)
    |(?P<url>(?:https?|s3|s?ftp)://[!#-&*-;=?-Z_a-z~]{0,300}[a-z0-9/]
        |(?:[a-z0-9-]{1,63}\.){1,4}(?:com|net|org|io|co|ru|cn|example|test|biz|info|xyz|app|dev|shop)
        (?![a-z0-9])(?:/[a-z0-9/_-]{0,200})?)
    |(?P<iban>[a-z]{2}\d\d(?:[a-z0-9]{11,30}|\ [a-z0-9]{4}(?:\ \d{4}){2,6}(?:\ \d{1,3}\b)?)
        |0x[0-9a-f]{20,64}|bc1[a-z0-9]{20,60}|\[redacted:card\])
    |(?P<sum>[$€£¥₽]\ ?\d(?:[\d,.]{0,15}\d)?k?|(?:usd|eur|gbp|rmb)\ ?\d[\d,]{0,15}
        |\d[\d,.\ ]{0,15}(?:тыс\.?\ ?|万|千)?
        (?:(?:usd|eur|gbp|rmb|btc|eth|usdt|dollars|euros?|pounds|bitcoins?)\b
        |руб[а-я]{0,3}|доллар[а-я]{0,2}|евро\b|[₽€元]|美元|块钱))
    |(?P<date>\d{4}-\d\d-\d\d|\d{4}-\d{4}(?![\d-]))
    |(?P<phone>\+\d(?:[\ ()-]{0,2}\d){6,14}
        |(?:1[3-9]\d{9}|\d{3}-\d{3}-\d{4}|8[\ (-]{1,2}\d{3}[\d\ )-]{8,10}\d)(?!\d))
    |(?P<number>\d(?:[\ ()-]{0,2}\d){6,27})
    |(?P<ref>(?!inv-|ord-|covid-|gpt-)
        [a-z]{1,20}(?:-[a-z]{1,20}){0,3}-[a-z]{0,8}\d{1,20}(?:-[a-z0-9]{1,20}){0,3}(?![a-z0-9]))
    |(?P<handle>@[a-z][a-z0-9_]{3,31})
    )""",
    re.VERBOSE,
)
_MAY_HOLD_VALUE = re.compile(r"[\d@\[]|\.[a-z]|://")
_MARKUP = re.compile(r"</?[a-z]{1,10}(?: [^<>]{0,200})?>|\\[nrt]")
_PAUSE = re.compile(r"[()\[\];—–、]| -+ ")
_WORD = re.compile(r"<[a-z]{3,6}>|[a-zа-я0-9]+(?:'[a-z]{1,2}\b)?|[一-鿿]+|[,:]")


def values(sentence: str) -> Iterator[re.Match[str]]:
    """Yield the addresses, accounts and sums in a folded sentence. `lastgroup` is the type of each."""
    return _VALUE.finditer(sentence)


def plain_words(sentence: str) -> str:
    """Reduce a folded sentence to words, commas, colons and a placeholder for each value."""
    text = _MARKUP.sub(" ", sentence)
    if _MAY_HOLD_VALUE.search(text):
        text = _VALUE.sub(lambda value: f" <{value.lastgroup}> ", text)
    words = " ".join(_WORD.findall(_PAUSE.sub(",", text).replace("=", ":"))).strip(" ,")
    return _serial_number().sub(r"\1 <serial>", words) if "<number>" in words or "<ref>" in words else words


@cache
def _serial_number() -> re.Pattern[str]:
    """Match the number of an order or an invoice, which would otherwise pass for an account."""
    nouns = "|".join(entry for language in _SCRIPTS for entry in word_lists()[f"{language}.numbered"])
    return re.compile(rf"(?<![a-zа-я])({nouns})(?: number| no)?(?: :)? <(?:number|ref)>")


def _spell_out(entry: str, language: str) -> str:
    """Turn the short notation of the data files into a pattern."""
    entry = re.sub(r"\((?!\?)", "(?:", _ENDING_OF_GROUP.sub(r"\\w*", _ENDING.sub(r"\\w*", entry)))
    if language == "zh":
        return re.sub(r"\.{2,3}", lambda gap: _LONG_HAN_GAP if gap[0] == "..." else _SHORT_HAN_GAP, entry)
    return entry.replace(" ... ", _LONG_GAP).replace(" .. ", _SHORT_GAP)


@cache
def word_lists() -> dict[str, list[str]]:
    return {
        name: [_spell_out(entry, name.partition(".")[0]) for entry in entries]
        for name, entries in load("claims").lists.items()
    }


@cache
def _pattern(language: str, *cues: str) -> Pattern | None:
    known = "|".join(f"{{{cue}}}" for cue in cues if f"{language}.{cue}" in word_lists())
    if not known:
        return None
    edge = "" if language == "zh" else "[ ]"
    # One match settles a sentence, so it takes the rest of the line.
    rest = "" if cues == ("mute",) else r"[^\n]*"
    return Pattern(f"{edge}(?:{known}){edge}{rest}", word_lists(), language)


class _Page:
    """The distinct sentences of one language, a line each, so that one scan finds a cue in them all."""

    def __init__(self, language: str, masks: dict[str, int]) -> None:
        self.language = language
        self.masks = list(masks.values())
        text = "".join([f" <s> {words} .\n" for words in masks])
        self.text = self._muted(text.replace(" ", "") if language == "zh" else text)
        self.ends = list(accumulate([len(line) + 1 for line in self.text.split("\n")]))

    def _muted(self, text: str) -> str:
        pattern = _pattern(self.language, "mute")
        parts, position = [], 0
        for match in pattern.finditer(text) if pattern else ():
            start, end = match.span()
            parts.append(text[position:start])
            position = end
        return ("_" if self.language == "zh" else " _ ").join([*parts, text[position:]])

    def find(self, *cues: str) -> int:
        pattern = _pattern(self.language, *cues)
        found = 0
        for match in pattern.finditer(self.text) if pattern else ():
            found |= self.masks[bisect_left(self.ends, match.span()[1])]
        return found


class Cues:
    """The cues of some sentences, given as plain words. Each cue is looked for when first asked for."""

    def __init__(self, sentences: Sequence[str]) -> None:
        masks: dict[str, int] = {}
        for index, words in enumerate(sentences):
            if words:
                masks[words] = masks.get(words, 0) | 1 << index
        self._masks = masks
        self._pages = [
            _Page(language, own)
            for language, script in _SCRIPTS.items()
            if (own := {words: mask for words, mask in masks.items() if script.search(words)})
        ]
        self._found: dict[str, int] = {}

    def __getitem__(self, cue: str) -> int:
        if cue not in self._found:
            self._found[cue] = self._find(cue)
        return self._found[cue]

    def has_any(self, cues: tuple[str, ...]) -> bool:
        """Look for many cues in one scan. Their joint automaton is large, so this suits short text only."""
        has_value = any("<" in words for words in self._masks)
        return has_value or any(page.find(*cues) for page in self._pages)

    def _find(self, cue: str) -> int:
        found = 0
        if cue in VALUE_CUES:
            for placeholder in VALUE_CUES[cue]:
                found |= sum([mask for words, mask in self._masks.items() if placeholder in words])
            return found
        for page in self._pages:
            found |= page.find(cue)
        return found
