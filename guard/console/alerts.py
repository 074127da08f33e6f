"""The list of alerts, and one alert."""

from typing import Any
from urllib.parse import urlencode
from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import HttpResponse

from guard.alerts import briefs, channels, monitoring, records, reporting
from guard.alerts.briefs import Brief
from guard.console.forms import valid
from guard.console.visit import Visit, page
from guard.workspaces.access import Permission

SHOWN_DELIVERIES = 20


class ActionForm(forms.Form):
    action = forms.ChoiceField(choices=[(name, name) for name in ("acknowledge", "resolve")])


@page(Permission.VIEW)
def index(visit: Visit) -> HttpResponse:
    tab = "resolved" if visit.request.GET.get("tab") == "resolved" else records.UNRESOLVED
    order = ["-resolved_at"] if tab == "resolved" else ["-acknowledged_at", "-last_seen_at"]
    shown = visit.page_of(records.matching(visit.caller, tab).order_by(*order, "id"))
    return visit.render("alerts", {"tab": tab, "page": shown, "briefs": briefs.of(visit.caller, list(shown))})


@page(Permission.ADMINISTER, ["POST"])
def check(visit: Visit) -> HttpResponse:
    count = len(monitoring.check_now(visit.caller))
    messages.success(visit.request, f"The monitors have run. Unresolved alerts: {count}.")
    return visit.redirect("alerts")


@page(Permission.VIEW, ["GET", "POST"])
def detail(visit: Visit, id: UUID) -> HttpResponse:
    caller = visit.caller
    if visit.is_post:
        caller.require(Permission.REVIEW)
        action = valid(ActionForm(visit.request.POST)).cleaned_data["action"]
        alert = (records.resolve if action == "resolve" else records.acknowledge)(caller, id)
        messages.success(visit.request, f"The alert is {alert.status}.")
        return visit.redirect("alert", id)
    alert = records.get(caller, id)
    (brief,) = briefs.of(caller, [alert])

    shown = visit.page_of(alert.reports.order_by("-created_at") if caller.may(Permission.REVIEW) else [])
    context: dict[str, Any] = {
        "alert": alert,
        "brief": brief,
        "page": shown,
        "readings": reporting.read(caller, list(shown)),
    }
    if caller.may(Permission.ADMINISTER):
        sent = channels.log(caller).filter(alert=alert)[:SHOWN_DELIVERIES]
        context |= {"incident_url": _incident_url(visit, brief), "deliveries": sent}
    return visit.render("alert", context)


def _incident_url(visit: Visit, brief: Brief) -> str:
    if (seed := brief.seed) is None:
        return ""
    query = urlencode({"alert": brief.alert.id, seed.type: seed.value})
    return f"{visit.url('overview')}incidents/new/?{query}"
