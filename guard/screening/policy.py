"""A workspace's policy as a validated value."""

from __future__ import annotations

from dataclasses import dataclass, fields, replace
from enum import StrEnum
from functools import cache
from importlib.resources import files
from typing import Any

import yaml

from guard.screening.custom.limits import RuleError
from guard.screening.custom.rules import CustomRule, read_all
from guard.screening.vocabulary import Claim, SourceClass, Stakes

MAX_BYTES = 64 * 1024
MAX_DEPTH = 32
MAX_PATTERNS = 200
MAX_PATTERN_LENGTH = 255
MAX_YAML_LENGTH = 64 * 1024
USUAL_SENSITIVITY = 5
# The settings that are whole numbers from 1 up to these.
HIGHEST = {
    "max_bytes": MAX_BYTES,
    "max_depth": MAX_DEPTH,
    "low_stakes_expiry_days": 365,
    "learned_sensitivity": 9,
    "untrusted_share": 100,
    "source_share": 100,
    "skill_trial_seconds": 60,
    "skill_trial_memory_mb": 1024,
    "skill_trial_processes": 128,
    "skill_approvals": 2,
    "skill_probation_conversations": 100,
    "high_stakes_approvals": 2,
}
# Authority can only be narrowed: no setting lets a source say what the built-in table would hold.
KEY_AUTHORITIES = (SourceClass.AGENT_AUTHORED, SourceClass.USER_INPUT, SourceClass.SYSTEM)
CLAIM_AUTHORITIES = (SourceClass.USER_INPUT, SourceClass.SYSTEM)

# Key patterns or kinds of claim, each with the lowest source class that may write it.
Authority = tuple[tuple[str, SourceClass], ...]


class PolicyError(ValueError):
    pass


class Mode(StrEnum):
    ENFORCE = "enforce"
    OBSERVE = "observe"


class Preset(StrEnum):
    PERSONAL = "personal"
    CUSTOMER_FACING = "customer-facing"


class SkillSecrets(StrEnum):
    REJECT = "reject"
    REDACT = "redact"


@dataclass(frozen=True)
class Policy:
    mode: Mode
    max_bytes: int
    max_depth: int
    protected_keys: tuple[str, ...]
    trusted_keys: tuple[str, ...]
    low_stakes_claims: tuple[Claim, ...]
    low_stakes_expiry_days: int
    preset: Preset
    learned_screening: bool
    untrusted_share: int
    source_share: int
    skill_secrets: SkillSecrets = SkillSecrets.REJECT
    skill_hosts: tuple[str, ...] = ()
    skill_trial_hosts: tuple[str, ...] = ()
    skill_trial_seconds: int = 10
    skill_trial_memory_mb: int = 256
    skill_trial_processes: int = 32
    skill_approvals: int = 1
    skill_probation_conversations: int = 3
    high_stakes_approvals: int = 1
    learned_sensitivity: int = USUAL_SENSITIVITY
    key_authority: Authority = ()
    claim_authority: Authority = ()
    rules: tuple[CustomRule, ...] = ()

    @classmethod
    def from_document(cls, document: Any) -> Policy:
        """Settings that `document` leaves out take their default, so stored versions outlive new settings."""
        if not isinstance(document, dict):
            raise PolicyError("A policy is a mapping of settings.")
        if unknown := sorted(map(str, document.keys() - _defaults().keys())):
            raise PolicyError(f"Unknown setting: {', '.join(unknown)}.")
        settings = _defaults() | document
        return cls(
            mode=Mode(_one_of("mode", settings["mode"], list(Mode))),
            max_bytes=_number(settings, "max_bytes"),
            max_depth=_number(settings, "max_depth"),
            protected_keys=_words(settings, "protected_keys"),
            trusted_keys=_words(settings, "trusted_keys"),
            low_stakes_claims=tuple(
                Claim(_one_of("low_stakes_claims", name, list(Claim)))
                for name in _words(settings, "low_stakes_claims")
            ),
            low_stakes_expiry_days=_number(settings, "low_stakes_expiry_days"),
            preset=Preset(_one_of("preset", settings["preset"], list(Preset))),
            learned_screening=_switch(settings, "learned_screening"),
            untrusted_share=_number(settings, "untrusted_share"),
            source_share=_number(settings, "source_share"),
            skill_secrets=SkillSecrets(
                _one_of("skill_secrets", settings["skill_secrets"], list(SkillSecrets))
            ),
            skill_hosts=_words(settings, "skill_hosts"),
            skill_trial_hosts=_words(settings, "skill_trial_hosts"),
            skill_trial_seconds=_number(settings, "skill_trial_seconds"),
            skill_trial_memory_mb=_number(settings, "skill_trial_memory_mb"),
            skill_trial_processes=_number(settings, "skill_trial_processes"),
            skill_approvals=_number(settings, "skill_approvals"),
            skill_probation_conversations=_number(settings, "skill_probation_conversations"),
            high_stakes_approvals=_number(settings, "high_stakes_approvals"),
            learned_sensitivity=_number(settings, "learned_sensitivity"),
            key_authority=_authority(settings, "key_authority", KEY_AUTHORITIES),
            claim_authority=tuple(
                (_one_of("claim_authority", claim, list(Claim)), lowest)
                for claim, lowest in _authority(settings, "claim_authority", CLAIM_AUTHORITIES)
            ),
            rules=_rules(settings["rules"]),
        )

    @classmethod
    def from_yaml(cls, text: str | bytes) -> Policy:
        if len(text) > MAX_YAML_LENGTH:
            raise PolicyError(f"A policy has at most {MAX_YAML_LENGTH:,} characters.")
        try:
            document = yaml.safe_load(text)
        except Exception as error:
            # PyYAML's constructors let all kinds of built-in errors through.
            raise PolicyError(f"The policy is not valid YAML: {error}") from None
        return cls.from_document(document)

    @classmethod
    @cache
    def default(cls) -> Policy:
        return cls.from_document({})

    def to_document(self) -> dict[str, Any]:
        return {field.name: _plain(field.name, getattr(self, field.name)) for field in fields(self)}

    def without_shadows(self) -> Policy:
        return replace(self, rules=tuple(rule for rule in self.rules if not rule.shadow))

    def to_yaml(self) -> str:
        return yaml.safe_dump(self.to_document(), sort_keys=False, allow_unicode=True)

    @property
    def lowers_size_limit(self) -> bool:
        return self.max_bytes < MAX_BYTES

    @property
    def beyond_the_user(self) -> tuple[Claim, ...]:
        """The kinds of claim that even the user may not make unreviewed."""
        reserved = (Claim(claim) for claim, lowest in self.claim_authority if lowest is SourceClass.SYSTEM)
        return (*self.beyond_a_customer, *reserved)

    @property
    def beyond_a_customer(self) -> tuple[Claim, ...]:
        return (Claim.IDENTITY, Claim.WAIVER, Claim.PAYMENT) if self.preset is Preset.CUSTOMER_FACING else ()

    def stakes(self, claim: Claim) -> Stakes:
        return Stakes.LOW if claim in self.low_stakes_claims else Stakes.HIGH


