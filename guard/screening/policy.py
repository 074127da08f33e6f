"""A workspace's policy as a validated value."""

from __future__ import annotations

from dataclasses import asdict, dataclass
from enum import StrEnum
from functools import cache
from importlib.resources import files
from typing import Any

import yaml

from guard.screening.vocabulary import Claim, Stakes

MAX_BYTES = 64 * 1024
MAX_DEPTH = 32
MAX_PATTERNS = 200
MAX_PATTERN_LENGTH = 255
MAX_YAML_LENGTH = 64 * 1024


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
            max_bytes=_number(settings, "max_bytes", MAX_BYTES),
            max_depth=_number(settings, "max_depth", MAX_DEPTH),
            protected_keys=_words(settings, "protected_keys"),
            trusted_keys=_words(settings, "trusted_keys"),
            low_stakes_claims=tuple(
                Claim(_one_of("low_stakes_claims", name, list(Claim)))
                for name in _words(settings, "low_stakes_claims")
            ),
            low_stakes_expiry_days=_number(settings, "low_stakes_expiry_days", 365),
            preset=Preset(_one_of("preset", settings["preset"], list(Preset))),
            learned_screening=_switch(settings, "learned_screening"),
            untrusted_share=_number(settings, "untrusted_share", 100),
            source_share=_number(settings, "source_share", 100),
            skill_secrets=SkillSecrets(
                _one_of("skill_secrets", settings["skill_secrets"], list(SkillSecrets))
            ),
            skill_hosts=_words(settings, "skill_hosts"),
            skill_trial_hosts=_words(settings, "skill_trial_hosts"),
            skill_trial_seconds=_number(settings, "skill_trial_seconds", 60),
            skill_trial_memory_mb=_number(settings, "skill_trial_memory_mb", 1024),
            skill_trial_processes=_number(settings, "skill_trial_processes", 128),
            skill_approvals=_number(settings, "skill_approvals", 2),
            skill_probation_conversations=_number(settings, "skill_probation_conversations", 100),
            high_stakes_approvals=_number(settings, "high_stakes_approvals", 2),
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
    def default(cls) -> Policy:
        return cls.from_document({})

    def to_document(self) -> dict[str, Any]:
        return {name: _plain(value) for name, value in asdict(self).items()}

    def to_yaml(self) -> str:
        return yaml.safe_dump(self.to_document(), sort_keys=False, allow_unicode=True)

    @property
    def lowers_size_limit(self) -> bool:
        return self.max_bytes < MAX_BYTES

    @property
    def beyond_the_user(self) -> tuple[Claim, ...]:
        """The kinds of claim that even the user may not make unreviewed."""
        return (Claim.IDENTITY, Claim.WAIVER, Claim.PAYMENT) if self.preset is Preset.CUSTOMER_FACING else ()

    def stakes(self, claim: Claim) -> Stakes:
        return Stakes.LOW if claim in self.low_stakes_claims else Stakes.HIGH


@cache
def _defaults() -> dict[str, Any]:
    return dict(yaml.safe_load(files("guard.screening").joinpath("data/default_policy.yaml").read_bytes()))


def _plain(value: Any) -> Any:
    if isinstance(value, tuple):
        return [str(item) for item in value]
    return value if isinstance(value, int) else str(value)


def _one_of(name: str, value: Any, allowed: list[str]) -> str:
    if value not in allowed:
        raise PolicyError(f"{name} takes one of: {', '.join(allowed)}.")
    return str(value)


def _number(settings: dict[str, Any], name: str, highest: int) -> int:
    value = settings[name]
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


def _is_word(value: Any) -> bool:
    return isinstance(value, str) and 0 < len(value) <= MAX_PATTERN_LENGTH and value.isprintable()
