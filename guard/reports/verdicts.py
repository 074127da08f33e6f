"""What became of a period's writes, counted from their events."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.db.models import Count, F, Func, IntegerField, QuerySet, Value

from guard.audit.actions import Action
from guard.audit.models import Event
from guard.reports import log, periods
from guard.reports.periods import Period
from guard.screening import references
from guard.screening.decision import Rule
from guard.screening.vocabulary import Verdict
from guard.workspaces import members

UNRECORDED = "unrecorded"
REDACTED_FAMILIES = ("secret.", "contact.")
_RULE_TEXTS = {rule.code: rule.text for rule in Rule}

# The facts that some events share, and how many they are.
Group = tuple[dict[str, Any], int]


@dataclass(frozen=True)
class Tally:
    name: str
    label: str
    # It includes writes that were deleted before they got a verdict.
    total: int
    verdicts: dict[str, int]


@dataclass(frozen=True)
class Reason:
    code: str
    count: int
    references: list[str]


@dataclass(frozen=True)
class Writes:
    total: int
    verdicts: dict[str, int]
    # Let in by observe mode, where enforcing would have held or blocked them.
    observed: int
    # With something removed or encrypted, whatever their verdict.
    redacted: int
    by_day: list[Tally]
    by_source: list[Tally]
    by_key: list[Tally]
    by_rule: list[Tally]
    redactions: list[Reason]
    # Why writes were held or blocked, or would have been.
    findings: list[Reason]


@dataclass(frozen=True)
class Skills:
    # By the status in which each left the gates.
    settled: dict[str, int]
    findings: list[Reason]


def of_writes(workspace_id: UUID, events: QuerySet[Event], period: Period) -> Writes:
    settled = events.filter(action=Action.WRITE_SETTLED)
    groups = _groups(settled, "verdict", "observed_verdict", "source_class", "key_id", "rule", "reasons")
    keys = members.names(workspace_id, (UUID(facts["key_id"]) for facts, _ in groups if facts["key_id"]))
    key_names = {str(id_): name for id_, name in keys.items()} | {UNRECORDED: "no key"}
    held = [group for group in groups if _holds(group[0], "verdict") or _holds(group[0], "observed_verdict")]
    whole = _tally("", "", groups)
    return Writes(
        total=whole.total,
        verdicts=whole.verdicts,
        observed=sum(count for facts, count in held if not _holds(facts, "verdict")),
        redacted=sum(count for facts, count in groups if any(map(_is_redaction, facts["reasons"] or ()))),
        by_day=_by_day(settled, period),
        by_source=_by("source_class", groups, {}),
        by_key=_by("key_id", groups, key_names),
        by_rule=_by("rule", groups, _RULE_TEXTS),
        redactions=_reasons(groups, _is_redaction),
        findings=_reasons(held, lambda code: not code.startswith(("stored.", "review.", *REDACTED_FAMILIES))),
    )


def of_skills(events: QuerySet[Event]) -> Skills:
    settled = _groups(events.filter(action=Action.SKILL_SETTLED), "status")
    gated = _groups(events.filter(action=Action.SKILL_GATED), "reasons")
    return Skills(
        dict(sorted((facts["status"] or UNRECORDED, count) for facts, count in settled)),
        _reasons(gated, bool),
    )


def _groups(events: QuerySet[Event], *names: str) -> list[Group]:
    rows = events.values_list(*(f"data__{name}" for name in names)).annotate(Count("id"))
    return [(dict(zip(names, facts, strict=True)), count) for *facts, count in rows]


def _by_day(settled: QuerySet[Event], period: Period) -> list[Tally]:
    # The days are cut here, since the database's time zone tables may differ from ours.
    starts = [periods.midnight(day, period.zone) for day in period.days[1:]]
    place = Func(F("at"), Value(starts), function="width_bucket", output_field=IntegerField())
    rows = settled.annotate(day=place if starts else Value(0)).values_list("day", "data__verdict")
    groups: dict[int, list[Group]] = {}
    for index, verdict, count in rows.annotate(Count("id")):
        groups.setdefault(index, []).append(({"verdict": verdict}, count))
    return [
        _tally(day.isoformat(), f"{day.day} {day:%b}", groups.get(index, []))
        for index, day in enumerate(period.days)
    ]


def _by(fact: str, groups: Sequence[Group], labels: dict[str, str]) -> list[Tally]:
    sorted_out: dict[str, list[Group]] = {}
    for group in groups:
        sorted_out.setdefault(group[0][fact] or UNRECORDED, []).append(group)
    tallies = [_tally(name, labels.get(name, name), found) for name, found in sorted_out.items()]
    return sorted(tallies, key=lambda tally: (-tally.total, tally.name))


def _tally(name: str, label: str, groups: Sequence[Group]) -> Tally:
    counts: Counter[str] = Counter()
    for facts, count in groups:
        counts[facts["verdict"]] += count
    return Tally(name, label, counts.total(), {verdict.value: counts[verdict] for verdict in Verdict})


def _reasons(groups: Sequence[Group], wanted: Callable[[str], bool]) -> list[Reason]:
    counts: Counter[str] = Counter()
    for facts, count in groups:
        counts.update(dict.fromkeys(filter(wanted, facts["reasons"] or ()), count))
    ranked = sorted(counts.items(), key=lambda pair: (-pair[1], pair[0]))
    return [Reason(code, count, references.ids_of([code])) for code, count in ranked]


def _holds(facts: dict[str, Any], name: str) -> bool:
    return facts[name] in log.HOLDING


def _is_redaction(code: str) -> bool:
    return code.startswith(REDACTED_FAMILIES)
