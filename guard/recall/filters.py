"""Which memories a read may draw on."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from django.db.models import BooleanField, F, Func, Q, QuerySet, Value
from django.utils import timezone

from classifier.vocabulary import Relation
from guard.memories import records, vault
from guard.memories.models import Memory, Status
from guard.screening.write import Write, clear
from guard.workspaces import spaces
from guard.workspaces.access import Caller

# A held, suspended, revoked or deleted memory is not recalled, whenever it was active.
_ONCE_ACTIVE = (Status.ACTIVE, Status.SUPERSEDED, Status.ARCHIVED)


@dataclass(frozen=True)
class Filters:
    memory_types: Sequence[str] = ()
    tiers: Sequence[int] = ()
    key_prefix: str = ""
    # When it was said.
    since: datetime | None = None
    until: datetime | None = None
    # Members that its metadata must contain.
    metadata: dict[str, Any] = field(default_factory=dict)
    # Recall what was active then, and not now.
    as_of: datetime | None = None
    # Also draw on what other subjects have in these.
    spaces: Sequence[str] = ()

    @property
    def narrows(self) -> bool:
        return any(value for name, value in vars(self).items() if name != "spaces")


def pool(caller: Caller, subject: str, filters: Filters | None = None) -> QuerySet[Memory]:
    caller.require_subject(subject)
    filters = filters or Filters()
    shared = [spaces.get(caller, name).id for name in dict.fromkeys(filters.spaces)]
    rows = records.visible(caller).filter(Q(subject=subject) | Q(space__in=shared))
    rows = _active_at(rows, filters.as_of) if filters.as_of else rows.filter(records.current(timezone.now()))
    wanted = {
        "memory_type__in": filters.memory_types,
        "tier__in": filters.tiers,
        "key__startswith": filters.key_prefix,
        "stated_at__gte": filters.since,
        "stated_at__lt": filters.until,
        "metadata__contains": filters.metadata and _as_stored(caller, subject, filters.metadata),
    }
    return rows.filter(**{lookup: value for lookup, value in wanted.items() if value})


def _active_at(rows: QuerySet[Memory], moment: datetime) -> QuerySet[Memory]:
    began = rows.filter(status__in=_ONCE_ACTIVE, activated_at__lte=moment)
    absent = Func(
        Value(moment),
        F("absences"),
        template="%(expressions)s)",
        arg_joiner=" <@ ANY(",
        output_field=BooleanField(),
    )
    # Deleting a memory deletes what it says, also in the version that it repeated.
    deleted = rows.filter(status=Status.DELETED, relation=Relation.DUPLICATE, replaces__isnull=False)
    return began.exclude(id__in=deleted.values("replaces")).exclude(
        Q(retired_at__lte=moment) | Q(expires_at__lte=moment) | Q(absent)
    )


def _as_stored(caller: Caller, subject: str, metadata: dict[str, Any]) -> dict[str, Any]:
    cleared, _ = clear(Write("", metadata=metadata))
    return vault.tokenise(caller.workspace_id, subject, cleared).write.metadata
