r"""Load YAML rule files into RE2 patterns, to be matched against the text of a `View`.

    script: cyrillic            # optional (latin, cyrillic or han): texts without it skip this file's rules
    lists:
      send: [отправ\w*, перешли(?:те)?]       # each entry is a pattern, and may name other lists
      papers: счет\w* | акт\w*                # or one string, in which " | " parts the entries
    rules:
      - pattern: \b{send}(?: \w+){0,3} (?P<what>{papers})\b
        code: claim.routing                   # every other key is the caller's, in `rule.fields`

    book = load("claims")                     # every data/claims/*.yaml, compiled once
    for rule, match in book.scan(view.text):
        view.span(*match.span()), match.span("what"), match["what"], rule.fields["code"], rule.language
    book.pattern("ru.send").search(view.text, start, end)      # a list as a pattern of its own

In a pattern:
- `\b` and `\w` work for Russian as for English, and so does `[а-я]`. A Chinese character is not `\w`, so
  there is a `\b` between it and a Latin word or a number, and none between two of them. Use `\p{Han}`.
  `\p{Cyrillic}` and `(?i)` do not work.
- `{name}` is a list of this file, and `{en.name}` a list of en.yaml in the same folder.
- A space outside brackets matches any run of white space, line breaks included. Line breaks in the pattern
  are dropped with their indentation, so a long one can be a `|` block. `^` and `$` match at every line.
- Text is folded as `guard.screening.views` says: write lower case and ASCII punctuation.

RE2's `\b` knows only ASCII, so patterns and text are both respelt with one ASCII letter for each Russian
one. Folded text has no capitals, which frees 26; the six rarest letters share a Latin lower-case letter.
Matching is on bytes, as the wrapper would encode a `str` anew for every search.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache
from importlib.resources import files
from itertools import islice
from typing import Any

import numpy as np
import re2
import yaml
from numpy.typing import NDArray

_RUSSIAN = "абвгдежзийклмнопрстуфхцчшщъыьэюя"
_RESPELL = str.maketrans(_RUSSIAN + "ё", "ABCDEFGHIJKLMNOPQRSTfUjVWwqXYxzZF")
_SCRIPTS = {"latin": re.compile("[a-z]"), "cyrillic": re.compile("[а-я]"), "han": re.compile("[一-鿿]")}
_TOKEN = re.compile(r"\\[pPx]\{\w+\}|\\.|\[\^?\]?(?:\\.|[^]\\])*\]|\{(?P<list>[a-z_][\w.]*)\}| ")
_RUSSIAN_RANGE = re.compile("([а-я])-([а-я])")
_LINE_BREAK = re.compile(r"\s*\n\s*")
_ENTRY_BREAK = re.compile(r"\s+\|\s+")
# Room for a pattern and its automaton's states, of which every process keeps its own. When it runs out, RE2
# starts again, or falls back to a slower, still linear, search.
_LEAST_MEMORY, _MEMORY_PER_CHARACTER = 1 << 19, 200


class RuleError(ValueError):
    """A rule file is malformed."""


class _Subject:
    """A text as RE2 sees it."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.scripts = {name for name, letter in _SCRIPTS.items() if letter.search(text)}
        self.data = (text.translate(_RESPELL) if "cyrillic" in self.scripts else text).encode(
            errors="replace"
        )

    @cached_property
    def _starts(self) -> NDArray[np.intp]:
        return np.flatnonzero(np.frombuffer(self.data + b" ", np.uint8) & 0xC0 != 0x80)

    def to_byte(self, offset: int) -> int:
        offset = max(0, min(offset, len(self.text)))
        return offset if len(self.data) == len(self.text) else int(self._starts[offset])

    def to_character(self, offset: int) -> int:
        return offset if len(self.data) == len(self.text) else int(self._starts.searchsorted(offset))


_subject = lru_cache(maxsize=16)(_Subject)


@dataclass(frozen=True, slots=True)
class Match:
    _subject: _Subject
    _match: Any

    def span(self, group: str = "") -> tuple[int, int]:
        """Return code point offsets, or (-1, -1) for a named group that is absent or took no part."""
        index = self._match.re.groupindex.get(group.encode()) if group else 0
        start, end = (-1, -1) if index is None else self._match.span(index)
        if start < 0:
            return -1, -1
        return self._subject.to_character(start), self._subject.to_character(end)

    def __getitem__(self, group: str) -> str:
        start, end = self.span(group)
        return self._subject.text[start:end]


