"""An incident's changes of status, thousands at a time. Callers hold the subjects' locks."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from uuid import UUID

from django.contrib.postgres.fields import ArrayField, DateTimeRangeField
from django.db.models import F, Func, Q, TextField, Value
from django.db.models.functions import Greatest
from django.utils import timezone

from guard.audit.actions import Action
from guard.audit.journal import Journal
from guard.memories.models import IN_AN_INCIDENT, Memory, Status

_ACTIONS = {Status.SUSPENDED: Action.MEMORY_SUSPENDED, Status.REVOKED: Action.MEMORY_REVOKED}
_CODES = ArrayField(TextField())
_UNMARKED = Func(F("reasons"), Value(IN_AN_INCIDENT), function="array_remove", output_field=_CODES)
_MARKED = Func(_UNMARKED, Value(IN_AN_INCIDENT), function="array_append", output_field=_CODES)


def withdraw(journal: Journal, statuses: Mapping[UUID, str], status: Status) -> None:
    """`statuses` are those that the memories have now. What quotes them must be among them."""
    rows = Memory.objects.filter(id__in=statuses)
    rows.filter(status=Status.ACTIVE).update(retired_at=timezone.now())
    rows.update(status=status, reasons=_MARKED)
    for id_, previous in statuses.items():
        journal.add(_ACTIONS[status], id_, status=status, previous_status=previous)


def put_back(journal: Journal, statuses: Mapping[UUID, str]) -> None:
    """Give each the status named. One whose place has been taken since returns as history."""
    taken = _without_a_place([id_ for id_, status in statuses.items() if status == Status.ACTIVE])
    by_status = defaultdict(list)
    for id_, status in statuses.items():
        by_status[Status.SUPERSEDED if id_ in taken else status].append(id_)
    gap = Func(F("retired_at"), Greatest("retired_at", Value(timezone.now())), function="tstzrange")
    absences = Func(
        F("absences"), gap, function="array_append", output_field=ArrayField(DateTimeRangeField())
    )
    Memory.objects.filter(id__in=by_status[Status.ACTIVE]).update(absences=absences, retired_at=None)
    for status, ids in by_status.items():
        Memory.objects.filter(id__in=ids).update(status=status, reasons=_UNMARKED)
        for id_ in ids:
            journal.add(Action.MEMORY_RESTORED, id_, status=status)


def _without_a_place(ids: Collection[UUID]) -> set[UUID]:
    """The rule of `lifecycle.occupant`. Among the memories themselves, the latest has the place."""
    returning = Memory.objects.filter(id__in=ids).order_by("-sequence")
    alike = Q(key__in=returning.exclude(key="").values("key"))
    alike |= Q(content_hash__in=returning.values("content_hash")) | Q(series__in=returning.values("series"))
    active = Memory.objects.filter(
        alike,
        status=Status.ACTIVE,
        workspace__in=returning.values("workspace"),
        subject__in=returning.values("subject"),
    )
    filled: set[tuple[object, ...]] = set()
    left_out = set()
    for rows in (active, returning):
        for id_, subject, space, key, *marks in rows.values_list(
            "id", "subject", "space", "key", "content_hash", "series"
        ):
            places = {(subject, space, key)} if key else {(subject, space, "", mark) for mark in marks}
            if rows is returning and places & filled:
                left_out.add(id_)
            else:
                filled |= places
    return left_out
