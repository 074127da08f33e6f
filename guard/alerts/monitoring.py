"""Run the monitors: every minute where something may have changed, or at once for one workspace."""

import logging
import time
from collections.abc import Iterator
from datetime import datetime, timedelta
from uuid import UUID

from django.contrib.postgres.expressions import ArraySubquery
from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q, Subquery
from django.utils import timezone

from guard.alerts import activity, chains, raising, records, spikes, thresholds, vitals
from guard.alerts.models import HAPPENINGS, Alert, Channel, Kind, Lookout
from guard.alerts.raising import Check
from guard.alerts.thresholds import Thresholds
from guard.alerts.vitals import Vitals
from guard.audit.models import ChainHead, Event
from guard.conversations.models import Turn
from guard.workspaces.access import Caller
from guard.workspaces.models import Workspace

logger = logging.getLogger(__name__)

ROUND_SECONDS = 10
MAX_EVENTS_A_CHECK = 20_000
# A workspace's first check raises nothing about what is older.
FIRST_LOOK_BACK = timedelta(hours=1)
# A turn is stamped a little before it commits.
COMMIT_DELAY = timedelta(seconds=10)
CONDITIONS = [kind for kind in Kind if kind not in (*HAPPENINGS, Kind.CHAIN_BROKEN)]
# These hold for every workspace at once, so they must not keep each of them from being idle.
OF_THE_HOST = [Kind.DISK_LOW, Kind.MEMORY_LOW, Kind.CPU_HIGH]


def check_now(caller: Caller) -> list[Alert]:
    """Run every monitor for the caller's workspace, and return its unresolved alerts, newest first."""
    caller.require_every_subject()
    check_workspace(caller.workspace_id, vitals.read())
    chains.verify_soon(caller.workspace_id)
    return list(records.matching(caller, records.UNRESOLVED).order_by("-created_at"))


def check_all(silent_seconds: int = 0) -> None:
    """One round. Those that it has no time for come first in the next."""
    readings, deadline = vitals.read(silent_seconds), time.monotonic() + ROUND_SECONDS
    for workspace_id in worth_checking(readings, timezone.now()):
        if time.monotonic() > deadline:
            return
        try:
            check_workspace(workspace_id, readings)
        except Exception as error:
            # One workspace must not blind the others. The message could quote a stored value.
            logger.error("The monitors of workspace %s failed: %s", workspace_id, type(error).__name__)


def worth_checking(readings: Vitals, now: datetime) -> Iterator[UUID]:
    """One query, however many are idle. An idle one hears of the server's troubles only by a channel."""
    ours = {"workspace_id": OuterRef("id")}
    turns = Turn.objects.filter(
        **ours, expired=False, created_at__gt=OuterRef("lookout__checked_at") - COMMIT_DELAY
    )
    of_the_host = Alert.objects.filter(**ours, kind__in=OF_THE_HOST, resolved_at=None)
    rows = Workspace.objects.annotate(
        head=Subquery(ChainHead.objects.filter(**ours).values("number")),
        stirred=Q(lookout__checked_at=None) | Q(lookout__due_at__lte=now) | Q(Exists(turns)),
        alerted=ArraySubquery(of_the_host.values("kind")),
        listens=Exists(Channel.objects.filter(**ours)),
    ).order_by(F("lookout__checked_at").asc(nulls_first=True))
    columns = rows.values_list(
        "id", "head", "lookout__event_number", "stirred", "listens", "alerted", "lookout__thresholds"
    )
    for id_, head, read, stirred, listens, alerted, stored in columns:
        check = Check(id_, Thresholds.of(stored or {}), now)
        troubles = {seen.kind for seen in vitals.troubles(check, readings)}
        is_news = troubles and (listens or id_ in readings.backlog)
        has_ended = not troubles.issuperset(alerted)
        if stirred or (head or 0) != read or is_news or has_ended:
            yield id_


def check_workspace(workspace_id: UUID, readings: Vitals) -> None:
    with transaction.atomic():
        lookout = thresholds.lock(workspace_id)
        check = Check(workspace_id, Thresholds.of(lookout.thresholds), timezone.now())
        events = _new_events(check, lookout)
        lookout.due_at, overdue = activity.queue_deadline(check)
        sightings = [
            *activity.blocked_writes(check, events),
            *activity.failing_skills(check, events),
            *(() if Kind.TOOL_SPIKE in check.limits.off else spikes.tool_calls(check)),
            *(() if Kind.HELD_SPIKE in check.limits.off else spikes.held_writes(check)),
            *overdue,
            *vitals.troubles(check, readings),
        ]
        for sighting in sightings:
            raising.note(check, sighting)
        raising.clear_ended(check, CONDITIONS, timedelta(minutes=check.limits.clear_minutes))
        if check.unresolved().filter(kind__in=CONDITIONS).exclude(kind__in=OF_THE_HOST).exists():
            lookout.due_at = check.now
        lookout.checked_at = check.now
        lookout.save()


def _new_events(check: Check, lookout: Lookout) -> list[Event]:
    """Events are numbered in the order of their commits, so each is read exactly once."""
    heads = ChainHead.objects.filter(workspace_id=check.workspace_id)
    head = heads.values_list("number", flat=True).first() or 0
    events = Event.objects.filter(activity.WATCHED_EVENTS, workspace_id=check.workspace_id)
    if head == (read := lookout.event_number):
        return []
    if read is None:
        read, events = max(head - MAX_EVENTS_A_CHECK, 0), events.filter(at__gt=check.now - FIRST_LOOK_BACK)
    lookout.event_number = min(head, read + MAX_EVENTS_A_CHECK)
    # A head that moved backwards was tampered with.
    chains.bring_forward(lookout, timedelta(minutes=check.limits.chain_minutes if head > read else 0))
    return list(
        events.filter(number__gt=read, number__lte=lookout.event_number).only("action", "target_id", "at")
    )
