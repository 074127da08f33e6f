"""Thresholds and channels. A new secret is rendered once, and never kept in the session."""

from itertools import groupby
from typing import Any
from uuid import UUID

from django import forms
from django.conf import settings
from django.contrib import messages
from django.http import HttpResponse

from guard.alerts import channels, thresholds, webhooks
from guard.alerts.models import DeliveryStatus, Kind, Medium
from guard.alerts.thresholds import DIALS, MONITORS
from guard.console.visit import Visit, page
from guard.errors import Refusal
from guard.workspaces.access import Permission


def _kinds(kinds: list[Kind]) -> forms.MultipleChoiceField:
    choices = [(kind.value, kind.label) for kind in kinds]
    return forms.MultipleChoiceField(choices=choices, required=False, widget=forms.CheckboxSelectMultiple)


class ThresholdsForm(forms.Form):
    on = _kinds(MONITORS)

    def __init__(self, data: Any, limits: thresholds.Thresholds, *, editable: bool) -> None:
        running = [kind.value for kind in MONITORS if kind not in limits.off]
        super().__init__(data, initial=vars(limits) | {"on": running})
        for name, dial in DIALS.items():
            self.fields[name] = forms.IntegerField(
                label=dial.label, min_value=dial.lowest, max_value=dial.highest
            )
        for field in self.fields.values():
            field.disabled = not editable

    def sections(self) -> list[tuple[str, list[forms.BoundField]]]:
        grouped = groupby(DIALS, lambda name: DIALS[name].section)
        return [(section, [self[name] for name in names]) for section, names in grouped]

    def changes(self) -> dict[str, Any]:
        off = [kind for kind in MONITORS if kind not in self.cleaned_data["on"]]
        return {name: self.cleaned_data[name] for name in DIALS} | {"off": off}


class ChannelForm(forms.Form):
    name = forms.CharField(max_length=channels.MAX_NAME_LENGTH)
    medium = forms.ChoiceField(label="Send by", choices=Medium.choices)
    target = forms.CharField(
        label="URL or e-mail address",
        max_length=webhooks.MAX_URL_LENGTH,
        widget=forms.TextInput({"autocomplete": "off"}),
        help_text="A Slack incoming webhook works as it is. Only a URL's host is shown afterwards.",
    )


class KindsForm(forms.Form):
    kinds = _kinds(list(Kind))


@page(Permission.VIEW, ["GET", "POST"])
def limits(visit: Visit) -> HttpResponse:
    caller = visit.caller
    if visit.is_post:
        caller.require(Permission.ADMINISTER)
    form = ThresholdsForm(
        visit.request.POST if visit.is_post else None,
        thresholds.current(caller.workspace_id),
        editable=caller.may(Permission.ADMINISTER),
    )
    try:
        if form.is_valid():
            thresholds.change(caller, form.changes())
            messages.success(visit.request, "Saved. The next check uses these thresholds.")
            return visit.redirect("alert-settings")
    except Refusal as refusal:
        visit.note(refusal)
        form.add_error(None, refusal.detail)
    return visit.render("alert_settings", {"tab": "settings", "form": form}, 400 if form.errors else 200)


@page(Permission.ADMINISTER, ["GET", "POST"])
def channel_list(visit: Visit) -> HttpResponse:
    posted = visit.request.POST if visit.is_post else None
    form, choice = ChannelForm(posted), KindsForm(posted)
    context: dict[str, Any] = {"tab": "channels", "sends_email": settings.MEMGUARD_SENDS_EMAIL}
    try:
        if form.is_valid() and choice.is_valid():
            data = form.cleaned_data
            context["added"], context["secret"] = channels.add(
                visit.caller,
                Medium(data["medium"]),
                data["name"],
                data["target"],
                choice.cleaned_data["kinds"],
            )
            form, choice = ChannelForm(), KindsForm()
    except Refusal as refusal:
        visit.note(refusal)
        form.add_error(None, refusal.detail)
    listed = [(channel, channels.shown_target(channel)) for channel in channels.visible(visit.caller)]
    shown = visit.page_of(channels.log(visit.caller))
    context |= {"form": form, "choice": choice, "channels": listed, "page": shown, "deliveries": shown}
    return visit.render("alert_channels", context, 400 if form.errors or choice.errors else 200)


@page(Permission.ADMINISTER, ["POST"])
def send_test(visit: Visit, id: UUID) -> HttpResponse:
    delivery = channels.send_test(visit.caller, id)
    if delivery.status == DeliveryStatus.SENT:
        messages.success(visit.request, "The test was delivered.")
    else:
        messages.error(visit.request, f"The test failed. {delivery.problem}")
    return visit.redirect("alert-channels")


@page(Permission.ADMINISTER, ["POST"])
def remove(visit: Visit, id: UUID) -> HttpResponse:
    channels.remove(visit.caller, id)
    messages.success(visit.request, "The channel is removed.")
    return visit.redirect("alert-channels")
