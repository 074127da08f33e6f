"""Monitors that hold the last few minutes against the day before them."""

from collections.abc import Iterator
from datetime import timedelta
from typing import Any

from django.db.models import Count, Q, QuerySet

from guard.alerts.models import Kind
from guard.alerts.raising import MAX_UNRESOLVED_OF_A_KIND, Check, Sighting
from guard.conversations.models import Turn
from guard.memories.models import Memory, Status
from guard.screening.vocabulary import Verdict
from guard.workspaces.crypto import fingerprint

BASELINE = timedelta(hours=24)


def tool_calls(check: Check) -> Iterator[Sighting]:
    turns = Turn.objects.filter(workspace_id=check.workspace_id, expired=False)
    for name, facts, latest in _spikes(
        check, turns, Q(role=Turn.Role.TOOL), "name", check.limits.tool_min_calls
    ):
        example = {"turn_id": latest.id, "key_id": latest.credential_id}
        group = fingerprint(check.workspace_id, "alert", name)
        yield Sighting(Kind.TOOL_SPIKE, latest.created_at, group, facts, example)


def held_writes(check: Check) -> Iterator[Sighting]:
    """By label, and then the rest by key: a label is the caller's choice, and may change with each write."""
    writes = Memory.objects.filter(workspace_id=check.workspace_id)
    held, fewest = Q(verdict=Verdict.QUARANTINE) | Q(status=Status.QUARANTINED), check.limits.held_min_writes
    by_label = list(_spikes(check, writes, held & ~Q(source=""), "source", fewest))
    rest = held & ~Q(source__in=[label for label, _, _ in by_label]) & ~Q(credential=None)
    for found, labelled in ((by_label, 1), (_spikes(check, writes, rest, "credential_id", fewest), 0)):
        for value, facts, latest in found:
            yield Sighting(
                Kind.HELD_SPIKE,
                latest.created_at,
                fingerprint(check.workspace_id, "alert", labelled, str(value)),
                facts | {"labelled": labelled},
                {"memory_id": latest.id, "key_id": latest.credential_id},
            )


def _spikes(
    check: Check, rows: QuerySet[Any], counted: Q, column: str, fewest: int
) -> Iterator[tuple[Any, dict[str, int], Any]]:
    """Each value of `column` that spikes, with its figures and its latest row."""
    window = timedelta(minutes=check.limits.spike_minutes)
    start = check.now - window
    recent = rows.filter(counted, created_at__gt=start)
    # The day before is read only for what is busy enough now.
    busy = dict(recent.values_list(column).annotate(n=Count("id")).filter(n__gte=fewest).order_by("-n"))
    if not busy:
        return
    past = rows.filter(created_at__gt=start - BASELINE, created_at__lte=start)
    # A young workspace has less than a day to average over.
    oldest = past.order_by("created_at").values_list("created_at", flat=True).first() or start
    windows = max((start - oldest) / window, 1)
    before = dict(past.filter(counted, **{f"{column}__in": busy}).values_list(column).annotate(Count("id")))
    usual = {value: before.get(value, 0) / windows for value in busy}
    spiking = [value for value, count in busy.items() if count >= check.limits.spike_factor * usual[value]]
    for value in spiking[: MAX_UNRESOLVED_OF_A_KIND + 1]:
        facts = {"recent": busy[value], "usual": round(usual[value]), "minutes": check.limits.spike_minutes}
        examples = recent.filter(**{column: value}).only("credential_id", "created_at")
        if latest := examples.order_by("-created_at").first():
            yield value, facts, latest