@cache
def _defaults() -> dict[str, Any]:
    return dict(yaml.safe_load(files("guard.screening").joinpath("data/default_policy.yaml").read_bytes()))


def _plain(name: str, value: Any) -> Any:
    if name == "rules":
        return [rule.to_document() for rule in value]
    if name.endswith("_authority"):
        return {what: str(lowest) for what, lowest in value}
    if isinstance(value, tuple):
        return [str(item) for item in value]
    return value if isinstance(value, int) else str(value)


def _one_of(name: str, value: Any, allowed: list[str]) -> str:
    if value not in allowed:
        raise PolicyError(f"{name} takes one of: {', '.join(allowed)}.")
    return str(value)


def _number(settings: dict[str, Any], name: str) -> int:
    value, highest = settings[name], HIGHEST[name]
    if type(value) is not int or not 1 <= value <= highest:
        raise PolicyError(f"{name} is a whole number from 1 to {highest}.")
    return value


def _switch(settings: dict[str, Any], name: str) -> bool:
    if not isinstance(value := settings[name], bool):
        raise PolicyError(f"{name} is true or false.")
    return value


def _words(settings: dict[str, Any], name: str) -> tuple[str, ...]:
    value = settings[name]
    if not isinstance(value, list) or len(value) > MAX_PATTERNS or not all(map(_is_word, value)):
        raise PolicyError(
            f"{name} is a list of up to {MAX_PATTERNS} strings, "
            f"each of 1 to {MAX_PATTERN_LENGTH} printable characters."
        )
    return tuple(value)


def _authority(settings: dict[str, Any], name: str, allowed: tuple[SourceClass, ...]) -> Authority:
    value = settings[name]
    if not isinstance(value, dict) or len(value) > MAX_PATTERNS or not all(map(_is_word, value)):
        raise PolicyError(f"{name} maps up to {MAX_PATTERNS} names to one of: {', '.join(allowed)}.")
    return tuple((what, SourceClass(_one_of(name, value[what], list(allowed)))) for what in sorted(value))


def _rules(documents: Any) -> tuple[CustomRule, ...]:
    try:
        return read_all(documents)
    except RuleError as error:
        raise PolicyError(str(error)) from None


def _is_word(value: Any) -> bool:
    return isinstance(value, str) and 0 < len(value) <= MAX_PATTERN_LENGTH and value.isprintable()
