"""Verdicts over time, laid out as a stacked bar chart."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db.models import Count, QuerySet
from django.db.models.functions import Trunc

from guard.memories.models import Memory
from guard.screening.vocabulary import Verdict

# The chart's own units, which the page stretches.
WIDTH, HEIGHT = 1000, 100


@dataclass(frozen=True)
class Period:
    label: str
    unit: str
    steps: int

    @property
    def step(self) -> timedelta:
        return timedelta(**{f"{self.unit}s": 1})

    def start(self, now: datetime) -> datetime:
        current = now.replace(minute=0, second=0, microsecond=0, hour=now.hour if self.unit == "hour" else 0)
        return current - self.step * (self.steps - 1)

    def name_of(self, moment: datetime) -> str:
        return f"{moment:%H:%M}" if self.unit == "hour" else f"{moment.day} {moment:%b}"


PERIODS = {
    "24h": Period("24 hours", "hour", 24),
    "14d": Period("14 days", "day", 14),
    "90d": Period("90 days", "day", 90),
}


@dataclass(frozen=True)
class Bar:
    verdict: str
    title: str
    x: float
    y: float
    width: float
    height: float


@dataclass(frozen=True)
class Chart:
    bars: list[Bar]
    totals: dict[str, int]
    peak: int
    axis: list[str]


def chart(writes: QuerySet[Memory], period: Period, now: datetime) -> Chart:
    moments = [period.start(now) + period.step * index for index in range(period.steps)]
    rows = writes.annotate(moment=Trunc("created_at", period.unit)).values_list("moment", "verdict")
    counts = {(moment, verdict): count for moment, verdict, count in rows.annotate(count=Count("*"))}
    columns = [{verdict.value: counts.get((moment, verdict), 0) for verdict in Verdict} for moment in moments]
    peak = max(sum(column.values()) for column in columns)
    slot = WIDTH / period.steps
    bars = []
    for index, (moment, column) in enumerate(zip(moments, columns, strict=True)):
        top = float(HEIGHT)
        for verdict, count in column.items():
            if count:
                height = HEIGHT * count / peak
                top -= height
                title = f"{period.name_of(moment)}: {count:,} {verdict}"
                bars.append(Bar(verdict, title, slot * (index + 0.15), top, slot * 0.7, height))
    totals = {verdict.value: sum(column[verdict] for column in columns) for verdict in Verdict}
    return Chart(bars, totals, peak, [period.name_of(moments[at]) for at in (0, period.steps // 2, -1)])
