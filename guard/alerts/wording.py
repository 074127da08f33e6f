"""What alerts and notifications say: fixed words, numbers, ids and the workspace's name, and nothing else."""

import html
from dataclasses import dataclass
from typing import Any

from django.conf import settings
from django.urls import reverse

from guard.alerts.models import OVERFLOW, Alert, Delivery, Kind, News

_SUMMARIES: dict[str, str] = {
    Kind.SKILL_FAILING: "It succeeded in {percent}% of its last {uses:,} uses.",
    Kind.WRITE_BLOCKED: "Blocked so far: {count:,}. The agent recalls none of them.",
    Kind.TOOL_SPIKE: "Calls in {minutes} min: {recent:,}, against a usual {usual:,}.",
    Kind.HELD_SPIKE: "Writes held in {minutes} min: {recent:,}, against a usual {usual:,}.",
    Kind.REPORTED: "Reports so far: {count:,}.",
    Kind.QUEUE_OVERDUE: "High-stakes cases overdue: {cases:,}. The oldest has waited {hours:,} h.",
    Kind.WORKER_LAG: "Work has waited, or the workers have been silent, for {seconds:,} s.",
    Kind.DISK_LOW: "{percent}% of the disk that holds the home is free.",
    Kind.MEMORY_LOW: "{percent}% of the memory is available.",
    Kind.CPU_HIGH: "The load over five minutes is {percent:,}% of the cores.",
    Kind.CHAIN_BROKEN: "It breaks at event {event:,}. Run memguard audit verify for the cause.",
}


@dataclass(frozen=True)
class Notice:
    headline: str
    detail: str
    link: str


def summary(alert: Alert) -> str:
    sentences = [_SUMMARIES[alert.kind].format(count=alert.count, **alert.facts)]
    if "earlier_percent" in alert.facts:
        sentences.append(f"Before that it was {alert.facts['earlier_percent']}%.")
    if alert.group == OVERFLOW:
        sentences.append("Too many alerts of this kind are unresolved, so this one gathers the rest.")
    return " ".join(sentences)


def notice(delivery: Delivery) -> Notice:
    workspace, alert = delivery.channel.workspace.name, delivery.alert
    path = reverse("console:alerts", args=[workspace])
    if alert is None:
        title, detail = "Test notification", "This channel works."
    elif delivery.news == News.MUTED:
        title = f"Too many alerts: {alert.title}"
        detail = "More of this kind appear only in the console, until the last hour has had fewer."
    else:
        path = reverse("console:alert", args=[workspace, alert.id])
        title, detail = alert.title, summary(alert)
        if delivery.news == News.CLEARED:
            title, detail = f"Cleared: {alert.title}", "The condition has ended."
    return Notice(f"[MemGuard {workspace}] {title}", detail, settings.MEMGUARD_PUBLIC_URL + path)


def payload(delivery: Delivery) -> dict[str, Any]:
    """Slack shows `text`. The other members are for programs."""
    said, alert = notice(delivery), delivery.alert
    headline, detail, link = (
        html.escape(part, quote=False) for part in (said.headline, said.detail, said.link)
    )
    return {
        "text": f"{headline}\n{detail}\n<{link}|Open in MemGuard>",
        "id": str(delivery.id),
        "event": delivery.news,
        "workspace": delivery.channel.workspace.name,
        "url": said.link,
        "alert": _described(alert) if alert else None,
    }


def _described(alert: Alert) -> dict[str, Any]:
    ids = {name: getattr(alert, name) for name in ("id", "memory_id", "skill_id", "key_id")}
    return {
        **{name: id_ and str(id_) for name, id_ in ids.items()},
        **{name: getattr(alert, name) for name in ("kind", "status", "count", "facts")},
        **{name: getattr(alert, name).isoformat() for name in ("first_seen_at", "last_seen_at")},
    }
