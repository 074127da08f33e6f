"""Edit the policy's settings and custom rules in forms. Each change goes to the preview."""

from dataclasses import replace

from django.http import HttpResponse

from guard.console.forms import valid
from guard.console.policy import preview
from guard.console.policy_forms import Based, RuleForm, SettingsForm
from guard.console.visit import Visit, page
from guard.errors import Invalid, NotFound
from guard.policy import versions
from guard.screening.custom.rules import Kind
from guard.screening.policy import PolicyError
from guard.workspaces.access import Permission


@page(Permission.ADMINISTER, ["GET", "POST"])
def settings(visit: Visit) -> HttpResponse:
    current = versions.current(visit.caller.workspace_id)
    form = SettingsForm(visit.request.POST if visit.is_post else None, current.policy, current.number)
    return _previewed(visit, form) or visit.render(
        "policy_settings", {"current": current, "form": form}, 400 if form.errors else 200
    )


@page(Permission.VIEW, ["GET", "POST"])
def rules(visit: Visit) -> HttpResponse:
    current, query = versions.current(visit.caller.workspace_id), visit.request.GET
    if visit.is_post:
        visit.caller.require(Permission.ADMINISTER)
        if {"remove", "switch"} & visit.request.POST.keys():
            return _changed_in_place(visit)
    edited = next((rule for rule in current.policy.rules if rule.name == query.get("edit")), None)
    kind = edited.kind if edited else next((kind for kind in Kind if kind == query.get("kind")), Kind.TERM)
    form = RuleForm(visit.request.POST if visit.is_post else None, kind, current.number, edited)
    context = {"current": current, "form": form, "kinds": list(Kind), "edited": edited}
    return _previewed(visit, form) or visit.render("policy_rules", context, 400 if form.errors else 200)


def _previewed(visit: Visit, form: SettingsForm | RuleForm) -> HttpResponse | None:
    if not form.is_valid():
        return None
    base = versions.get(visit.caller.workspace_id, form.cleaned_data["based_on"])
    try:
        return preview(visit, form.applied_to(base.policy), base.number)
    except (PolicyError, Invalid) as error:
        form.add_error(None, str(error))
        return None


def _changed_in_place(visit: Visit) -> HttpResponse:
    sent = visit.request.POST
    base = versions.get(visit.caller.workspace_id, valid(Based(sent)).cleaned_data["based_on"])
    policy = base.policy
    switched = (
        replace(rule, shadow=not rule.shadow) if rule.name == sent.get("switch") else rule
        for rule in policy.rules
    )
    kept = tuple(rule for rule in switched if rule.name != sent.get("remove"))
    if kept == policy.rules:
        raise NotFound("rule")
    return preview(visit, replace(policy, rules=kept), base.number)
