"""Look up, acknowledge and resolve alerts."""

from datetime import timedelta
from uuid import UUID

from django.db.models import Q, QuerySet
from django.utils import timezone

from guard.alerts import thresholds
from guard.alerts.models import Alert, AlertStatus, Delivery
from guard.audit.actions import Action
from guard.audit.journal import audited
from guard.errors import Conflict, NotFound
from guard.workspaces.access import Caller

RESOLVED_KEPT_FOR = timedelta(days=90)
DELIVERIES_KEPT_FOR = timedelta(days=30)

UNRESOLVED = "unresolved"
STATUSES: dict[str, Q] = {
    UNRESOLVED: Q(resolved_at=None),
    AlertStatus.OPEN.value: Q(resolved_at=None, acknowledged_at=None),
    AlertStatus.ACKNOWLEDGED.value: Q(resolved_at=None, acknowledged_at__isnull=False),
    AlertStatus.RESOLVED.value: Q(resolved_at__isnull=False),
    "all": Q(),
}


def visible(caller: Caller) -> QuerySet[Alert]:
    """Alerts are the whole workspace's, so a scoped key knows of none."""
    alerts = Alert.objects.filter(workspace_id=caller.workspace_id)
    return alerts.none() if caller.subjects else alerts


def matching(caller: Caller, status: str, kind: str = "") -> QuerySet[Alert]:
    return visible(caller).filter(STATUSES[status], Q(kind=kind) if kind else Q())


def get(caller: Caller, alert_id: UUID) -> Alert:
    if alert := visible(caller).filter(id=alert_id).first():
        return alert
    raise NotFound("alert")


def acknowledge(caller: Caller, alert_id: UUID) -> Alert:
    """Say that somebody is on it. It goes on counting. Doing so again changes nothing."""
    with audited(caller.actor) as journal:
        thresholds.lock(caller.workspace_id)
        alert = get(caller, alert_id)
        if alert.resolved_at:
            raise Conflict("alert_resolved", "This alert is already resolved.")
        if not alert.acknowledged_at:
            alert.acknowledged_at, alert.acknowledged_by_name = timezone.now(), caller.name
            alert.save()
            journal.add(Action.ALERT_ACKNOWLEDGED, alert.id, kind=alert.kind)
    return alert


def resolve(caller: Caller, alert_id: UUID) -> Alert:
    with audited(caller.actor) as journal:
        thresholds.lock(caller.workspace_id)
        alert = get(caller, alert_id)
        if not alert.resolved_at:
            alert.resolved_at, alert.resolved_by_name = timezone.now(), caller.name
            alert.save()
            journal.add(Action.ALERT_RESOLVED, alert.id, kind=alert.kind, count=alert.count)
    return alert


def forget_old() -> None:
    Delivery.objects.filter(created_at__lt=timezone.now() - DELIVERIES_KEPT_FOR).delete()
    Alert.objects.filter(resolved_at__lt=timezone.now() - RESOLVED_KEPT_FOR).delete()
