"""Incidents: opening one, its lineage, timeline, rollback and post-mortem, and the steps between."""

from collections import Counter
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpResponse

from guard.console import lineage
from guard.console.counting import PAGE_SIZE
from guard.console.forms import valid
from guard.console.incident_forms import LessonForm, OpeningForm, StepForm, ViewForm
from guard.console.visit import Visit, page
from guard.errors import Conflict, Invalid, NotFound
from guard.incidents import describing, handling, postmortem, records, repairs, tracing
from guard.incidents.models import Incident, Item, Repair, Role
from guard.learning import lessons
from guard.memories import records as memories
from guard.recall import reading
from guard.skills import records as skills
from guard.workspaces.access import Permission

BARS = 60
# Each step with the page that follows it, and what that page says.
_AFTER = {
    "trace": ("incident", "Traced again."),
    "isolate": ("incident-rollback", "Suspended. No read returns any of it now."),
    "release": ("incident", "Released."),
    "choose": ("incident-rollback", "Your choices are saved."),
    "roll_back": ("incident-lesson", "Rolled back."),
    "undo": ("incident-rollback", "The rollback is undone."),
    "close": ("incident-lesson", "Closed."),
    "reopen": ("incident", "Reopened."),
}


@page(Permission.REVIEW)
def index(visit: Visit) -> HttpResponse:
    shown = visit.page_of(records.visible(visit.caller).order_by("-closed_at", "-created_at"))
    counts = records.counts(list(shown))
    return visit.render("incidents", {"page": shown, "rows": [(one, counts[one.id]) for one in shown]})


@page(Permission.ADMINISTER, ["GET", "POST"])
def new(visit: Visit) -> HttpResponse:
    form = OpeningForm(
        visit.workspace, visit.request.POST if visit.is_post else None, initial=visit.request.GET.dict()
    )
    if form.is_valid():
        try:
            id_ = handling.open_incident(
                visit.caller, form.cleaned_data["title"], form.seeds(), form.cleaned_data["alert"]
            )
        except (Invalid, NotFound) as refusal:
            form.add_error(None, refusal.detail)
        else:
            return visit.redirect("incident", handling.trace(visit.caller, id_).id)
    return visit.render("incident_new", {"form": form}, 400 if form.errors else 200)


@page(Permission.ADMINISTER, ["POST"])
def step(visit: Visit, id: UUID) -> HttpResponse:
    data, caller = valid(StepForm(visit.request.POST)).cleaned_data, visit.caller
    ticked, name = set(data["ticked"]), data["step"]
    keep, include = set(data["was_ticked"]) - ticked, set(data["was_unticked"]) & ticked
    if keep or include or name == "choose":
        handling.choose(caller, id, keep, include)
    if name == "isolate":
        handling.isolate(caller, id, data["sources"], data["keys"])
    elif name == "close":
        handling.close(caller, id, data["notes"])
    elif name != "choose":
        getattr(handling, name)(caller, id)
    following, news = _AFTER[name]
    messages.success(visit.request, news)
    stays = name == "choose" and "page" in visit.request.GET
    return visit.redirect(following, id, query={"page": visit.request.GET["page"]} if stays else None)


@page(Permission.REVIEW)
def graph(visit: Visit, id: UUID) -> HttpResponse:
    incident, asked = records.get(visit.caller, id), valid(ViewForm(visit.request.GET)).cleaned_data
    entries = postmortem.entry_points(visit.caller, incident)
    context = {
        "tree": lineage.tree(visit.caller, incident, asked["focus"], asked["start"] or 0),
        "box": {"width": lineage.WIDTH, "height": lineage.HEIGHT},
        "sources": list(dict.fromkeys(one.facts.source for one in entries if one.facts.source)),
        "senders": {one.facts.key_id: one.sender for one in entries if one.facts.key_id},
    }
    return _render(visit, incident, "incident", context)


