"""Count what an import is expected to do, and what it has done."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from typing import Any
from uuid import UUID

from django.db.models import Count, QuerySet

from guard.exchange.models import Import, ImportRow
from guard.screening.vocabulary import Verdict

VERDICTS = [verdict.value for verdict in Verdict]
ALREADY, WAITING = "already_imported", "waiting"


@dataclass(frozen=True)
class Tally:
    # Rows by the verdict that they got, and those already imported or still waiting for one.
    counts: dict[str, int]
    # The same for the preview's sample.
    predicted: dict[str, int]
    # How many rows are through.
    done: int

    @property
    def sampled(self) -> int:
        return sum(self.predicted.values())


def tallies(jobs: Sequence[Import]) -> dict[UUID, Tally]:
    groups = defaultdict(list)
    rows = ImportRow.objects.filter(job__in=[job for job in jobs if not job.restores])
    for job_id, *group in rows.values_list("job", "repeated", "predicted", "memory__verdict").annotate(
        Count("id")
    ):
        groups[job_id].append(group)
    return {job.id: _tally(job, groups[job.id]) for job in jobs}


def tally(job: Import) -> Tally:
    return tallies([job])[job.id]


def of_plan(job: Import, rows: Iterable[ImportRow]) -> Tally:
    return _tally(job, [] if job.restores else [(row.repeated, row.predicted, "", 1) for row in rows])


def _tally(job: Import, groups: Iterable[Sequence[Any]]) -> Tally:
    counts, predicted = Counter[str](), Counter[str]()
    for repeated, expected, verdict, count in groups:
        counts[ALREADY if repeated else verdict or WAITING] += count
        predicted[expected] += count
    done = job.ready if job.restores else counts.total() - counts[WAITING]
    return Tally(
        {name: counts[name] for name in (*VERDICTS, ALREADY, WAITING)},
        {name: predicted[name] for name in VERDICTS},
        job.row_count if job.status == Import.Status.DONE else done,
    )


def facts(job: Import) -> dict[str, int]:
    """For the audit event of its end."""
    if job.restores:
        return {"restored": job.summary["restored"] if job.status == Import.Status.DONE else 0}
    return {name: count for name, count in tally(job).counts.items() if count}


def rows_of(job: Import, verdict: str = "") -> QuerySet[ImportRow]:
    """In the file's order. Before the confirmation `verdict` is the predicted one."""
    rows = (
        job.rows.none()
        if job.restores
        else job.rows.select_related("memory").defer("memory__terms").order_by("id")
    )
    if verdict == ALREADY:
        return rows.filter(repeated=True)
    column = "memory__verdict" if job.confirmed_at else "predicted"
    return rows.filter(repeated=False, **{column: verdict}) if verdict else rows


def report(job: Import, counted: Tally) -> dict[str, Any]:
    """What the API and the command say of an import."""
    return {
        "id": job.id,
        "status": job.status,
        **job.about,
        "format": job.format,
        "encoding": job.encoding,
        "source_class": None if job.restores else job.source_class,
        "rows": job.row_count,
        "subjects": job.subject_count,
        **asdict(counted),
        "restore": job.summary,
    }


def of_row(job: Import, row: ImportRow) -> dict[str, Any]:
    verdict, reasons = ("", []) if job.confirmed_at else (row.predicted, [row.predicted_reason])
    if row.memory:
        verdict, reasons = row.memory.verdict, row.memory.reasons
    return {
        "line": row.line,
        "subject": row.subject,
        "already_imported": row.repeated,
        "memory_id": row.memory_id,
        "verdict": verdict or None,
        "reasons": [reason for reason in reasons if reason],
    }
