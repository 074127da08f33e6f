"""Write speed.md and its charts from the saved results, the method and the account of missed targets."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import yaml

from benchmarks.speed import charts
from benchmarks.speed.results import Figure, Row, Series

HERE = Path(__file__).parent
MEMORY_LIMIT_MB = 2000
# The Memory Classification Engine's own figures, and the row, series and statistic that stand beside each.
ENGINE = (
    ("A message", "10.4 ms", "chat", "One message a request", "median", "ms"),
    ("A search", "14.6 ms", "recall", "A subject read again", "median", "ms"),
    ("Messages a second", "626", "chat", "Four clients, 20 messages a request", "rate", ""),
)


def write(folder: Path, results: dict[str, Row]) -> None:
    method, misses = _read("method.yaml"), _read("misses.yaml")
    rows = {name: results.get(name, Row(not_measured="It has not been run.")) for name in method["rows"]}
    drawn = _charts(rows)
    (folder / "speed").mkdir(parents=True, exist_ok=True)
    for name, svg in drawn.items():
        (folder / "speed" / f"{name}.svg").write_text(svg)
    parts = ["# Speed", method["opening"], "## Targets", _summary(rows, method["rows"])]
    if "targets" in drawn:
        parts.append("![Each figure against its target](speed/targets.svg)")
    parts += ["## Method", method["method"], _circumstances(rows)]
    for name, row in rows.items():
        parts += [f"## {method['rows'][name]['title']}", method["rows"][name]["method"], *_details(row)]
        if name in drawn:
            parts.append(f"![{method['rows'][name]['title']}](speed/{name}.svg)")
        if row.missed:
            parts += ["### Why it is missed", misses.get(name, "No profile has been recorded.")]
    parts += ["## Beside the Memory Classification Engine", method["engine"], _engine(rows)]
    parts += ["## Running it", method["running"]]
    (folder / "speed.md").write_text("\n\n".join(part.strip() for part in parts if part) + "\n")


def for_terminal(row: Row) -> str:
    return "\n\n".join([*filter(None, _details(row)), f"({row.circumstances['seconds']} s)"])


def _read(name: str) -> dict[str, Any]:
    return yaml.safe_load((HERE / name).read_text()) or {}


def _summary(rows: dict[str, Row], about: dict[str, Any]) -> str:
    lines = []
    for name, row in rows.items():
        scale = row.circumstances.get("scale", 1)
        trial = "" if scale == 1 else f", at scale {scale:g}"
        lines += [[one.label, _value(one), _target(one), _verdict(one) + trial] for one in _judged(row)]
        if row.not_measured:
            lines.append([about[name]["title"], "", "", "not measured"])
    return _table([["Work", "Measured", "Target", "Result"], *lines])


def _details(row: Row) -> list[str]:
    parts = [f"Not measured. {row.not_measured}"] if row.not_measured else []
    if row.figures:
        lines = [[one.label, _value(one), _target(one), _verdict(one)] for one in row.figures]
        parts.append(_table([["Figure", "Measured", "Target", "Result"], *lines]))
    if row.table:
        parts.append(_table(row.table))
    # The console's table already gives its series.
    if row.series and not (row.table and not row.curve):
        heading = ["Calls", "Count", "Median, ms", "p99, ms", "Items a second", "Outcomes"]
        parts.append(_table([heading, *([name, *_statistics(one)] for name, one in row.series.items())]))
    return [*parts, " ".join(row.notes)]


def _statistics(series: Series) -> list[str]:
    outcomes = sorted(series.outcomes.items(), key=lambda item: -item[1])
    mix = ", ".join(f"{name}: {count:,}" for name, count in outcomes)
    return [f"{len(series.ms):,}", *map(_number, (series.median, series.p99, series.rate)), mix]


def _circumstances(rows: dict[str, Row]) -> str:
    known = {name: row.circumstances for name, row in rows.items() if row.circumstances}
    machines = list(dict.fromkeys(f"{one['hardware']}; {one['database']}" for one in known.values()))
    lines = [["Row", "Ended, UTC", "Commit", "Machine", "Scale", "Seconds", "Load average before, after"]]
    for name, one in known.items():
        machine = machines.index(f"{one['hardware']}; {one['database']}") + 1
        facts = (
            one["at"],
            one["commit"],
            machine,
            f"{one['scale']:g}",
            one["seconds"],
            "{}, {}".format(*one["load"]),
        )
        lines.append([f"`{name}`", *map(str, facts)])
    named = [f"Machine {number}: {machine}." for number, machine in enumerate(machines, 1)]
    return "\n\n".join([*named, _table(lines)]) if known else ""


def _engine(rows: dict[str, Row]) -> str:
    lines = [["Work", "The engine", "MemGuard", "Our calls"]]
    for work, theirs, row, calls, statistic, unit in ENGINE:
        series = rows[row].series.get(calls)
        ours = f"{_number(getattr(series, statistic))} {unit}".strip() if series else "not measured"
        lines.append([work, theirs, ours, calls])
    return _table(lines)


def _charts(rows: dict[str, Row]) -> dict[str, str]:
    drawn = {}
    judged = [one for row in rows.values() for one in _judged(row) if one.at_most or one.at_least]
    if judged:
        bars = [(one.label, _used(one), _value(one), one.verdict) for one in judged]
        drawn["targets"] = charts.bars(
            "The share of each target's allowance that is used. Shorter is better.", bars, 1
        )
    for name in ("write", "recall", "mem0"):
        if series := rows[name].series:
            medians = [(label, one.median, f"{_number(one.median)} ms", "") for label, one in series.items()]
            drawn[name] = charts.bars("Median time of a call", medians)
    if points := rows["memory"].curve:
        drawn["memory"] = charts.curve("PSS of the whole stack", points, MEMORY_LIMIT_MB)
    return drawn


def _judged(row: Row) -> list[Figure]:
    return [one for one in row.figures if _target(one)]


def _used(figure: Figure) -> float:
    if figure.at_most:
        return max(figure.value, 0) / figure.at_most
    return (figure.at_least or 0) / max(figure.value, 1e-9)


def _value(figure: Figure) -> str:
    return f"{_number(figure.value)} {figure.unit}".replace(" %", "%")


def _target(figure: Figure) -> str:
    if figure.at_most is not None:
        return f"≤ {figure.at_most:,g}"
    return "" if figure.at_least is None else f"≥ {figure.at_least:,g}"


def _verdict(figure: Figure) -> str:
    return f"**{figure.verdict}**" if figure.verdict in ("missed", "void") else figure.verdict


def _number(value: float) -> str:
    places = 0 if isinstance(value, int) or abs(value) >= 100 else 1 if abs(value) >= 10 else 2
    return f"{value:,.{places}f}"


def _table(lines: Iterable[Sequence[str]]) -> str:
    heading, *body = lines
    return "\n".join(f"| {' | '.join(line)} |" for line in (heading, ["---"] * len(heading), *body))
