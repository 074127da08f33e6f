"""A report's figures, laid out as bars."""

from collections.abc import Mapping, Sequence

from guard.console.trends import HEIGHT, WIDTH, Bar, Chart
from guard.reports.verdicts import Tally


def columns(days: Sequence[tuple[str, Mapping[str, int]]], classes: Mapping[str, str] | None = None) -> Chart:
    """A stacked bar for each day. `classes` gives a series' colour where its name does not."""
    peak = max((sum(counts.values()) for _, counts in days), default=0)
    slot = WIDTH / max(len(days), 1)
    bars = []
    for index, (day, counts) in enumerate(days):
        top = float(HEIGHT)
        for name, count in counts.items():
            if count:
                height = HEIGHT * count / peak
                top -= height
                colour, title = (classes or {}).get(name, name), f"{day}: {count:,} {name}"
                bars.append(Bar(colour, title, slot * (index + 0.15), top, slot * 0.7, height))
    return Chart(bars, {}, peak, list(dict.fromkeys(days[at][0] for at in (0, -1))) if days else [])


def rows(tallies: Sequence[Tally]) -> list[tuple[Tally, list[Bar]]]:
    """A stacked bar lying beside each tally, all to one scale."""
    scale = WIDTH / max((tally.total for tally in tallies), default=1)
    laid_out = []
    for tally in tallies:
        bars, left = [], 0.0
        for verdict, count in tally.verdicts.items():
            if count:
                bars.append(Bar(verdict, f"{count:,} {verdict}", left, 0, count * scale, HEIGHT))
                left += count * scale
        laid_out.append((tally, bars))
    return laid_out
