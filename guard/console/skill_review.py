"""One version of a skill, laid out like a pull request."""

from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import HttpResponse

from guard.console import diffs
from guard.console.forms import valid
from guard.console.skills import rows
from guard.console.visit import Visit, page
from guard.conversations import excerpts
from guard.errors import Conflict, Forbidden, Invalid
from guard.policy import versions
from guard.skills import records, serving, signing
from guard.skills.models import RESTORABLE, Act, Gate, SkillStatus, Version
from guard.skills.signing import MAX_COMMENT_LENGTH, Comment
from guard.workspaces.access import Permission

ACTIONS = ("comment", "approve", "request_changes", "reject", "roll_back", "retire")


class ReviewForm(forms.Form):
    action = forms.ChoiceField(choices=[(action, action) for action in ACTIONS])
    content_hash = forms.CharField(required=False)
    comment = forms.CharField(required=False, max_length=MAX_COMMENT_LENGTH)
    file = forms.CharField(required=False, strip=False)
    line = forms.IntegerField(required=False, min_value=0)


@page(Permission.REVIEW, ["GET", "POST"])
def version(visit: Visit, id: UUID) -> HttpResponse:
    found = records.get(visit.caller, id)
    if not visit.is_post:
        return _show(visit, found, visit.request.GET.dict())
    try:
        _act(visit, found, valid(ReviewForm(visit.request.POST)).cleaned_data)
    except (Invalid, Conflict, Forbidden) as refusal:
        visit.note(refusal)
        messages.error(visit.request, refusal.detail)
        return _show(visit, records.get(visit.caller, id), visit.request.POST.dict(), refusal.status)
    return visit.redirect("skill-version", id)


def _act(visit: Visit, found: Version, data: dict[str, Any]) -> None:
    caller, said = visit.caller, Comment(data["comment"])
    match data["action"]:
        case "comment":
            signing.comment(caller, found.id, Comment(said.text, data["file"], data["line"] or 0))
            return
        case "approve":
            found = signing.approve(caller, found.id, data["content_hash"], said)
        case "request_changes":
            found = signing.turn_down(caller, found.id, Act.CHANGES_REQUESTED, said)
        case "reject":
            found = signing.turn_down(caller, found.id, Act.REJECTED, said)
        case "roll_back":
            found = signing.roll_back(caller, found.id)
        case _:
            found = signing.retire(caller, found.id)
    news = {
        SkillStatus.ACTIVE: f"{found.title} is live.",
        SkillStatus.QUARANTINED: "Signed. It goes live when someone else signs too.",
        SkillStatus.CHANGES_REQUESTED: "Changes requested. The author can read your comments.",
    }
    messages.success(visit.request, news.get(SkillStatus(found.status), f"{found.title} is {found.status}."))


def _show(visit: Visit, found: Version, typed: dict[str, Any], status: int = 200) -> HttpResponse:
    row = rows(visit, [found])[0]
    results = {result.gate: result for result in found.gates.all()}
    remarks = [remark for result in results.values() for remark in result.remarks]
    entries = list(found.entries.all())
    readable = serving.may_read(visit.caller, found)
    base = found.replaces if found.status == SkillStatus.ACTIVE else records.live(found)
    base = base if base and found.name and serving.may_read(visit.caller, base) else None
    parents = list(found.parents.all())
    context = {
        "row": row,
        "version": found,
        "readable": readable,
        "gates": [(gate, results.get(gate)) for gate in Gate],
        "base": base,
        "files": diffs.compare(
            serving.cleared(base) if base else None, serving.cleared(found), remarks, entries
        )
        if readable
        else [],
        "entries": entries,
        "parents": [parent for parent in parents if not parent.turn_id],
        "excerpts": excerpts.of_spans(
            [(one.turn_id, one.start, one.end) for one in parents if one.turn_id], visit.caller
        ),
        "signatures": signing.signatures(found),
        "policy": versions.current(found.workspace_id).policy,
        "why_not": signing.why_not(visit.caller, found),
        "restorable": found.status in RESTORABLE,
        "typed": typed,
    }
    return visit.render("skill_version", context, status)
