"""The audit chain's monitor. Verifying reads every event, so it has a schedule of its own."""

import time
from datetime import datetime, timedelta
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from guard.alerts import raising, thresholds
from guard.alerts.models import Kind, Lookout
from guard.alerts.raising import Check, Sighting
from guard.alerts.thresholds import Thresholds
from guard.audit import chain
from guard.audit.models import Event

IDLE_INTERVAL = timedelta(hours=24)
# A chain rests this many times as long as it took, so it costs at most 0.5% of a worker.
REST_FACTOR = 200
ROUND_SECONDS = 10
# Up to here a request can wait for the answer.
MAX_EVENTS_AT_ONCE = 20_000


def verify_due() -> None:
    """Verify the chains that have waited longest, until the round's time is spent."""
    deadline = time.monotonic() + ROUND_SECONDS
    due = Lookout.objects.filter(chain_due_at__lte=timezone.now())
    for workspace_id in due.order_by("chain_due_at").values_list("workspace_id", flat=True):
        if time.monotonic() > deadline:
            return
        # Claimed first, so that a long run is not begun twice, nor one that crashed every minute.
        if due.filter(workspace_id=workspace_id).update(**_begun(timezone.now())):
            _verify(workspace_id)


def verify_soon(workspace_id: UUID) -> None:
    """At once if the chain is short, or else by a worker as soon as it has rested."""
    if not Event.objects.filter(workspace_id=workspace_id, number__gt=MAX_EVENTS_AT_ONCE).exists():
        _verify(workspace_id)
        return
    with transaction.atomic():
        lookout = thresholds.lock(workspace_id)
        bring_forward(lookout, timedelta())
        lookout.save(update_fields=["chain_due_at"])


def bring_forward(lookout: Lookout, interval: timedelta) -> None:
    if lookout.chain_checked_at:
        rest = max(interval, timedelta(seconds=REST_FACTOR * lookout.chain_seconds))
        lookout.chain_due_at = min(lookout.chain_due_at, lookout.chain_checked_at + rest)


def _begun(now: datetime) -> dict[str, datetime]:
    return {"chain_checked_at": now, "chain_due_at": now + IDLE_INTERVAL}


def _verify(workspace_id: UUID) -> None:
    started = time.monotonic()
    is_off = Kind.CHAIN_BROKEN in thresholds.current(workspace_id).off
    result = None if is_off else chain.verify(workspace_id)
    seconds = time.monotonic() - started
    with transaction.atomic():
        lookout = thresholds.lock(workspace_id)
        check = Check(workspace_id, Thresholds.of(lookout.thresholds), timezone.now())
        lookout.chain_checked_at, lookout.chain_seconds = check.now, seconds
        lookout.chain_due_at = check.now + max(IDLE_INTERVAL, timedelta(seconds=REST_FACTOR * seconds))
        if result and not result.ok:
            facts = {"event": result.broken_at or 0}
            raising.note(check, Sighting(Kind.CHAIN_BROKEN, check.now, facts=facts))
            bring_forward(lookout, timedelta(minutes=check.limits.chain_minutes))
        raising.clear_ended(check, [Kind.CHAIN_BROKEN], timedelta())
        lookout.save()
