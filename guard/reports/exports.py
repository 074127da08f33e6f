"""The log and reports as files: JSON Lines for a SIEM, and CSV for a spreadsheet."""

import csv
import io
import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import chain
from uuid import UUID
from zoneinfo import ZoneInfo

from django.db.models import Max, Q, QuerySet
from django.utils import timezone

from guard.audit import signing
from guard.audit.categories import Category
from guard.audit.models import Event
from guard.conversations.models import Receipt
from guard.exchange.formats import spreadsheets
from guard.reports import log, periods
from guard.reports.log import Record, Search
from guard.workspaces.access import Caller

FORMATS = ("jsonl", "csv")
CSV_TYPE = "text/csv"
CHUNK = 1000
EVENT_COLUMNS = (
    *("number", "at", "category", "action", "description", "actor_kind", "actor_id", "actor_name"),
    *("target_id", "target_name", "facts", "references", "digest"),
)
READ_COLUMNS = ("id", "at", "category", "action", "actor_id", "actor_name", "memory_ids", "skill_ids")


@dataclass(frozen=True)
class Download:
    name: str
    media_type: str
    chunks: Iterable[str]

    @property
    def headers(self) -> dict[str, str]:
        return {
            "Content-Type": f"{self.media_type}; charset=utf-8",
            "Content-Disposition": f'attachment; filename="{self.name}"',
        }


def of_log(caller: Caller, search: Search, format_: str) -> Download:
    """Oldest first. The search is checked now, as a stream that has begun cannot be refused."""
    if search.category == Category.READS:
        name, chunks = "reads", _read_chunks(caller.workspace_id, log.reads(caller, search))
    else:
        name, chunks = "events", event_chunks(caller.workspace_id, log.events(caller, search))
    if format_ == "csv":
        columns = READ_COLUMNS if name == "reads" else EVENT_COLUMNS
        zone = periods.zone_named(search.time_zone)
        return Download(f"audit-{name}.csv", CSV_TYPE, as_csv(columns, chunks, zone))
    whose = {"workspace_id": caller.workspace_id}
    lines = ("".join(signing.line(whose | record) for record in chunk) for chunk in chunks)
    return Download(f"audit-{name}.jsonl", signing.MEDIA_TYPE, lines)


def event_chunks(workspace_id: UUID, rows: QuerySet[Event]) -> Iterator[list[Record]]:
    """A short query for each chunk, so that a slow reader holds no cursor or snapshot."""
    last = Event.objects.filter(workspace_id=workspace_id).aggregate(last=Max("number"))["last"] or 0
    rest = rows = rows.filter(number__lte=last).order_by("number")
    while found := list(rest[:CHUNK]):
        yield log.event_records(workspace_id, found)
        rest = rows.filter(number__gt=found[-1].number)


def as_csv(columns: Sequence[str], chunks: Iterable[list[Record]], zone: ZoneInfo) -> Iterator[str]:
    # Without the mark, Excel reads UTF-8 in a local code page.
    yield "\ufeff"
    for chunk in chain([[dict(zip(columns, columns, strict=True))]], chunks):
        text = io.StringIO()
        csv.writer(text).writerows([_cell(row.get(name), zone) for name in columns] for row in chunk)
        yield text.getvalue()


def _read_chunks(workspace_id: UUID, rows: QuerySet[Receipt]) -> Iterator[list[Record]]:
    rest = rows = rows.filter(created_at__lte=timezone.now()).order_by("created_at", "id")
    while found := list(rest[:CHUNK]):
        yield log.read_records(workspace_id, found)
        at, id_ = found[-1].created_at, found[-1].id
        rest = rows.filter(Q(created_at__gt=at) | Q(id__gt=id_), created_at__gte=at)


def _cell(value: object, zone: ZoneInfo) -> str:
    match value:
        case None:
            return ""
        case bool():
            return str(value).lower()
        case int() | float():
            return str(value)
        case datetime():
            return value.astimezone(zone).isoformat(timespec="seconds")
        case dict():
            value = json.dumps(value, sort_keys=True)
        case list():
            value = " ".join(map(str, value))
    return spreadsheets.as_text(str(value))
