"""The decay page: half-lives and the floor with a preview, pins and expiry dates, and what sweeps did."""

from datetime import UTC, datetime, time
from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.db.models import Q, Sum
from django.http import HttpResponse
from django.utils import timezone

from classifier import MemoryType
from guard.console import curves, figures
from guard.console.forms import valid
from guard.console.visit import Visit, page
from guard.errors import Conflict, Invalid
from guard.intake import adjusting
from guard.memories import records
from guard.memories.models import Status
from guard.memories.weight import weigh
from guard.policy import tuning
from guard.policy.decay import HALF_LIFE_NAMES, TIERS, Decay
from guard.recall import reading
from guard.upkeep import fading, sweeping
from guard.workspaces.access import Permission

SHOWN = 20


class DecayForm(forms.Form):
    based_on = forms.IntegerField(widget=forms.HiddenInput)
    floor = forms.FloatField(label="Archive below weight")
    compact_after_days = forms.FloatField(label="Compact after, days")
    working_hours = forms.FloatField(label="Tier 1 lasts, hours")
    turn_days = forms.FloatField(label="Keep turns, days")

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        empty = dict.fromkeys(TIERS.values(), "never") | {kind: f"as tier {kind.tier}" for kind in MemoryType}
        for name in HALF_LIFE_NAMES:
            self.fields[name] = forms.FloatField(
                required=False, widget=forms.NumberInput({"placeholder": empty[name]})
            )

    @classmethod
    def of(cls, current: tuning.Tuning) -> "DecayForm":
        document = current.decay.to_document()
        numbers = document.pop("half_lives") | document
        shown = {name: f"{number:g}" for name, number in numbers.items() if number is not None}
        return cls(initial=shown | {"based_on": current.revision})

    def decay(self) -> Decay:
        data = {name: value for name, value in self.cleaned_data.items() if name != "based_on"}
        half_lives = {name: data.pop(name) for name in HALF_LIFE_NAMES}
        return Decay.from_document(data | {"half_lives": half_lives})

    def sections(self) -> list[tuple[str, list[forms.BoundField]]]:
        return [
            ("Half-life of each tier, in days", [self[name] for name in TIERS.values()]),
            ("Half-life of each type, in days", [self[kind] for kind in MemoryType]),
            ("Limits", [self[name] for name in self.base_fields if name != "based_on"]),
        ]


class KeepingForm(forms.Form):
    pinned = forms.BooleanField(required=False)
    expires_on = forms.DateField(required=False)
    importance = forms.FloatField(required=False, min_value=0, max_value=1)
    back = forms.ChoiceField(choices=[("decay", "decay")], required=False)

    def changes(self, expires_at: datetime | None) -> dict[str, Any]:
        """A date that was left as it is keeps its time of day."""
        data = self.cleaned_data
        if data["expires_on"] != (expires_at and expires_at.date()):
            expires_at = data["expires_on"] and datetime.combine(data["expires_on"], time.max, UTC)
        importance = {} if data["importance"] is None else {"importance": data["importance"]}
        return {"pinned": data["pinned"], "expires_at": expires_at} | importance


@page(Permission.VIEW, ["GET", "POST"])
def decay(visit: Visit) -> HttpResponse:
    current = tuning.current(visit.caller.workspace_id)
    if not visit.is_post:
        return _show(visit, DecayForm.of(current), current.decay, current.decay)
    visit.caller.require(Permission.ADMINISTER)
    form = DecayForm(visit.request.POST)
    try:
        draft = form.decay() if form.is_valid() else None
        if draft and "save" in visit.request.POST:
            tuning.set_decay(visit.caller, draft, form.cleaned_data["based_on"])
            messages.success(visit.request, "Saved. The next sweep acts on it.")
            return visit.redirect("decay")
    except (Invalid, Conflict) as refusal:
        form.add_error(None, refusal.detail)
        draft = None
    return _show(visit, form, draft or current.decay, current.decay)


@page(Permission.ADMINISTER, ["POST"])
def sweep(visit: Visit) -> HttpResponse:
    done = sweeping.sweep(visit.caller.actor, timezone.now())
    messages.success(
        visit.request,
        f"Swept: {done.decayed + done.expired:,} archived, {done.compacted:,} compacted, "
        f"{done.conversations_closed:,} conversations closed.",
    )
    return visit.redirect("decay")


@page(Permission.WRITE, ["POST"])
def keep(visit: Visit, id: UUID) -> HttpResponse:
    form = valid(KeepingForm(visit.request.POST))
    adjusting.adjust(visit.caller, id, form.changes(records.get_known(visit.caller, id).expires_at))
    messages.success(visit.request, "Saved.")
    return visit.redirect("decay") if form.cleaned_data["back"] else visit.redirect("memory", id)


def _count_due(visit: Visit, decay: Decay, now: datetime) -> dict[str, Any]:
    due = [id_ for id_, _ in fading.due(records.known(visit.caller), decay, now)]
    return {"due_count": len(due), "first_due": due[:SHOWN]}


def _show(visit: Visit, form: DecayForm, shown: Decay, saved: Decay) -> HttpResponse:
    memories, now = records.visible(visit.caller), timezone.now()
    counted = figures.of(visit, ("decay", shown), lambda: _count_due(visit, shown, now))
    sweeps = sweeping.history(visit.caller.workspace_id)
    context: dict[str, Any] = {
        "form": form,
        "decay": shown,
        "unsaved": shown != saved,
        "drawing": curves.draw(shown),
        **counted,
        "sweeps": sweeps[:SHOWN],
        "tokens_saved": sweeps.aggregate(total=Sum("tokens_saved", default=0))["total"],
    }
    if visit.caller.may(Permission.REVIEW):
        active = memories.filter(status=Status.ACTIVE)
        marked = active.filter(Q(pinned=True) | Q(expires_at__isnull=False))
        lists = {
            "due": active.filter(id__in=counted["first_due"]).order_by("refreshed_at"),
            "marked": marked.order_by("expires_at", "-sequence"),
            "archived": memories.filter(status=Status.ARCHIVED).order_by("-retired_at"),
        }
        for name, rows in lists.items():
            found = reading.inspect(list(rows[:SHOWN]))
            context[name] = [(item, weigh(item.memory, shown, now).value) for item in found]
    return visit.render("decay", context, 400 if form.errors else 200)
