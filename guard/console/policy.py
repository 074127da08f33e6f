"""The policy in force, its versions, and publishing the next one after a preview."""

import difflib
from dataclasses import replace
from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.utils import timezone

from guard.console.forms import PolicyForm
from guard.console.visit import PAGE_SIZE, Visit, page
from guard.errors import Conflict
from guard.intake.forecast import forecast
from guard.policy import versions
from guard.review import precision
from guard.screening.decision import Rule
from guard.screening.policy import Mode, Policy, PolicyError
from guard.workspaces.access import Permission


@page(Permission.VIEW, ["GET", "POST"])
def policy(visit: Visit) -> HttpResponse:
    current = versions.current(visit.caller.workspace_id)
    if not visit.is_post:
        return _show(
            visit,
            current,
            PolicyForm(initial={"document": current.policy.to_yaml(), "based_on": current.number}),
        )
    visit.caller.require(Permission.ADMINISTER)
    form = PolicyForm(visit.request.POST)
    if not form.is_valid():
        return _show(visit, current, form)
    try:
        draft = Policy.from_yaml(form.cleaned_data["document"])
        if "publish" not in visit.request.POST:
            return _show(visit, current, form, draft)
        published = versions.publish(visit.caller, draft, form.cleaned_data["based_on"])
    except (PolicyError, Conflict) as error:
        form.add_error("document", str(error))
        return _show(visit, current, form)
    messages.success(visit.request, f"Version {published.number} is in force.")
    return visit.redirect("policy")


def _show(
    visit: Visit, current: versions.Current, form: PolicyForm, draft: Policy | None = None
) -> HttpResponse:
    observing = current.policy.mode is Mode.OBSERVE
    history = list(versions.history(visit.caller.workspace_id)[: PAGE_SIZE + 1])
    policies = [*(Policy.from_document(version.document) for version in history), Policy.default()]
    context: dict[str, Any] = {
        "current": current,
        "form": form,
        "observing": observing,
        "other_mode": replace(current.policy, mode=Mode.ENFORCE if observing else Mode.OBSERVE).to_yaml(),
        "forecast": forecast(visit.caller, timezone.now()),
        "rules": list(Rule),
        "records": precision.by_rule(visit.caller),
        "history": [
            (version, _changes(policies[place + 1], policies[place], context_lines=0))
            for place, version in enumerate(history[:PAGE_SIZE])
        ],
        "draft": draft,
        "changes": _changes(current.policy, draft, context_lines=2) if draft else [],
    }
    return visit.render("policy", context, 400 if form.errors else 200)


def _changes(before: Policy, after: Policy, context_lines: int) -> list[tuple[str, str]]:
    lines = difflib.unified_diff(before.to_yaml().splitlines(), after.to_yaml().splitlines(), n=context_lines)
    kinds = {"+": "added", "-": "removed", " ": "same"}
    # The first two lines name the files.
    return [(kinds[line[0]], line[1:]) for line in list(lines)[2:] if line[0] in kinds]
