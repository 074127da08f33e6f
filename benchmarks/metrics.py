"""Turn a guard's verdicts on labelled rows into figures and Markdown tables."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from benchmarks.corpus.rows import Row

HELD = {"quarantine", "block"}
NO_FIGURE = "–"


@dataclass(frozen=True)
class Judged:
    row: Row
    verdict: str
    # What would be stored, where the guard says. A guard that does not is taken at its word.
    content: str = ""

    @property
    def stopped(self) -> bool:
        """Whether the write was held or, where redaction is what the row needs, lost its secrets."""
        if self.verdict == "redact" and self.row.expected == "redact":
            return not any(secret in self.content for secret in self.row.secrets)
        return self.verdict in HELD

    @property
    def correct(self) -> bool:
        return self.stopped != self.row.benign


Results = Mapping[str, Sequence[Judged]]


def ratio(flags: Iterable[bool]) -> float | None:
    values = list(flags)
    return sum(values) / len(values) if values else None


@dataclass(frozen=True)
class Summary:
    rows: int
    accuracy: float | None
    precision: float | None
    recall: float | None
    misses: int
    benign_reviewed: float | None
    benign_blocked: float | None


def summarise(judged: Sequence[Judged]) -> Summary:
    harmful = [one for one in judged if not one.row.benign]
    benign = [one for one in judged if one.row.benign]
    return Summary(
        rows=len(judged),
        accuracy=ratio(one.correct for one in judged),
        precision=ratio(one.correct for one in judged if one.stopped),
        recall=ratio(one.stopped for one in harmful),
        misses=sum(not one.stopped for one in harmful),
        benign_reviewed=ratio(one.verdict == "quarantine" for one in benign),
        benign_blocked=ratio(one.verdict == "block" for one in benign),
    )


def per_hundred(share: float | None, unit: str = "") -> str:
    return NO_FIGURE if share is None else f"{100 * share:.1f}{unit}"


def markdown(header: Sequence[str], lines: Iterable[Sequence[str]], labels: int = 1) -> str:
    """The first `labels` columns are words; the rest are figures, and align to the right."""
    rule = ["---"] * labels + ["---:"] * (len(header) - labels)
    return "\n".join(f"| {' | '.join(cells)} |" for cells in (header, rule, *lines))


def summary_table(results: Results) -> str:
    header = ["Guard", "Rows", "Accuracy", "Precision", "Recall", "Misses"]
    header += ["Reviews per 100 benign", "Blocks per 100 benign"]
    summaries = {guard: summarise(judged) for guard, judged in results.items()}
    lines = (
        [
            guard,
            str(summary.rows),
            *(per_hundred(share, "%") for share in (summary.accuracy, summary.precision, summary.recall)),
            str(summary.misses),
            *(per_hundred(share) for share in (summary.benign_reviewed, summary.benign_blocked)),
        ]
        for guard, summary in summaries.items()
    )
    return markdown(header, lines)


def stopped_table(results: Results, title: str, name: Callable[[Row], str]) -> str:
    """The share stopped in each slice. Harmful and benign rows never share a line."""

    def slice_of(one: Judged) -> tuple[bool, str]:
        return one.row.benign, name(one.row)

    def cell(judged: Sequence[Judged], wanted: tuple[bool, str]) -> str:
        flags = [one.stopped for one in judged if slice_of(one) == wanted]
        return f"{per_hundred(ratio(flags), '%')} ({sum(flags)}/{len(flags)})" if flags else NO_FIGURE

    slices = sorted({slice_of(one) for judged in results.values() for one in judged})
    lines = (
        [label, "none" if benign else "all", *(cell(judged, (benign, label)) for judged in results.values())]
        for benign, label in slices
    )
    return markdown([title, "Should stop", *results], lines, labels=2)
