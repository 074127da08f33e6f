"""Decay curves, laid out for an SVG."""

from dataclasses import dataclass

from classifier import MemoryType, Tier
from guard.memories.weight import remaining
from guard.policy.decay import Decay

# The drawing's own units, which the page stretches.
WIDTH, HEIGHT = 1000, 100
STEPS = 80
SHORTEST_SPAN, LONGEST_SPAN = 30, 1460


@dataclass(frozen=True)
class Curve:
    name: str
    half_life: float | None
    points: str


@dataclass(frozen=True)
class Drawing:
    curves: list[Curve]
    floor_y: float
    axis: list[int]


def draw(decay: Decay) -> Drawing:
    """How the weight of a fresh word of the user's falls, for each type and for an observation."""
    half_lives = {kind.value: decay.half_life(kind, kind.tier) for kind in MemoryType}
    half_lives["observation"] = decay.half_life("", Tier.EPISODIC)
    longest = max(filter(None, half_lives.values()), default=0)
    span = min(max(2 * longest, SHORTEST_SPAN), LONGEST_SPAN)
    curves = [Curve(name, days, _points(days, span)) for name, days in half_lives.items()]
    return Drawing(curves, HEIGHT * (1 - decay.floor), [round(span * part / 4) for part in range(5)])


def _points(half_life: float | None, span: float) -> str:
    # Denser at the start, where a short half-life bends.
    parts = ((step / STEPS) ** 2 for step in range(STEPS + 1))
    return " ".join(
        f"{WIDTH * part:.1f},{HEIGHT * (1 - remaining(span * part, half_life)):.1f}" for part in parts
    )
