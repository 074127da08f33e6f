"""The registry: its lists, a skill's versions with their success rates, submitting and exporting."""

from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any

from django import forms
from django.db.models import Q, prefetch_related_objects
from django.http import HttpResponse
from django.utils import timezone

from guard.console.forms import search_box, valid
from guard.console.visit import Visit, page
from guard.errors import Invalid, NotFound, Refusal
from guard.intake import waiting
from guard.policy import versions
from guard.screening.skill import archives
from guard.screening.skill.bundle import MAIN, MAX_BYTES, Bundle, require_small
from guard.screening.vocabulary import SourceClass
from guard.skills import history, outcomes, records, serving, submitting
from guard.skills.models import SkillStatus, Version
from guard.workspaces.access import Permission

WAIT_SECONDS = 5
CHART_DAYS = 30
CHART_VERSIONS = 8
TABS = {
    "review": Q(status__in=[SkillStatus.QUARANTINED, SkillStatus.PENDING]),
    "live": Q(status=SkillStatus.ACTIVE),
    "all": Q(),
}


class SkillFilter(forms.Form):
    tab = forms.ChoiceField(choices=[(tab, tab) for tab in TABS], required=False, widget=forms.HiddenInput)
    name = search_box("Name")


class SkillForm(forms.Form):
    text = forms.CharField(required=False, strip=False, max_length=MAX_BYTES)
    source_class = forms.ChoiceField(choices=[(one.value, one.value) for one in SourceClass])
    # Django keeps only the last part of an upload's name, so the page sends a folder's paths beside them.
    paths = forms.JSONField(required=False)


@dataclass(frozen=True)
class Row:
    version: Version
    description: str
    tally: outcomes.Tally
    probation: bool
    # Why it is not live, gravest first.
    objections: list[str]


def rows(visit: Visit, found: list[Version]) -> list[Row]:
    prefetch_related_objects(found, "gates")
    policy, tallies = versions.current(visit.caller.workspace_id).policy, outcomes.tallies(found)
    return [
        Row(
            version,
            serving.cleared_text(version.description) if serving.may_read(visit.caller, version) else "",
            tallies[version.id],
            outcomes.on_probation(version, tallies[version.id], policy),
            _objections(version),
        )
        for version in found
    ]


def _objections(version: Version) -> list[str]:
    if version.status not in (SkillStatus.QUARANTINED, SkillStatus.REJECTED):
        return []
    remarks = [remark for result in version.gates.all() for remark in result.objections]
    remarks.sort(
        key=lambda remark: (remark.severity != "reject", not remark.code.startswith(("danger", "prose")))
    )
    return list(dict.fromkeys(remark.explanation for remark in remarks))


@page(Permission.REVIEW)
def index(visit: Visit) -> HttpResponse:
    asked = valid(SkillFilter(visit.request.GET)).cleaned_data
    everything = records.visible(visit.caller)
    tab = asked["tab"] or ("review" if everything.filter(TABS["review"]).exists() else "live")
    matching = everything.filter(TABS[tab], name__icontains=asked["name"])
    shown = visit.page_of(matching.order_by({"review": "sequence", "live": "name"}.get(tab, "-sequence")))
    context = {
        "form": SkillFilter({"tab": tab, "name": asked["name"]}),
        "tab": tab,
        "page": shown,
        "rows": rows(visit, list(shown)),
    }
    return visit.render("skills", context)


@page(Permission.REVIEW)
def detail(visit: Visit, name: str) -> HttpResponse:
    named = records.named(visit.caller, name)
    if not (shown := visit.page_of(named)):
        raise NotFound("skill")
    context = {
        "name": shown[0].name,
        "page": shown,
        "rows": rows(visit, list(shown)),
        "chart": _chart(list(named.exclude(outcomes=None)[:CHART_VERSIONS])),
        "needed": versions.current(visit.caller.workspace_id).policy.skill_probation_conversations,
    }
    return visit.render("skill", context)


def _chart(used: list[Version]) -> dict[str, Any]:
    """A line for each version: its success rate on each day that it was used."""
    first = timezone.now().replace(hour=0, minute=0, second=0, microsecond=0) - timedelta(days=CHART_DAYS - 1)
    days: list[date] = [first.date() + timedelta(days=step) for step in range(CHART_DAYS)]
    tallies = outcomes.by_day(used, first)
    lines = [
        {
            "version": version,
            "points": [
                {
                    "x": 1000 * (step + 0.5) // CHART_DAYS,
                    "y": 100 - 100 * one.successes // one.uses,
                    "day": day,
                    "tally": one,
                }
                for step, day in enumerate(days)
                if (one := tallies.get((version.id, day)))
            ],
        }
        for version in used
    ]
    return {
        "lines": [line for line in lines if line["points"]],
        "axis": [days[0], days[CHART_DAYS // 2], days[-1]],
    }


@page(Permission.WRITE, ["GET", "POST"])
def submit(visit: Visit) -> HttpResponse:
    form = SkillForm(visit.request.POST if visit.is_post else None)
    if form.is_valid():
        try:
            source_class = SourceClass(form.cleaned_data["source_class"])
            id_ = submitting.submit(visit.caller, submitting.Submission(_bundle(visit, form), source_class))
        except Refusal as refusal:
            visit.note(refusal)
            form.add_error(None, refusal.detail)
        else:
            waiting.wait_for(records.pending([id_]), WAIT_SECONDS)
            return visit.redirect("skill-version", id_)
    return visit.render("skill_submit", {"form": form}, 400 if form.errors else 200)


def _bundle(visit: Visit, form: SkillForm) -> Bundle:
    upload, folder = visit.request.FILES.get("upload"), visit.request.FILES.getlist("folder")
    text, paths = form.cleaned_data["text"], form.cleaned_data["paths"]
    if [bool(upload), bool(folder), bool(text.strip())].count(True) != 1:
        raise Invalid("one_source", "Give one of the three: a file, a folder or the text.")
    if upload:
        return archives.from_upload(upload.name or "", upload.read(archives.MAX_ZIP_BYTES + 1))
    if not folder:
        return Bundle.of({MAIN: text})
    if not isinstance(paths, list) or [type(path) for path in paths] != [str] * len(folder):
        raise Invalid("folder", "Sending a folder needs JavaScript. Send it as a zip.")
    require_small(sum(file.size or 0 for file in folder))
    return archives.from_files({path: file.read() for path, file in zip(paths, folder, strict=True)})


@page(Permission.REVIEW)
def export(visit: Visit) -> HttpResponse:
    return HttpResponse(history.export(visit.caller), headers=history.HEADERS)
