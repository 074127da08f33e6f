"""The first page: what waits, and how writes have fared."""

from datetime import datetime
from typing import Any

from django.db.models import Count, Min
from django.http import HttpResponse
from django.utils import timezone

from guard.console import figures, trends
from guard.console.queue import queue_rows
from guard.console.visit import Visit, page
from guard.intake.forecast import forecast
from guard.memories import records
from guard.policy import versions
from guard.review import queue
from guard.screening.decision import Rule
from guard.screening.policy import Mode
from guard.screening.vocabulary import Stakes, Verdict
from guard.workspaces.access import Caller, Permission

TOP = 5


@page(Permission.VIEW)
def overview(visit: Visit) -> HttpResponse:
    caller, now = visit.caller, timezone.now()
    chosen = visit.request.GET.get("period", "")
    chosen = chosen if chosen in trends.PERIODS else "24h"
    period = trends.PERIODS[chosen]
    urgent = queue.matching(caller, queue.Filters(stakes=Stakes.HIGH))
    observing = versions.current(caller.workspace_id).policy.mode is Mode.OBSERVE
    context = {
        "periods": trends.PERIODS,
        "chosen": chosen,
        "period": period,
        **figures.of(visit, ("overview", chosen, observing), lambda: _count(caller, period, now, observing)),
        "oldest": urgent.aggregate(at=Min("created_at"))["at"],
        "rows": queue_rows(visit, urgent, list(queue.ranked(urgent)[:TOP]))
        if caller.may(Permission.REVIEW)
        else [],
    }
    return visit.render("overview", context)


def _count(caller: Caller, period: trends.Period, now: datetime, observing: bool) -> dict[str, Any]:
    memories = records.known(caller)
    recent = memories.filter(created_at__gte=period.start(now))
    held = recent.filter(verdict__in=[Verdict.QUARANTINE, Verdict.BLOCK])
    rules = held.values_list("rule").annotate(count=Count("*")).order_by("-count", "rule")[:TOP]
    senders = held.values_list("credential__name").annotate(count=Count("*")).order_by("-count")[:TOP]
    return {
        "chart": trends.chart(recent, period, now),
        "statuses": dict(memories.values_list("status").annotate(count=Count("*"))),
        "rules": [(Rule[code.upper()].text, count) for code, count in rules],
        "senders": list(senders),
        "forecast": forecast(caller, now) if observing else None,
    }
