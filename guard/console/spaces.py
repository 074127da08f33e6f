"""Spaces: what is in each, and who has access."""

from uuid import UUID

from django import forms
from django.contrib import messages
from django.db.models import Count
from django.http import HttpResponse

from guard.console.forms import valid
from guard.console.visit import Visit, page
from guard.errors import Conflict, Invalid
from guard.intake import adjusting
from guard.memories import records
from guard.memories.models import Status
from guard.recall import reading
from guard.workspaces import spaces
from guard.workspaces.access import Permission
from guard.workspaces.spaces import Access


class SpaceForm(forms.Form):
    name = forms.CharField(max_length=spaces.MAX_NAME_LENGTH, help_text="Letters, digits, - and _.")


class GrantForm(forms.Form):
    holder = forms.UUIDField()
    access = forms.ChoiceField(choices=[(access, access) for access in Access])


@page(Permission.REVIEW, ["GET", "POST"])
def index(visit: Visit) -> HttpResponse:
    form = SpaceForm(visit.request.POST if visit.is_post else None)
    if visit.is_post:
        visit.caller.require(Permission.ADMINISTER)
    try:
        if form.is_valid():
            return visit.redirect("space", spaces.create(visit.caller, form.cleaned_data["name"]).name)
    except (Invalid, Conflict) as refusal:
        form.add_error("name", refusal.detail)
    listed = list(spaces.with_access(visit.caller))
    shared = records.visible(visit.caller).filter(status=Status.ACTIVE, space__in=[one for one, _ in listed])
    counts = dict(shared.values_list("space").annotate(Count("id")))
    found = [(space, access, counts.get(space.id, 0)) for space, access in listed]
    return visit.render("spaces", {"form": form, "spaces": found}, 400 if form.errors else 200)


@page(Permission.REVIEW, ["GET", "POST"])
def detail(visit: Visit, name: str) -> HttpResponse:
    if visit.is_post:
        visit.caller.require(Permission.ADMINISTER)
        data = valid(GrantForm(visit.request.POST)).cleaned_data
        spaces.grant(visit.caller, spaces.get(visit.caller, name), data["holder"], Access(data["access"]))
        return visit.redirect("space", name)
    space = spaces.get(visit.caller, name)
    shown = visit.page_of(
        records.visible(visit.caller).filter(space=space, status=Status.ACTIVE).order_by("-sequence")
    )
    context = {
        "space": space,
        "page": shown,
        "readings": reading.inspect(list(shown)),
        "holders": spaces.holders(visit.caller, space) if visit.caller.may(Permission.ADMINISTER) else [],
        "levels": list(Access),
    }
    return visit.render("space", context)


@page(Permission.REVIEW, ["POST"])
def verify(visit: Visit, id: UUID) -> HttpResponse:
    if adjusting.verify(visit.caller, id).vouches:
        messages.success(visit.request, "Verified. Those who share the space may now rely on it.")
    else:
        messages.success(visit.request, "Signed. A second person must verify it too.")
    return visit.redirect("memory", id)
