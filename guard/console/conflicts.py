"""Conflicts: the two lists, and settling one with its sides next to each other."""

from collections.abc import Sequence
from dataclasses import dataclass
from uuid import UUID

from django import forms
from django.contrib import messages
from django.db.models import Count, Max, QuerySet
from django.http import HttpResponse
from django.utils import timezone

from guard.console.counting import PAGE_SIZE
from guard.console.differences import side_by_side
from guard.console.evidence import Run
from guard.console.forms import SubjectFilter, valid
from guard.console.visit import Visit, page
from guard.errors import Conflict, Invalid
from guard.intake import resolving
from guard.memories import conflicts, vault
from guard.memories.models import ConflictCase, Memory, Resolution, Settlement
from guard.memories.weight import weigh
from guard.policy import tuning
from guard.recall import reading
from guard.screening.strings import as_text
from guard.screening.write import Write
from guard.workspaces.access import Permission


class ConflictFilter(SubjectFilter):
    tab = forms.ChoiceField(choices=[("settled", "settled")], required=False, widget=forms.HiddenInput)


class SettleForm(forms.Form):
    resolution = forms.ChoiceField(choices=[(choice, choice) for choice in resolving.CHOICES])
    content = forms.CharField(required=False, max_length=resolving.MAX_MERGED_LENGTH)


@dataclass(frozen=True)
class Side:
    name: str
    memory: Memory
    write: Write
    runs: list[Run]
    weight: float


@dataclass(frozen=True)
class Row:
    case: ConflictCase
    sides: list[Side]


@page(Permission.REVIEW)
def index(visit: Visit) -> HttpResponse:
    form = valid(ConflictFilter(visit.request.GET))
    tab, subject = form.cleaned_data["tab"], form.cleaned_data["subject"]
    rows = _cases(visit).filter(conflicts.SETTLED if tab else conflicts.WAITING)
    rows = rows.filter(subject=subject) if subject else rows
    # Everything that contests one memory is one group, shown by its latest case.
    groups = rows.values("old").annotate(count=Count("id"), latest=Max("created_at"))
    shown = visit.page_of(groups.order_by("-latest" if tab else "latest"))
    latest = (
        rows.filter(old__in=[group["old"] for group in shown]).order_by("old", "-created_at").distinct("old")
    )
    found = {row.case.old_id: row for row in _rows(visit, list(latest))}
    context = {
        "form": form,
        "tab": tab,
        "page": shown,
        "groups": [(found[group["old"]], group["count"] - 1) for group in shown if group["old"] in found],
        "last": _last_settlement(visit),
    }
    return visit.render("conflicts", context)


@page(Permission.REVIEW, ["GET", "POST"])
def detail(visit: Visit, id: UUID) -> HttpResponse:
    case = conflicts.get(visit.caller, id)
    if not visit.is_post:
        return _show(visit, case)
    data = valid(SettleForm(visit.request.POST)).cleaned_data
    resolution, was_open = Resolution(data["resolution"]), case.resolution == Resolution.OPEN
    try:
        resolving.settle(visit.caller, resolving.prepare(visit.caller, id, resolution, data["content"]))
    except (Invalid, Conflict) as refusal:
        visit.note(refusal)
        messages.error(visit.request, refusal.detail)
        return _show(visit, conflicts.get(visit.caller, id), data["content"], refusal.status)
    messages.success(visit.request, f"{resolution.label.capitalize()}.")
    if not was_open:
        return visit.redirect("conflict", id)
    following = _cases(visit).filter(conflicts.WAITING).order_by("created_at").first()
    return visit.redirect("conflict", following.id) if following else visit.redirect("conflicts")


@page(Permission.REVIEW, ["POST"])
def undo(visit: Visit, id: UUID) -> HttpResponse:
    resolving.undo(visit.caller, id)
    messages.success(visit.request, "Undone.")
    return visit.redirect("conflict", id)


def _show(visit: Visit, case: ConflictCase, typed: str = "", status: int = 200) -> HttpResponse:
    (row,) = _rows(visit, [case])
    old, new = (as_text(side.write.content) for side in row.sides)
    others = _cases(visit).filter(old=case.old).exclude(id=case.id).order_by("-created_at")
    context = {
        "case": case,
        "sides": row.sides,
        "merged": reading.show(visit.caller, [case.merged]) if case.merged else [],
        "intact": conflicts.is_intact(case),
        "typed": typed,
        "proposed": typed or f"{old}\n{new}",
        "history": list(case.settlements.all())[::-1],
        "repeats": case.new.repeats.count(),
        "others": _rows(visit, list(others[:PAGE_SIZE])),
        "last": _last_settlement(visit),
    }
    return visit.render("conflict", context, status)


def _cases(visit: Visit) -> QuerySet[ConflictCase]:
    return conflicts.visible(visit.caller).select_related("old__credential", "new__credential")


def _rows(visit: Visit, cases: Sequence[ConflictCase]) -> list[Row]:
    decay, now = tuning.current(visit.caller.workspace_id).decay, timezone.now()
    writes = vault.disclose([side for case in cases for side in (case.old, case.new)])
    rows = []
    for case in cases:
        marked = side_by_side(*(as_text(writes[side.id].content) for side in (case.old, case.new)))
        sides = zip(("old", "new"), (case.old, case.new), marked, strict=True)
        rows.append(
            Row(
                case,
                [
                    Side(name, one, writes[one.id], runs, weigh(one, decay, now).value)
                    for name, one, runs in sides
                ],
            )
        )
    return rows


def _last_settlement(visit: Visit) -> Settlement | None:
    own = Settlement.objects.filter(case__workspace=visit.workspace, decider_id=visit.caller.actor.id)
    return own.filter(undone_at=None).last()
