"""What a row measures, and the statistics of it."""

import math
import statistics
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

# Outcomes that are quick because the work was not done, and the share of each that voids a figure.
FAILED, MOST_FAILED = ("error", "pending", "empty"), 0.01
CUT_SHORT, MOST_CUT_SHORT = ("duplicate", "blocked", "block"), 0.1


def percentile(values: Sequence[float], share: float) -> float:
    """By nearest rank, so it is always a value that was seen."""
    return sorted(values)[max(math.ceil(share * len(values)), 1) - 1]


def slope(points: Sequence[Sequence[float]]) -> float:
    """Of the least-squares line through (x, y) points."""
    return statistics.linear_regression([x for x, *_ in points], [y for _, y, *_ in points]).slope


@dataclass
class Series:
    """The time of each call, and the outcome of each item in those calls."""

    ms: list[float] = field(default_factory=list)
    outcomes: dict[str, int] = field(default_factory=dict)

    def add(self, ms: float, outcomes: Sequence[str]) -> None:
        self.ms.append(round(ms, 3))
        self.outcomes = dict(Counter(self.outcomes) + Counter(outcomes))

    @property
    def median(self) -> float:
        return statistics.median(self.ms)

    @property
    def p99(self) -> float:
        return percentile(self.ms, 0.99)

    @property
    def items(self) -> int:
        return sum(self.outcomes.values())

    @property
    def rate(self) -> float:
        """Items a second."""
        return 1000 * self.items / sum(self.ms)

    @property
    def sound(self) -> bool:
        failed = sum(count for name, count in self.outcomes.items() if name.startswith(FAILED))
        short = sum(self.outcomes.get(name, 0) for name in CUT_SHORT)
        return bool(self.ms) and failed <= MOST_FAILED * self.items and short <= MOST_CUT_SHORT * self.items


@dataclass(frozen=True)
class Figure:
    """One with neither bound is for information."""

    label: str
    value: float
    unit: str
    at_most: float | None = None
    at_least: float | None = None
    sound: bool = True

    @property
    def verdict(self) -> str:
        if not self.sound:
            return "void"
        if self.at_most is not None:
            return "met" if self.value <= self.at_most else "missed"
        if self.at_least is not None:
            return "met" if self.value >= self.at_least else "missed"
        return ""


@dataclass
class Row:
    figures: list[Figure] = field(default_factory=list)
    series: dict[str, Series] = field(default_factory=dict)
    # A heading, then lines.
    table: list[list[str]] = field(default_factory=list)
    # Minutes and megabytes.
    curve: list[list[float]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    not_measured: str = ""
    circumstances: dict[str, Any] = field(default_factory=dict)

    def __getitem__(self, name: str) -> Series:
        return self.series.setdefault(name, Series())

    def compare(
        self,
        label: str,
        ours: str,
        base: str,
        unit: str,
        *,
        by: str = "median",
        at_most: float | None = None,
        at_least: float | None = None,
    ) -> None:
        """Add the ratio of two series' medians, or of another of their statistics."""
        one, other = self[ours], self[base]
        ratio = getattr(one, by) / getattr(other, by)
        self.figures.append(Figure(label, ratio, unit, at_most, at_least, one.sound and other.sound))

    @property
    def missed(self) -> bool:
        return any(figure.verdict in ("missed", "void") for figure in self.figures)

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> "Row":
        figures = [Figure(**one) for one in saved["figures"]]
        series = {name: Series(**one) for name, one in saved["series"].items()}
        return replace(cls(**saved), figures=figures, series=series)
