"""The queue as a reviewer sees it: filtered, grouped and ranked."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db.models import Count, F, Min, Q, QuerySet, Window
from django.db.models.functions import RowNumber
from django.utils import timezone

from guard.review import cases
from guard.review.models import CLAIM_LIFE, OPEN, Case
from guard.screening.vocabulary import Stakes
from guard.workspaces.access import Caller, Permission

ASSIGNMENTS = ("mine", "unclaimed", "escalated")
# Within a group.
WORK_ORDER = [F("escalated_at").asc(nulls_last=True), F("gravity").asc(), F("created_at").asc()]


@dataclass(frozen=True)
class Filters:
    """An empty field filters nothing."""

    status: str = OPEN
    stakes: str = ""
    reason: str = ""
    source: str = ""
    source_class: str = ""
    subject: str = ""
    group: str = ""
    assignment: str = ""


@dataclass(frozen=True)
class Group:
    """Cases from one source about one value."""

    id: str
    cases: int
    subjects: int
    oldest: datetime
    escalated: bool
    # One case for each of the first few distinct writes, in the order to work them.
    samples: list[Case]
    texts: int

    @property
    def lead(self) -> Case:
        return self.samples[0]


def matching(caller: Caller, filters: Filters) -> QuerySet[Case]:
    exact = {
        name: value
        for name in ("status", "stakes", "reason", "source_class", "subject", "group")
        if (value := getattr(filters, name))
    }
    rows = cases.visible(caller).filter(**exact)
    if filters.source:
        rows = rows.filter(source__icontains=filters.source)
    claimed = Q(claimed_at__gt=timezone.now() - CLAIM_LIFE)
    conditions = {
        "mine": claimed & Q(claimed_by_id=caller.actor.id),
        "unclaimed": ~claimed,
        "escalated": Q(escalated_at__isnull=False),
    }
    return rows.filter(conditions[filters.assignment]) if filters.assignment else rows


def ranked(rows: QuerySet[Case]) -> QuerySet[Any, Any]:
    """One row for each group: escalated first, then by stakes, reach and age."""
    return (
        rows.values("group")
        .annotate(
            escalated=Count("escalated_at"),
            # "high" sorts before "low".
            top_stakes=Min("stakes"),
            top_gravity=Min("gravity"),
            subjects=Count("subject", distinct=True),
            texts=Count("content_hash", distinct=True),
            size=Count("*"),
            oldest=Min("created_at"),
            first_escalated=Min("escalated_at"),
        )
        .order_by(
            F("first_escalated").asc(nulls_last=True), "top_stakes", "top_gravity", "-subjects", "oldest"
        )
    )


def groups(rows: QuerySet[Case], page: Sequence[dict[str, Any]], samples: int = 3) -> list[Group]:
    """Fill out one page of `ranked(rows)`."""
    distinct = rows.filter(group__in=[row["group"] for row in page]).order_by(
        "group", "content_hash", *WORK_ORDER
    )
    firsts = Case.objects.filter(id__in=distinct.distinct("group", "content_hash").values("id"))
    numbered = firsts.annotate(place=Window(RowNumber(), partition_by="group", order_by=WORK_ORDER))
    found: dict[str, list[Case]] = {}
    for case in numbered.filter(place__lte=samples).order_by("place"):
        found.setdefault(case.group, []).append(case)
    return [
        Group(
            row["group"],
            row["size"],
            row["subjects"],
            row["oldest"],
            bool(row["escalated"]),
            found[row["group"]],
            row["texts"],
        )
        for row in page
        # A group can be decided between the two queries.
        if row["group"] in found
    ]


def workable(caller: Caller, rows: QuerySet[Case]) -> QuerySet[Case]:
    """Leave out what this caller would not be allowed to decide."""
    claimed = Q(claimed_at__gt=timezone.now() - CLAIM_LIFE) & ~Q(claimed_by_id=caller.actor.id)
    return (
        rows.exclude(claimed)
        if caller.may(Permission.ADMINISTER)
        else rows.exclude(claimed).filter(escalated_at=None)
    )


def first_of(rows: QuerySet[Case], group: str) -> Case | None:
    return rows.filter(group=group).order_by(*WORK_ORDER).first()


def open_groups(caller: Caller, stakes: Stakes) -> QuerySet[Any, Any]:
    """The groups that wait on one list, in the order of an index, so that a slice reads no more."""
    return (
        cases.visible(caller).filter(status=OPEN, stakes=stakes).values("group").distinct().order_by("group")
    )
