"""A scan's result, as text or JSON, and its exit code."""

from collections import Counter
from dataclasses import asdict
from typing import Any

from rich.text import Text

from guard.screening import references
from memguard_site import display
from memguard_site.display import counted, plain
from memguard_site.scan.results import Flag, Report, Severity

CLEAN, FINDINGS, INCOMPLETE = 0, 1, 2
_RESULTS = {CLEAN: "clean", FINDINGS: "findings", INCOMPLETE: "incomplete"}
_STYLES = {Severity.HIGH: "bold red", Severity.MEDIUM: "yellow", Severity.LOW: "dim"}


def exit_code(report: Report, fail_on: str) -> int:
    if report.gaps:
        return INCOMPLETE
    return FINDINGS if any(_fails(flag, fail_on) for flag in report.flags) else CLEAN


def as_json(report: Report, fail_on: str) -> dict[str, Any]:
    return {
        "result": _RESULTS[exit_code(report, fail_on)],
        "findings": [_flag_json(flag) | {"fails": _fails(flag, fail_on)} for flag in report.flags],
        "accepted": [_flag_json(flag) for flag in report.accepted],
        "errors": [asdict(gap) for gap in report.gaps],
        "scanned": [{"path": path, "format": format_} for path, format_ in report.scanned.items()],
        "passed_over": report.passed_over,
        "notes": report.notes,
    }


def print_text(report: Report, fail_on: str) -> None:
    lines = []
    for flag in report.flags:
        place = f"{flag.path}:{flag.line}" if flag.line else flag.path
        severity = (flag.severity.value, _STYLES[flag.severity])
        lines.append(
            Text.assemble((plain(place), "bold"), ": ", severity, plain(f" {flag.code}: {flag.reason}"))
        )
        if flag.excerpt:
            lines.append(Text(f"    │ {plain(flag.excerpt)}"))
    for gap in report.gaps:
        lines.append(
            Text.assemble(plain(gap.path or "memguard"), ": ", ("error", "red"), f": {plain(gap.cause)}")
        )
    lines += [Text(plain(note)) for note in (*report.notes, *_summary(report, fail_on))]
    console = display.console()
    # Rich would end a broken pipe with the exit code of findings.
    with console.capture() as captured:
        console.print(Text("\n").join(lines), soft_wrap=True)
    print(captured.get(), end="")


def _summary(report: Report, fail_on: str) -> list[str]:
    counts = Counter(flag.severity for flag in report.flags)
    found = [f"{counts[severity]:,} {severity}" for severity in reversed(Severity) if counts[severity]]
    found += [f"{len(report.accepted):,} accepted"] if report.accepted else []
    verdict = {CLEAN: "Passed.", FINDINGS: "Failed.", INCOMPLETE: "The scan is incomplete."}
    total = f"Scanned {counted(len(report.scanned), 'item')}: {', '.join(found) or 'no findings'}."
    others = f"Left out {counted(len(report.passed_over), 'other document')}, which --all would scan."
    return [*([others] if report.passed_over else []), f"{total} {verdict[exit_code(report, fail_on)]}"]


def _fails(flag: Flag, fail_on: str) -> bool:
    return fail_on != "never" and flag.severity.rank >= Severity(fail_on).rank


def _flag_json(flag: Flag) -> dict[str, Any]:
    return asdict(flag) | {"references": [reference.id for reference in references.of(flag.code)]}
