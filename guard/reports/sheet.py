"""A report as one long table, which a spreadsheet can filter and pivot by its first column."""

from collections.abc import Iterator, Mapping
from typing import Any
from zoneinfo import ZoneInfo

from guard.reports import exports
from guard.reports.building import Report
from guard.reports.log import Record

COLUMNS = ("section", "item", "measure", "value", "at", "by", "references")
_HEADING = ("workspace", "since", "until", "time_zone", "made_at", "complete", "first_event", "last_event")


def of(report: Report) -> exports.Download:
    chunks = exports.as_csv(COLUMNS, [list(_rows(report))], ZoneInfo(report.time_zone))
    return exports.Download(f"audit-report-{report.since}-{report.until}.csv", exports.CSV_TYPE, chunks)


def _rows(report: Report) -> Iterator[Record]:
    writes = report.writes
    yield from _measures("report", "", {name: getattr(report, name) for name in _HEADING})
    yield from _measures("chain", "", vars(report.chain))
    yield from _measures("events", "", {"total": report.events, **report.actions})
    totals = {"total": writes.total, "observed": writes.observed, "redacted": writes.redacted}
    yield from _measures("writes", "", totals | writes.verdicts)
    for section in ("by_day", "by_source", "by_key", "by_rule"):
        for tally in getattr(writes, section):
            item = f"{tally.label} ({tally.name})" if section == "by_key" else tally.name
            yield from _measures(f"verdicts_{section}", item, tally.verdicts)
    reasons = {"redactions": writes.redactions, "findings": writes.findings}
    for section, found in (reasons | {"skill_findings": report.skills.findings}).items():
        for one in found:
            yield _row(section, one.code, "count", one.count, references=one.references)
    yield from _measures("skills", "", report.skills.settled)
    yield from _measures("reviews", "memories", vars(report.reviews.memories))
    yield from _measures("reviews", "skills", vars(report.reviews.skills))
    for day in report.reviews.backlog:
        yield from _measures("backlog", day.day, vars(day), without="day")
    for decider in report.deciders:
        yield from _measures("deciders", decider.name, vars(decider), without="name")
    for made in report.decisions:
        what = f"{made.object_kind}, undone" if made.undone else made.object_kind
        yield _row("decisions", made.object_id, made.action, what, at=made.at, by=made.decider_name)
    for incident in report.incidents:
        yield from _measures("incidents", incident.id, vars(incident), without="id")
    for stretch in report.observe_periods:
        yield from _measures("observe_periods", stretch.policy_version, vars(stretch))
    for section in ("access_changes", "policy_changes"):
        for event in getattr(report, section):
            item = event["target_name"] or event["target_id"]
            yield _row(section, item, event["action"], event["facts"], at=event["at"], by=event["actor_name"])


def _measures(section: str, item: object, values: Mapping[str, Any], without: str = "") -> Iterator[Record]:
    return (_row(section, item, name, value) for name, value in values.items() if name != without)


def _row(section: str, item: object, measure: str, value: object, **rest: object) -> Record:
    return {"section": section, "item": item, "measure": measure, "value": value, **rest}
