"""The report for a period, and audit packs."""

from datetime import date
from typing import Any
from urllib.parse import urlencode
from uuid import UUID

from django.contrib import messages
from django.http import HttpResponse
from django.utils import timezone

from guard.audit import anchors
from guard.console import report_charts
from guard.console.audit import facts_shown, send
from guard.console.audit_forms import PackForm, PeriodForm
from guard.console.forms import valid
from guard.console.visit import Visit, page
from guard.errors import Invalid, Refusal
from guard.reports import building, packs, periods, sheet
from guard.reports.reviews import Queue
from guard.workspaces.access import Permission

# Of each list. The CSV has them all.
SHOWN = 200
_UNITS = (("d", 86400), ("h", 3600), ("min", 60))
_QUEUE_ROWS = {
    "waiting_at_start": "Waiting at the start",
    "opened": "Opened",
    "decided": "Decided",
    "lapsed": "Expired, withdrawn or erased",
    "waiting_at_end": "Waiting at the end",
    "median_seconds": "Median time to decide",
    "p90_seconds": "90% decided within",
    "longest_seconds": "Longest time to decide",
    "oldest_waiting_seconds": "Oldest still waiting",
}


@page(Permission.AUDIT)
def report(visit: Visit) -> HttpResponse:
    form, zones = PeriodForm(visit.request.GET), periods.zone_names()
    try:
        period = valid(form).period()
    except Invalid as refusal:
        return visit.render("report", {"form": form, "zones": zones, "refusal": refusal}, refusal.status)
    found = building.build(visit.caller, period)
    if visit.request.GET.get("format") == "csv":
        return send(sheet.of(found))
    form = PeriodForm.showing(period)
    context = {"form": form, "zones": zones, "query": urlencode(form.initial)} | _laid_out(found)
    with timezone.override(period.zone):
        return visit.render("report", context)


@page(Permission.AUDIT, ["GET", "POST"])
def pack_list(visit: Visit) -> HttpResponse:
    last_month = timezone.now().date().replace(day=1) - periods.DAY
    form, problem = PackForm.showing(periods.of(last_month.replace(day=1), last_month)), None
    if visit.is_post:
        form = PackForm(visit.request.POST)
        try:
            frozen = packs.freeze(visit.caller, valid(form).period())
        except Refusal as refusal:
            visit.note(refusal)
            problem = refusal
        else:
            messages.success(visit.request, f"The pack is frozen and signed, with {frozen.events:,} events.")
            return visit.redirect("audit-packs")
    context = {
        "form": form,
        "refusal": problem,
        "zones": periods.zone_names(),
        "page": visit.page_of(packs.visible(visit.caller)),
        "key_id": anchors.server_key_id(),
    }
    return visit.render("audit_packs", context, problem.status if problem else 200)


@page(Permission.AUDIT)
def pack(visit: Visit, id: UUID) -> HttpResponse:
    return send(packs.pack_file(visit.caller, id))


def _laid_out(found: building.Report) -> dict[str, Any]:
    writes, reviews = found.writes, found.reviews
    backlog = [(_short(one.day), {"memories": one.memories, "skills": one.skills}) for one in reviews.backlog]
    changes = {"Access changes": found.access_changes, "Policy and settings changes": found.policy_changes}
    return {
        "report": found,
        "shown": SHOWN,
        "verdict_chart": report_charts.columns([(day.label, day.verdicts) for day in writes.by_day]),
        "backlog_chart": report_charts.columns(backlog, {"memories": "s1", "skills": "s4"}),
        "tallies": {
            "source": report_charts.rows(writes.by_source),
            "key": report_charts.rows(writes.by_key),
            "rule": report_charts.rows(writes.by_rule),
        },
        "queues": [
            (label, _figure(reviews.memories, name), _figure(reviews.skills, name))
            for name, label in _QUEUE_ROWS.items()
        ],
        "waiting_at_end": reviews.memories.waiting_at_end + reviews.skills.waiting_at_end,
        "decisions": found.decisions[-SHOWN:],
        "changes": [
            (title, len(events), [(event, facts_shown(event["facts"])) for event in events[-SHOWN:]])
            for title, events in changes.items()
        ],
    }


def _short(day: date) -> str:
    return f"{day.day} {day:%b}"


def _figure(queue: Queue, name: str) -> str:
    if (value := getattr(queue, name)) is None:
        return "–"
    if not name.endswith("_seconds"):
        return f"{value:,}"
    return next((f"{value / size:.1f} {unit}" for unit, size in _UNITS if value >= size), f"{value} s")
