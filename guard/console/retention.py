"""How long turns and receipts are kept."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.utils import timezone

from guard.console.visit import Visit, page
from guard.policy import tuning
from guard.policy.decay import MAX_DAYS
from guard.upkeep import retention as keeping
from guard.upkeep.models import Retention
from guard.workspaces.access import Permission


def _days(label: str) -> forms.IntegerField:
    widget = forms.NumberInput({"placeholder": "for good"})
    return forms.IntegerField(label=label, required=False, min_value=1, max_value=MAX_DAYS, widget=widget)


class RetentionForm(forms.Form):
    turn_days = _days("Days to keep turns")
    receipt_days = _days("Days to keep receipts")


@page(Permission.ADMINISTER, ["GET", "POST"])
def retention(visit: Visit) -> HttpResponse:
    workspace_id, posted = visit.caller.workspace_id, visit.request.POST
    shown = keeping.current(workspace_id)
    form = RetentionForm(posted if visit.is_post else None, initial=vars(shown))
    if form.is_valid():
        if "save" in posted:
            keeping.configure(visit.caller, **form.cleaned_data)
            messages.success(visit.request, "Saved. The next sweep acts on it.")
            return visit.redirect("retention")
        if "preview" in posted:
            shown = Retention(workspace_id=workspace_id, **form.cleaned_data)
        else:
            form.add_error(None, "Choose Preview or Save.")
    context = {
        "form": form,
        "shown": shown,
        "is_preview": form.is_valid(),
        "due": keeping.due(shown, timezone.now()),
        "text_days": tuning.current(workspace_id).decay.turn_days,
    }
    return visit.render("retention", context, 400 if form.errors else 200)