@page(Permission.REVIEW)
def timeline(visit: Visit, id: UUID) -> HttpResponse:
    incident, form = records.get(visit.caller, id), valid(ViewForm(visit.request.GET))
    items = incident.items.filter(
        **{name: value for name in ("kind", "role") if (value := form.cleaned_data[name])}
    )
    shown = visit.page_of(items.order_by("at", "id"))
    context = {
        "form": form,
        "page": shown,
        "rows": describing.describe(visit.caller, list(shown)),
        "bars": _bars(items),
    }
    return _render(visit, incident, "incident_timeline", context)


def _bars(items: QuerySet[Item]) -> dict[str, Any] | None:
    """How many items fall in each slice of the time, each slice with the page on which it begins."""
    if len(moments := sorted(items.values_list("at", flat=True))) < 2 or moments[0] == moments[-1]:
        return None
    span = moments[-1] - moments[0]
    counts = Counter(min(int(BARS * ((moment - moments[0]) / span)), BARS - 1) for moment in moments)
    bars, before, peak = [], 0, max(counts.values())
    for place, count in counts.items():
        height = max(100 * count // peak, 4)
        bars.append(
            {
                "x": place * 1000 // BARS,
                "y": 100 - height,
                "height": height,
                "count": count,
                "page": before // PAGE_SIZE + 1,
            }
        )
        before += count
    return {"bars": bars, "first": moments[0], "last": moments[-1]}


@page(Permission.REVIEW)
def rollback(visit: Visit, id: UUID) -> HttpResponse:
    incident, caller = records.get(visit.caller, id), visit.caller
    items = incident.items.filter(kind__in=tracing.REVOCABLE).exclude(role=Role.FROZEN, chosen=False)
    shown = visit.page_of(items.order_by("-by_default", "at", "id"))
    if incident.rolled_back_at:
        back = list(
            incident.repairs.exclude(kind=Repair.Kind.MEMORY_WEAKENED).values_list("target_id", flat=True)
        )
    else:
        back = [
            one.id
            for found in (repairs.displaced_memories(incident), repairs.displaced_skills(incident))
            for one in found
        ]
    context = {
        "page": shown,
        "rows": describing.describe(caller, list(shown)),
        "returning": len(back),
        "returning_memories": reading.show(
            caller, list(memories.known(caller).filter(id__in=back)[:PAGE_SIZE])
        ),
        "returning_skills": skills.visible(caller).filter(id__in=back)[:PAGE_SIZE],
    }
    return _render(visit, incident, "incident_rollback", context)


@page(Permission.REVIEW, ["GET", "POST"])
def lesson(visit: Visit, id: UUID) -> HttpResponse:
    incident, tried = records.get(visit.caller, id), None
    if visit.is_post:
        visit.caller.require(Permission.ADMINISTER)
    found = postmortem.write_up(visit.caller, incident)
    form = LessonForm(
        visit.request.POST if visit.is_post else None, initial={"value": "".join(found.values[:1])}
    )
    try:
        if form.is_valid() and "publish" in visit.request.POST:
            adopted = postmortem.learn(visit.caller, id, form.cleaned_data)
            messages.success(
                visit.request, f"The rule is in force, in policy version {adopted.policy_version}."
            )
            return visit.redirect("incident-lesson", id)
        tried = postmortem.try_rule(visit.caller, incident, form.cleaned_data) if form.is_valid() else None
    except (Invalid, Conflict) as refusal:
        form.add_error("value", refusal.detail)
    context = {
        "found": found,
        "form": form,
        "tried": tried,
        "cases": lessons.cases_of(incident.workspace_id, incident.id).count(),
    }
    return _render(visit, incident, "incident_lesson", context, 400 if form.errors else 200)


def _render(
    visit: Visit, incident: Incident, template: str, context: dict[str, Any], status: int = 200
) -> HttpResponse:
    shared = {
        "incident": incident,
        "counts": records.counts([incident])[incident.id],
        "freezes": list(records.freezes(incident)),
        "may_act": visit.caller.may(Permission.ADMINISTER) and not incident.closed_at,
    }
    return visit.render(template, shared | context, status)
