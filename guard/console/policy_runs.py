"""What is run against the policy: backtests, rescans, shadow rules and regression cases."""

from collections import Counter
from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.utils import timezone

from guard.console.forms import valid
from guard.console.policy_items import listed
from guard.console.visit import Visit, page
from guard.learning import regressions, runs, scanning, shadows
from guard.learning.models import Effect, Run
from guard.policy import versions
from guard.screening.policy import Policy
from guard.workspaces.access import Permission

_EFFECTS = {
    Run.Kind.BACKTEST.value: (Effect.STRICTER, Effect.LOOSER, Effect.SHADOW),
    Run.Kind.RESCAN.value: (Effect.HELD, Effect.APPROVED),
}


class RemovalForm(forms.Form):
    case = forms.UUIDField()


@page(Permission.VIEW, ["GET", "POST"])
def index(visit: Visit) -> HttpResponse:
    if visit.is_post:
        return visit.redirect("policy-run", runs.rescan(visit.caller).id)
    found = visit.page_of(runs.visible(visit.caller).defer("document"))
    return visit.render(
        "policy_runs", {"current": versions.current(visit.caller.workspace_id), "page": found}
    )


@page(Permission.VIEW)
def detail(visit: Visit, id: UUID) -> HttpResponse:
    run, changes = runs.get(visit.caller, id), []
    effects = _EFFECTS[run.kind]
    chosen = [effect for effect in effects if effect == visit.request.GET.get("effect")]
    found = visit.page_of(run.changes.filter(effect__in=chosen or effects).order_by("id"))
    if draft := None if run.document is None else Policy.from_document(run.document):
        changes = versions.changes(versions.get(run.workspace_id, run.policy_version).policy, draft)
    context = {
        "current": versions.current(visit.caller.workspace_id),
        "run": run,
        "draft": draft,
        "changes": changes,
        "tally": [(effect, run.tally.get(effect, 0)) for effect in effects],
        "cut_short": max(run.tally.values(), default=0) > scanning.CHANGES_KEPT,
        "kept": scanning.CHANGES_KEPT,
        "page": found,
        "items": listed(visit, list(found)),
    }
    return visit.render("policy_run", context)


@page(Permission.REVIEW)
def shadow(visit: Visit) -> HttpResponse:
    current, recent = (
        versions.current(visit.caller.workspace_id),
        shadows.recent(visit.caller, timezone.now()),
    )
    counts = Counter(sighting.rule for sighting in recent.found)
    found = visit.page_of(recent.found)
    context = {
        "current": current,
        "counts": [(rule, counts[rule.name]) for rule in current.policy.rules if rule.shadow],
        "complete": recent.complete,
        "days": shadows.DAYS,
        "page": found,
        "items": listed(visit, list(found)),
    }
    return visit.render("policy_shadow", context)


@page(Permission.VIEW, ["GET", "POST"])
def regression_cases(visit: Visit) -> HttpResponse:
    if visit.is_post:
        visit.caller.require(Permission.ADMINISTER)
        regressions.remove(visit.caller, valid(RemovalForm(visit.request.POST)).cleaned_data["case"])
        messages.success(visit.request, "The case is no longer replayed.")
        return visit.redirect("policy-regressions")
    current, found = (
        versions.current(visit.caller.workspace_id),
        visit.page_of(regressions.visible(visit.caller)),
    )
    context: dict[str, Any] = {"current": current, "page": found, "items": listed(visit, list(found))}
    # It can take a model and the sandbox, so only on request.
    if "replay" in visit.request.GET:
        visit.caller.require(Permission.ADMINISTER)
        context |= {"replayed": True, "held": regressions.passing(list(found), current.policy)}
    return visit.render("policy_regressions", context)
