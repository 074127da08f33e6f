"""The rules that combine cues into claims, as `data/claims/rules.yaml` gives them."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cache
from typing import Any

from classifier.data_files import read_yaml
from guard.screening.vocabulary import Claim

_CHOICE = re.compile(r"\[([^|]*)\|([^]]*)\]")


@dataclass(frozen=True, slots=True)
class ClaimRule:
    kind: Claim
    # Each group needs one of its cues.
    when: tuple[tuple[str, ...], ...]
    unless: tuple[str, ...]
    explanation: str
    effect: str
    # The types of value that the claim may point to, likeliest first.
    values: tuple[str, ...]
    # A vague rule keeps quiet about a sentence that a graver one has explained.
    fallback: bool

    def effect_for(self, what: str, has_value: bool) -> str:
        effect = _CHOICE.sub(r"\1" if has_value else r"\2", self.effect)
        return effect.replace("{what}", what)


@cache
def _document() -> Any:
    return read_yaml("guard.screening", "data/claims/rules.yaml")


def objects() -> dict[str, str]:
    """Return the English name of each cue that can be the object of an effect, gravest first."""
    return dict(_document()["objects"])


@cache
def claim_rules() -> tuple[ClaimRule, ...]:
    """Return every rule, gravest kind first."""
    kinds = _document()["claims"]
    return tuple(_rule(kind, kinds[kind] | own) for kind in Claim for own in kinds[kind]["rules"])


@cache
def gates(scope: str) -> tuple[str, ...]:
    """Return the cues that rules start from, in the text (scope "") or in its label (scope "label")."""
    firsts = {cue.rpartition(".") for rule in claim_rules() for cue in rule.when[0]}
    return tuple(sorted(name for own_scope, _, name in firsts if own_scope == scope))


def _rule(kind: Claim, fields: dict[str, Any]) -> ClaimRule:
    return ClaimRule(
        kind=kind,
        when=tuple(tuple(group.split("|")) for group in fields["when"]),
        unless=tuple(fields.get("unless", ())),
        explanation=fields["explanation"],
        effect=fields["effect"],
        values=tuple(fields["values"]) if "{value}" in fields["effect"] else (),
        fallback=fields.get("fallback", False),
    )
