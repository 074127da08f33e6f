"""The words of three languages by concept, so that "payroll", "зарплата" and "工资" are one thing."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from classifier.data_files import read_yaml
from classifier.terms import count_terms

HAN = re.compile("[一-鿿〇]")
_LONGEST_PHRASE = 6


@dataclass
class Lexicon:
    # Sets of concepts by their name in concepts.yaml.
    groups: dict[str, frozenset[str]]
    implied: dict[str, list[str]]
    rivals: list[set[str]]
    framing: re.Pattern[str]
    numbers: dict[str, int]
    phrases: dict[tuple[str, ...], str] = field(default_factory=dict)
    prefixes: dict[str, str] = field(default_factory=dict)
    stems: dict[str, str] = field(default_factory=dict)
    openers: set[str] = field(default_factory=set)

    def add(self, entry: str, concept: str) -> None:
        if entry.endswith("*"):
            self.prefixes[entry[:-1]] = concept
            return
        phrase = tuple(entry if HAN.match(entry) else entry.split("_"))
        self.phrases.setdefault(phrase, concept)
        if len(phrase) > 1:
            self.openers.add(phrase[0])
        elif concept not in self.groups["grammar"]:
            self.stems.setdefault(stem(entry), concept)

    def phrase_at(self, words: Sequence[str], index: int) -> tuple[str, int]:
        """Return the concept of the longest phrase of two or more words here and its length, or ("", 1)."""
        if words[index] in self.openers:
            for length in range(min(_LONGEST_PHRASE, len(words) - index), 1, -1):
                if concept := self.phrases.get(tuple(words[index : index + length])):
                    return concept, length
        return "", 1

    def concept(self, word: str, word_stem: str) -> str:
        if concept := self.phrases.get((word,)):
            return concept
        prefixes = () if word.isascii() else (word[:length] for length in range(min(len(word), 14), 2, -1))
        return next(filter(None, map(self.prefixes.get, prefixes)), "") or self.stems.get(word_stem, "")


def stem(word: str) -> str:
    return word if HAN.match(word) else " ".join(count_terms(word)) or word


def group(name: str) -> frozenset[str]:
    return lexicon().groups[name]


def data(name: str) -> Any:
    return read_yaml(__package__, f"data/{name}.yaml")


@cache
def lexicon() -> Lexicon:
    groups = data("concepts")
    implied, rivals = groups.pop("implied"), groups.pop("rivals")
    languages = [data(f"words/{language}") for language in ("en", "ru", "zh")]
    framing = "|".join(p.replace("DATE", words["date"]) for words in languages for p in words["framing"])
    built = Lexicon(
        {name: frozenset(concepts) for name, concepts in groups.items()},
        implied,
        [set(concepts) for concepts in rivals],
        re.compile(framing, re.IGNORECASE),
        {word: value for words in languages for word, value in words["numbers"].items()},
    )
    for words in languages:
        for concept, entries in words["concepts"].items():
            for entry in entries.split():
                built.add(entry, concept)
    return built
