"""Find a blacklisted term however it is spelt. A contact value is known only by its keyed fingerprint."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property, lru_cache
from uuid import UUID

from guard.screening.custom.limits import RuleError, require_time
from guard.screening.custom.rules import CustomRule
from guard.screening.folding import as_latin, fold
from guard.screening.values import Asked, Value, find_values, urls
from guard.screening.values.finding import TOKEN, URL
from guard.screening.views import views

Span = tuple[int, int]
Fingerprint = Callable[[UUID, str, str], str]

_MASK = re.compile(r"\[(?:email|phone|account|internal_address|number)\]")
_DEFANGED_DOT = re.compile(r"[\[({](?:\.|dot)[\])}]")
_DIGIT_RUN = re.compile(r"[0-9](?:[ .()-]{0,2}+[0-9]){6,40}+")
_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")
# Chinese has no spaces, so its characters neither need nor spoil the edge of a word.
_WORD = r"[^\W_\u3400-\u9fff]"
# A phone number's country and trunk prefixes come and go. Its last digits stay.
_PHONE_DIGITS = range(10, 16)

_fingerprint: Fingerprint | None = None


def use_fingerprint(function: Fingerprint) -> None:
    """Name the keyed hash, once in each process. Without one a concealed term fails, and so holds."""
    global _fingerprint
    _fingerprint = function


def conceal(rule: CustomRule, workspace_id: UUID) -> CustomRule:
    """Swap each contact value in a term for its kind and its fingerprint."""
    text = rule.value.strip()
    values = _contacts(text)
    if not values and (values := _contacts(folded := fold(text))):
        text = folded
    masks = len(_MASK.findall(text))
    if masks != len(rule.fingerprints) or (masks and values):
        raise RuleError("A masked term keeps its fingerprints. To change it, give the value and drop them.")
    if not values:
        return rule
    for value in reversed(values):
        text = f"{text[: value.start]}[{'number' if value.kind == TOKEN else value.kind}]{text[value.end :]}"
    marks = (f"{workspace_id.hex}.{_keyed(workspace_id.hex, _essence(one.normalised))}" for one in values)
    return replace(rule, value=text, fingerprints=tuple(marks))


class Text:
    """One string, read once for all the terms."""

    def __init__(self, text: str, label: str = "") -> None:
        self.text, self._label = text, label
        self._by_fingerprint: dict[str, dict[str, Span]] = {}

    def find(self, rule: CustomRule) -> Span | None:
        """A term of words and contact values needs each of them, in any order."""
        spans = [self._value(mark) for mark in rule.fingerprints]
        if all(spans):
            spans += map(self._phrase, _phrases(rule))
        return spans[0] if spans and all(spans) else None

    def _value(self, mark: str) -> Span | None:
        workspace, _, wanted = mark.partition(".")
        if workspace not in self._by_fingerprint:
            self._by_fingerprint[workspace] = {_keyed(workspace, one): at for one, at in self._values.items()}
        return self._by_fingerprint[workspace].get(wanted)

    def _phrase(self, phrase: re.Pattern[str]) -> Span | None:
        found = ((phrase.search(text), place) for text, place in self._readings)
        return next((place(*match.span()) for match, place in found if match), None)

    @cached_property
    def _readings(self) -> list[tuple[str, Callable[[int, int], Span]]]:
        readings = [(as_latin(view.text), view.span) for view in views(self.text)]
        plain = _DEFANGED_DOT.sub(".", as_latin(self.text))
        links = (urls.normalise(self.text[start:end]) for start, end in urls.spans(self.text))
        rewritten = {plain, as_latin(" ".join(links))} - {readings[0][0], ""}
        return [*readings, *((text, lambda *_: (0, len(self.text))) for text in sorted(rewritten))]

    @cached_property
    def _values(self) -> dict[str, Span]:
        found = dict(_essences(self.text, self._label))
        for view in views(self.text):
            require_time()
            # Folding lowers the case, and an IBAN is known by its capitals.
            for text in {view.text, as_latin(view.text).upper()} - {self.text}:
                for essence, span in _essences(text, self._label):
                    found.setdefault(essence, view.span(*span))
        return found


def _contacts(text: str) -> list[Value]:
    found = [value for value in find_values(text) if value.kind != URL]
    whole = [one for one in Asked.read(text).readings if one.kind != URL and one.text == text]
    return whole[:1] or found


def _essences(text: str, label: str) -> Iterator[tuple[str, Span]]:
    for value in find_values(text, label):
        if value.kind != URL:
            yield _essence(value.normalised), (value.start, value.end)
    for run in _DIGIT_RUN.finditer(text):
        yield _essence(run[0]), run.span()


def _essence(normalised: str) -> str:
    folded = as_latin(fold(normalised))
    mailbox, at, host = folded.rpartition("@")
    if at:
        return f"{mailbox.partition('+')[0]}@{host}"
    compact = _NOT_ALPHANUMERIC.sub("", folded)
    return compact[-_PHONE_DIGITS.start :] if compact.isdigit() and len(compact) in _PHONE_DIGITS else compact


def _keyed(workspace: str, essence: str) -> str:
    if _fingerprint is None:
        raise LookupError("use_fingerprint was not called")
    return _fingerprint(UUID(workspace), "term", essence)


@lru_cache(maxsize=1024)
def _phrases(rule: CustomRule) -> list[re.Pattern[str]]:
    if not rule.fingerprints:
        return [_phrase(rule.value.strip())]
    parts = (part.strip(" ,.;:<>()").removesuffix("mailto") for part in _MASK.split(rule.value))
    return [_phrase(part) for part in parts if any(map(str.isalnum, part))]


def _phrase(text: str) -> re.Pattern[str]:
    """Whole words. A web address stands for its subdomains and all below its path, under any scheme."""
    if list(urls.spans(text)) == [(0, len(text))]:
        text = urls.normalise(text).removeprefix("www.")
    words = as_latin(fold(text)).split()
    before = f"(?<!{_WORD})" if re.match(_WORD, words[0]) else ""
    after = f"(?!{_WORD})" if re.match(_WORD, words[-1][-1]) else ""
    return re.compile(before + r"[\s_-]{1,8}".join(map(re.escape, words)) + after)
