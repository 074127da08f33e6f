"""Layer 1: rules in YAML. RE2 runs them, so that nobody's pattern can take long."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

import re2
import yaml

from classifier import cues
from classifier.results import Classification
from classifier.sentences import sentence_spans
from classifier.vocabulary import LABELS, Layer, MemoryType, type_of

MAX_YAML_LENGTH = 64 * 1024
MAX_RULES = 200
CONFIDENCE = 0.95

_FIELDS = ("type", "pattern", "phrases", "confidence")
# Chinese has no blanks, so a phrase may begin or end beside any of its characters.
_EDGE = r"[^\p{Latin}\p{Cyrillic}\pN]"


class RuleError(ValueError):
    pass


@dataclass(frozen=True)
class Rule:
    memory_type: MemoryType | None
    pattern: Any
    confidence: float

    def apply(self, text: str) -> Classification | None:
        if (found := self.pattern.search(text)) is None:
            return None
        content = found.groupdict().get("content") or text
        return Classification(self.memory_type, content.strip(), self.confidence, Layer.RULES)


@dataclass(frozen=True)
class Rules:
    """Rules of one's own, which are tried in order before those that are built in."""

    own: tuple[Rule, ...] = ()

    @staticmethod
    @lru_cache(64)
    def from_yaml(text: str) -> Rules:
        if len(text) > MAX_YAML_LENGTH:
            raise RuleError(f"Rules have at most {MAX_YAML_LENGTH:,} characters.")
        try:
            document = yaml.safe_load(text)
        except Exception as error:
            # PyYAML's constructors let all kinds of built-in errors through.
            raise RuleError(f"The rules are not valid YAML: {error}") from None
        return Rules() if document is None else Rules(_parsed(document))

    def classify(self, text: str) -> Classification | None:
        # A built-in rule reads how a statement opens, which says little of a question or a longer text.
        is_plain = len(list(sentence_spans(text))) == 1 and not cues.cue("question").search(text)
        rules = [*self.own, *(rule for rule in _built_in() if is_plain or rule.memory_type is None)]
        text = text.encode(errors="replace").decode()
        return next(filter(None, (rule.apply(text) for rule in rules)), None)


@cache
def _built_in() -> list[Rule]:
    return [rule for document in cues.documents("rules") for rule in _parsed(document)]


def _parsed(document: Any) -> tuple[Rule, ...]:
    if (
        not isinstance(document, dict)
        or list(document) != ["rules"]
        or not isinstance(document["rules"], list)
    ):
        raise RuleError("The document has one member, `rules`, which is a list.")
    if len(document["rules"]) > MAX_RULES:
        raise RuleError(f"There are at most {MAX_RULES} rules.")
    return tuple(_rule(f"Rule {number}", fields) for number, fields in enumerate(document["rules"], 1))


def _rule(name: str, fields: Any) -> Rule:
    if not isinstance(fields, dict) or any(field not in _FIELDS for field in fields):
        raise RuleError(f"{name} is a mapping of: {', '.join(_FIELDS)}.")
    if fields.get("type") not in LABELS:
        raise RuleError(f"{name}: type takes one of: {', '.join(LABELS)}.")
    confidence = fields.get("confidence", CONFIDENCE)
    if type(confidence) not in (int, float) or not 0 < confidence <= 1:
        raise RuleError(f"{name}: confidence is above 0 and up to 1.")
    options = re2.Options()
    options.case_sensitive, options.log_errors, options.max_mem = False, False, 2**21
    try:
        return Rule(type_of(fields["type"]), re2.compile(_source(name, fields), options), confidence)
    except (re2.error, UnicodeError) as error:
        cause = error.args[0].decode(errors="replace") if isinstance(error.args[0], bytes) else error
        raise RuleError(f"{name}: the pattern is not valid RE2: {cause}.") from None


def _source(name: str, fields: dict[str, Any]) -> str:
    if ("pattern" in fields) == ("phrases" in fields):
        raise RuleError(f"{name} has either a pattern or phrases.")
    texts = fields.get("phrases", [fields.get("pattern")])
    if not isinstance(texts, list) or not texts or not all(isinstance(t, str) and t.strip() for t in texts):
        raise RuleError(f"{name}: a pattern is a string, and phrases are a list of strings.")
    return str(texts[0]) if "pattern" in fields else "|".join(map(_phrase, texts))


def _phrase(text: str) -> str:
    before = "" if text[0] >= "\u2e80" else f"(?:^|{_EDGE})"
    after = "" if text[-1] >= "\u2e80" else f"(?:$|{_EDGE})"
    return f"{before}{re2.escape(text)}{after}"
