"""The policy in force, its versions, and publishing the next one after a preview."""

from dataclasses import replace
from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.utils import timezone

from guard.console.counting import PAGE_SIZE
from guard.console.forms import PolicyForm, valid
from guard.console.policy_forms import DraftForm
from guard.console.policy_items import listed
from guard.console.visit import Visit, page
from guard.errors import Conflict, Invalid
from guard.intake.forecast import forecast
from guard.learning import regressions, runs
from guard.learning.models import Run
from guard.policy import versions
from guard.review import precision
from guard.screening.decision import Rule
from guard.screening.policy import Mode, Policy, PolicyError
from guard.workspaces.access import Permission


@page(Permission.VIEW, ["GET", "POST"])
def policy(visit: Visit) -> HttpResponse:
    current, sent = versions.current(visit.caller.workspace_id), visit.request.POST
    if not visit.is_post:
        initial = {"document": current.policy.to_yaml(), "based_on": current.number}
        return _show(visit, current, PolicyForm(initial=initial))
    visit.caller.require(Permission.ADMINISTER)
    if "reverts" in sent and "document" not in sent:
        earlier = versions.get(visit.caller.workspace_id, valid(DraftForm(sent)).cleaned_data["reverts"] or 0)
        return preview(visit, earlier.policy, current.number, earlier.number)
    form = PolicyForm(sent)
    if form.is_valid():
        try:
            return _act(visit, Policy.from_yaml(form.cleaned_data["document"]))
        except (PolicyError, Invalid, Conflict) as error:
            form.add_error("document", str(error))
    return _show(visit, current, form)


def preview(
    visit: Visit, draft: Policy, based_on: int, reverts: int | None = None, status: int = 200
) -> HttpResponse:
    """Show what a draft would change, with the buttons that backtest and publish it."""
    workspace_id = visit.caller.workspace_id
    current, draft = versions.current(workspace_id), versions.storable(workspace_id, draft)
    cases, lost = (
        regressions.visible(visit.caller),
        regressions.let_through(workspace_id, current.policy, draft),
    )
    context = {
        "current": current,
        "draft": draft,
        "based_on": based_on,
        "reverts": reverts,
        "changes": versions.changes(current.policy, draft),
        "cases": cases.count(),
        "lost": len(lost),
        "items": listed(visit, list(cases.filter(id__in=lost)[:PAGE_SIZE])),
        "limit": runs.DEFAULT_LIMIT,
    }
    return visit.render("policy_draft", context, status)


def _act(visit: Visit, draft: Policy) -> HttpResponse:
    sent = visit.request.POST
    data = valid(DraftForm(sent)).cleaned_data
    if "backtest" in sent:
        run = runs.backtest(visit.caller, draft, data["limit"] or runs.DEFAULT_LIMIT, data["based_on"])
        return visit.redirect("policy-run", run.id)
    if "publish" not in sent:
        return preview(visit, draft, data["based_on"])
    try:
        if data["reverts"] is None:
            published = versions.publish(visit.caller, draft, data["based_on"], override=data["override"])
        else:
            published = versions.revert(
                visit.caller, data["reverts"], data["based_on"], override=data["override"]
            )
    except Conflict as refusal:
        if refusal.code != "regression":
            raise
        visit.note(refusal)
        return preview(visit, draft, data["based_on"], data["reverts"], refusal.status)
    messages.success(visit.request, f"Version {published.number} is in force.")
    begun = runs.visible(visit.caller).filter(kind=Run.Kind.RESCAN, baseline=data["based_on"]).first()
    return visit.redirect("policy-run", begun.id) if begun else visit.redirect("policy")


def _show(visit: Visit, current: versions.Current, form: PolicyForm) -> HttpResponse:
    observing = current.policy.mode is Mode.OBSERVE
    found = visit.page_of(versions.history(visit.caller.workspace_id))
    history = list(found)
    oldest = versions.get(visit.caller.workspace_id, history[-1].number - 1 if history else 0).policy
    policies = [*(Policy.from_document(version.document) for version in history), oldest]
    context: dict[str, Any] = {
        "current": current,
        "form": form,
        "observing": observing,
        "other_mode": replace(current.policy, mode=Mode.ENFORCE if observing else Mode.OBSERVE).to_yaml(),
        "forecast": forecast(visit.caller, timezone.now()),
        "rules": list(Rule),
        "records": precision.by_rule(visit.caller),
        "page": found,
        "history": [
            (version, versions.changes(policies[place + 1], policies[place], context_lines=0))
            for place, version in enumerate(history)
        ],
    }
    return visit.render("policy", context, 400 if form.errors else 200)
