"""What shadow rules would have done. It is on each item's own record, among the findings."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from uuid import UUID

from django.db.models import Q

from guard.memories import records
from guard.screening.custom.matching import DETECTOR
from guard.screening.custom.rules import ACTIONS
from guard.skills.models import GateResult
from guard.workspaces.access import Caller, Permission

DAYS = 30
MAX_ITEMS = 1000

_ACTION_OF = {f"shadow.{action}": action for action in ACTIONS}


@dataclass(frozen=True)
class Sighting:
    rule: str
    action: str
    at: datetime
    memory_id: UUID | None = None
    skill_id: UUID | None = None


@dataclass(frozen=True)
class Sightings:
    # Newest first.
    found: list[Sighting]
    # False where there were more than are listed.
    complete: bool


def recent(caller: Caller, now: datetime) -> Sightings:
    caller.require(Permission.REVIEW)
    caller.require_every_subject()
    since = now - timedelta(days=DAYS)
    memories = records.known(caller).filter(_marked("stored_findings"), created_at__gte=since)
    gates = GateResult.objects.filter(
        _marked("stored_remarks"), version__workspace_id=caller.workspace_id, created_at__gte=since
    )
    written = list(
        memories.order_by("-created_at").values_list("id", "created_at", "stored_findings")[:MAX_ITEMS]
    )
    gated = list(
        gates.order_by("-created_at").values_list("version_id", "created_at", "stored_remarks")[:MAX_ITEMS]
    )
    found = [
        *(Sighting(*hit, at, memory_id=id_) for id_, at, rows in written for hit in _hits(rows, "detector")),
        *(Sighting(*hit, at, skill_id=id_) for id_, at, rows in gated for hit in _hits(rows, "detail")),
    ]
    found.sort(key=lambda sighting: sighting.at, reverse=True)
    return Sightings(found, max(len(written), len(gated)) < MAX_ITEMS)


def _marked(column: str) -> Q:
    return Q(*((f"{column}__contains", [{"code": code}]) for code in _ACTION_OF), _connector=Q.OR)


def _hits(rows: list[dict[str, str]], named_in: str) -> Iterator[tuple[str, str]]:
    for row in rows:
        if action := _ACTION_OF.get(row["code"]):
            yield row[named_in].removeprefix(DETECTOR), action