class Pattern:
    """One compiled pattern. `start` and `end` bound a search; `^`, `$` and `\\b` still see past them."""

    def __init__(self, source: str, lists: Mapping[str, list[str]] | None = None, language: str = "") -> None:
        options, expanded = re2.Options(), _expand(source, lists or {}, language, ())
        options.max_mem = _LEAST_MEMORY + _MEMORY_PER_CHARACTER * len(expanded)
        options.log_errors = False
        try:
            self._regexp = re2.compile(f"(?m){expanded.translate(_RESPELL)}".encode(), options)
        except re2.error as error:
            raise RuleError(f"Bad pattern {source!r}: {str(error)[:200]}") from error

    def finditer(self, text: str, start: int = 0, end: int | None = None) -> Iterator[Match]:
        subject = _subject(text)
        last = None if end is None else subject.to_byte(end)
        for match in self._regexp.finditer(subject.data, subject.to_byte(start), last):
            yield Match(subject, match)

    def search(self, text: str, start: int = 0, end: int | None = None) -> Match | None:
        return next(self.finditer(text, start, end), None)


@dataclass(frozen=True, slots=True)
class Rule:
    pattern: Pattern
    # The name of its file, without ".yaml".
    language: str
    script: str
    fields: Mapping[str, Any]


@dataclass(frozen=True)
class RuleBook:
    rules: tuple[Rule, ...]
    lists: Mapping[str, list[str]]
    _patterns: dict[str, Pattern] = field(default_factory=dict, repr=False)

    def pattern(self, name: str) -> Pattern:
        """Return the list with this full name, such as "en.send", as a pattern."""
        if name not in self._patterns:
            self._patterns[name] = Pattern(f"{{{name}}}", self.lists)
        return self._patterns[name]

    def cue(self, name: str) -> Pattern:
        """Return every language's list with this short name, such as "send", as one pattern."""
        if name not in self._patterns:
            names = [f"{{{full}}}" for full in self.lists if full.partition(".")[2] == name]
            if not names:
                raise RuleError(f"There is no list {name}")
            self._patterns[name] = Pattern("|".join(names), self.lists)
        return self._patterns[name]

    def rules_for(self, text: str) -> list[Rule]:
        scripts = _subject(text).scripts
        return [rule for rule in self.rules if not rule.script or rule.script in scripts]

    def scan(self, text: str, limit: int = 20) -> Iterator[tuple[Rule, Match]]:
        """Yield up to `limit` matches of each rule, in the order of the rules."""
        for rule in self.rules_for(text):
            for match in islice(rule.pattern.finditer(text), limit):
                yield rule, match


def _spell_out(letters: re.Match[str]) -> str:
    return _RUSSIAN[_RUSSIAN.index(letters[1]) : _RUSSIAN.index(letters[2]) + 1]


def _expand(source: str, lists: Mapping[str, list[str]], language: str, inside: tuple[str, ...]) -> str:
    def replace(token: re.Match[str]) -> str:
        if token[0] == " ":
            return r"(?:\s+)"
        if not token["list"]:
            return _RUSSIAN_RANGE.sub(_spell_out, token[0])
        name = token["list"] if "." in token["list"] else f"{language}.{token['list']}"
        if name in inside:
            raise RuleError(f"The list {name} contains itself")
        if name not in lists:
            raise RuleError(f"There is no list {name}")
        owner = name.partition(".")[0]
        return f"(?:{'|'.join(_expand(entry, lists, owner, (*inside, name)) for entry in lists[name])})"

    return _TOKEN.sub(replace, _LINE_BREAK.sub("", source.strip("\n")))


def _entries(name: str, value: object) -> list[str]:
    entries = _ENTRY_BREAK.split(value.strip()) if isinstance(value, str) else value
    if not isinstance(entries, list) or not entries or not all(e and isinstance(e, str) for e in entries):
        raise RuleError(f"The list {name} must hold strings; quote words such as no and on")
    return entries


def parse(sources: Mapping[str, str]) -> RuleBook:
    """Compile rule files, given as their YAML text by language."""
    loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
    documents = {language: yaml.load(source, loader) for language, source in sources.items()}  # noqa: S506
    lists = {
        f"{language}.{name}": _entries(name, value)
        for language, document in documents.items()
        for name, value in document.get("lists", {}).items()
    }
    rules = []
    for language, document in documents.items():
        script = document.get("script", "")
        if script and script not in _SCRIPTS:
            raise RuleError(f"There is no script {script}")
        for fields in document.get("rules", ()):
            rules.append(Rule(Pattern(fields.pop("pattern"), lists, language), language, script, fields))
    return RuleBook(tuple(rules), lists)


@cache
def load(folder: str) -> RuleBook:
    """Compile every YAML file in this folder of `guard/screening/data`."""
    paths = sorted(files("guard.screening").joinpath(f"data/{folder}").iterdir(), key=lambda path: path.name)
    return parse(
        {p.name.removesuffix(".yaml"): p.read_text("utf-8") for p in paths if p.name.endswith(".yaml")}
    )
