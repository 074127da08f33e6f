"""A workspace's decay settings as a validated value."""

from __future__ import annotations

from dataclasses import asdict, dataclass, field, fields, replace
from typing import Any

from classifier.vocabulary import MemoryType, Tier
from guard.errors import Invalid

MAX_DAYS = 36_500
HIGHEST_FLOOR = 0.5
# Tier 1 does not decay: it expires.
TIERS: dict[Tier, str] = {tier: f"tier_{tier.value}" for tier in Tier if tier is not Tier.WORKING}
HALF_LIFE_NAMES = (*TIERS.values(), *(kind.value for kind in MemoryType))

_HALF_LIVES: dict[str, float | None] = {
    "tier_2": None,
    "tier_3": 90,
    "tier_4": 730,
    "correction": 365,
    "decision": 365,
    "task_pattern": 180,
    "sentiment_marker": 21,
}


@dataclass(frozen=True)
class Decay:
    # In days. A tier with None never decays, and a type with None follows its tier.
    half_lives: dict[str, float | None] = field(default_factory=dict)
    # A decaying memory whose weight falls below this is archived.
    floor: float = 0.1
    compact_after_days: float = 30
    # How long a turn is served as tier 1, and a silent conversation stays open.
    working_hours: float = 24
    # How long a turn's text is kept as evidence.
    turn_days: float = 30

    @classmethod
    def from_document(cls, document: dict[str, Any]) -> Decay:
        """Settings that `document` leaves out take their default."""
        given = document.get("half_lives", {})
        if not isinstance(given, dict):
            raise Invalid("decay", "half_lives maps tiers and types to days.")
        unknown = document.keys() - {one.name for one in fields(cls)} | given.keys() - set(HALF_LIFE_NAMES)
        if unknown:
            raise Invalid("decay", f"Unknown setting: {', '.join(sorted(unknown))[:200]}.")
        half_lives = dict.fromkeys(HALF_LIFE_NAMES) | _HALF_LIVES | given
        decay = replace(cls(**document), half_lives=half_lives)
        for name, days in half_lives.items():
            _require(name, MAX_DAYS if days is None else days, 1, MAX_DAYS)
        _require("floor", decay.floor, 0, HIGHEST_FLOOR)
        _require("compact_after_days", decay.compact_after_days, 1, MAX_DAYS)
        _require("turn_days", decay.turn_days, 1, MAX_DAYS)
        _require("working_hours", decay.working_hours, 1, 24 * decay.turn_days)
        return decay

    def to_document(self) -> dict[str, Any]:
        return asdict(self)

    def half_life(self, memory_type: str, tier: int) -> float | None:
        """A promoted pattern is a rule, and an untrusted preference an episode: the tier has the say."""
        in_own_tier = memory_type and MemoryType(memory_type).tier == tier
        return (self.half_lives[memory_type] if in_own_tier else None) or self.half_lives[TIERS[Tier(tier)]]


def _require(name: str, value: Any, lowest: float, highest: float) -> None:
    if type(value) not in (int, float) or not lowest <= value <= highest:
        raise Invalid("decay", f"{name} is a number from {lowest:g} to {highest:g}.")
