"""A custom rule as a validated value."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import count
from typing import Any

from guard.screening.custom import schemas
from guard.screening.custom.limits import RuleError, compiled
from guard.screening.folding import fold
from guard.screening.skill.declarations import TIERS
from guard.screening.vocabulary import SourceClass, Verdict

MAX_RULES = 100
# Each runs against every new skill, within the one task of its gate.
MAX_TRIALS = 5
MAX_WORD_LENGTH = 255
MAX_VALUE_LENGTH = 2000
MAX_LISTED = 50
ACTIONS = (Verdict.QUARANTINE, Verdict.BLOCK)

_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.-]{0,47}")
_FINGERPRINT = re.compile(r"[0-9a-f]{32}\.[0-9a-f]{32}")


class Kind(StrEnum):
    TERM = "term"
    PATTERN = "pattern"
    SCHEMA = "schema"
    TRIAL = "trial"


class Target(StrEnum):
    MEMORIES = "memories"
    SKILLS = "skills"


_COMMON_FIELDS = {"name", "kind", "action", "shadow", "sources", "applies_to"}
FIELDS = {
    Kind.TERM: ("value", "fingerprints"),
    Kind.PATTERN: ("value",),
    Kind.SCHEMA: ("key", "schema", "forbidden_tools", "max_tier"),
    Kind.TRIAL: ("value",),
}


@dataclass(frozen=True)
class CustomRule:
    name: str
    kind: Kind
    action: Verdict = Verdict.QUARANTINE
    shadow: bool = False
    # Empty for every source.
    sources: tuple[str, ...] = ()
    applies_to: tuple[str, ...] = ()
    value: str = ""
    # Of the contact values that a term's `value` shows masked.
    fingerprints: tuple[str, ...] = ()
    key: str = ""
    # As JSON text, since a policy must be hashable.
    schema: str = ""
    forbidden_tools: tuple[str, ...] = ()
    max_tier: str = ""

    @property
    def code(self) -> str:
        """The reason code. Agents get it, so it does not name the rule."""
        return f"{'shadow' if self.shadow else 'custom'}.{self.action}"

    def enforced(self) -> CustomRule:
        return replace(self, shadow=False)

    def covers(self, target: Target, *sources: SourceClass) -> bool:
        return target in self.applies_to and (not self.sources or any(one in self.sources for one in sources))

    def to_document(self) -> dict[str, Any]:
        document: dict[str, Any] = {"name": self.name, "kind": str(self.kind)}
        for name in (*FIELDS[self.kind], "action", "sources", "applies_to"):
            if value := getattr(self, name):
                document[name] = list(value) if isinstance(value, tuple) else str(value)
        if self.schema:
            document["schema"] = json.loads(self.schema)
        return document | {"shadow": self.shadow}


def read_all(documents: Any) -> tuple[CustomRule, ...]:
    if not isinstance(documents, list) or len(documents) > MAX_RULES:
        raise RuleError(f"rules is a list of up to {MAX_RULES} rules.")
    rules = []
    for place, document in enumerate(documents, 1):
        try:
            rules.append(read(document))
        except RuleError as error:
            raise RuleError(f"rules, number {place}: {error}") from None
    names = [rule.name for rule in rules if rule.name]
    if twice := next((name for name in names if names.count(name) > 1), None):
        raise RuleError(f"rules: two are named {twice}.")
    if sum(rule.kind is Kind.TRIAL for rule in rules) > MAX_TRIALS:
        raise RuleError(f"rules: at most {MAX_TRIALS} are trials.")
    for place, rule in enumerate(rules):
        if not rule.name:
            name = next(name for number in count(1) if (name := f"{rule.kind}-{number}") not in names)
            rules[place] = replace(rule, name=name)
            names.append(name)
    return tuple(rules)


def read(document: Any) -> CustomRule:
    """A field that is empty counts as left out. So may the name be."""
    if not isinstance(document, dict):
        raise RuleError("A rule is a mapping.")
    given = {name: value for name, value in document.items() if value not in (None, "", [])}
    kind = Kind(_one_of("kind", given.get("kind"), Kind))
    if unknown := sorted(map(str, given.keys() - _COMMON_FIELDS - {*FIELDS[kind]})):
        raise RuleError(f"A {kind} rule has no {unknown[0][:40]}. It takes: {', '.join(FIELDS[kind])}.")
    if not isinstance(shadow := given.get("shadow", False), bool):
        raise RuleError("shadow is true or false.")
    name = "-".join(_text("name", given.get("name", "")).split())
    if name and not _NAME.fullmatch(name):
        raise RuleError("name has up to 48 Latin letters, digits, dots, hyphens and underscores.")
    rule = CustomRule(
        name=name,
        kind=kind,
        action=Verdict(_one_of("action", given.get("action", Verdict.QUARANTINE), ACTIONS)),
        shadow=shadow,
        sources=_some_of(given, "sources", SourceClass),
        value=_text(
            "value", given.get("value", ""), MAX_WORD_LENGTH if kind is Kind.TERM else MAX_VALUE_LENGTH
        ),
        fingerprints=_texts(given, "fingerprints"),
        key=_text("key", given.get("key", "")),
        schema=schemas.canonical(given["schema"]) if "schema" in given else "",
        forbidden_tools=_texts(given, "forbidden_tools"),
        max_tier=_one_of("max_tier", given["max_tier"], TIERS) if "max_tier" in given else "",
    )
    _require_substance(rule)
    possible = _possible_targets(rule)
    return replace(rule, applies_to=_some_of(given, "applies_to", possible) or tuple(map(str, possible)))


def _require_substance(rule: CustomRule) -> None:
    if rule.kind is Kind.SCHEMA:
        if bool(rule.key) != bool(rule.schema) or not _possible_targets(rule):
            raise RuleError("A schema rule takes key and schema, or for skills forbidden_tools or max_tier.")
    elif not fold(rule.value).strip():
        raise RuleError(f"A {rule.kind} rule needs a value.")
    if rule.kind is Kind.PATTERN and compiled(rule.value, ignore_case=True).search(b""):
        raise RuleError("The pattern matches an empty text, so it says nothing.")
    if not all(map(_FINGERPRINT.fullmatch, rule.fingerprints)):
        raise RuleError("fingerprints are written by the server. To change the term, leave them out.")


def _possible_targets(rule: CustomRule) -> list[Target]:
    if rule.kind is Kind.SCHEMA:
        memories, skills = bool(rule.schema), bool(rule.forbidden_tools or rule.max_tier)
        return [Target.MEMORIES] * memories + [Target.SKILLS] * skills
    return [Target.SKILLS] if rule.kind is Kind.TRIAL else list(Target)


def _one_of(name: str, value: Any, allowed: Iterable[str]) -> str:
    if value not in (words := list(allowed)):
        raise RuleError(f"{name} takes one of: {', '.join(words)}.")
    return str(value)


def _some_of(given: dict[str, Any], name: str, allowed: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted({_one_of(name, value, allowed) for value in _texts(given, name)}))


def _texts(given: dict[str, Any], name: str) -> tuple[str, ...]:
    if not isinstance(values := given.get(name, []), list) or len(values) > MAX_LISTED:
        raise RuleError(f"{name} is a list of up to {MAX_LISTED} strings.")
    return tuple(_text(name, value) for value in values)


def _text(name: str, value: Any, longest: int = MAX_WORD_LENGTH) -> str:
    if not isinstance(value, str) or len(value) > longest or re.search("[\0\ud800-\udfff]", value):
        raise RuleError(f"{name} is text of up to {longest:,} characters. In YAML, put a number in quotes.")
    return str(value).replace("\r\n", "\n")
