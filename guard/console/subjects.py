"""Look up a subject, to export or erase everything about them."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import FileResponse, HttpResponse

from guard.console.forms import valid
from guard.console.visit import Visit, page
from guard.erasure import export as exporting
from guard.erasure import subjects
from guard.intake import waiting
from guard.workspaces import members
from guard.workspaces.access import Permission

WAIT_SECONDS = 5
SHOWN = 20
_LABELS = {
    "memories": "memories, in every status and version",
    "cases": "review cases, with their notes",
    "derived_memories": "memories derived under other subjects",
    "skills": "skill versions, which go out of use for everyone",
    "key_scopes": "API keys that name the subject; one that names nobody else is revoked",
}


class SubjectForm(forms.Form):
    subject = forms.CharField(max_length=255, strip=False)


class ConfirmationForm(forms.Form):
    confirmation = forms.CharField(strip=False, widget=forms.TextInput({"autocomplete": "off"}))

    def __init__(self, expected: str, label: str, data: Any) -> None:
        super().__init__(data)
        self.expected, self.fields["confirmation"].label = expected, label

    def clean_confirmation(self) -> None:
        if self.cleaned_data["confirmation"] != self.expected:
            raise forms.ValidationError("That does not match, so nothing was erased.")


@page(Permission.ADMINISTER, ["GET", "POST"])
def index(visit: Visit) -> HttpResponse:
    caller, posted = visit.caller, visit.request.POST if visit.is_post else None
    given = visit.request.GET if posted is None else posted
    subject = (
        valid(SubjectForm(given)).cleaned_data["subject"] if visit.is_post or given.get("subject") else ""
    )
    form = ConfirmationForm(subject, "Type the subject's id to confirm", posted)
    if form.is_valid():
        return _erase(visit, subject)
    counts = subjects.preview(caller, subject) if subject else {}
    erasures = list(subjects.visible(caller)[:SHOWN])
    names = members.names(caller.workspace_id, (one.actor_id for one in erasures))
    context = {
        "subject": subject,
        "form": form,
        "counts": [(_LABELS.get(name, name.replace("_", " ")), n) for name, n in counts.items() if n],
        "erasures": [
            (one, names.get(one.actor_id, one.actor_kind), sum(one.counts.values())) for one in erasures
        ],
        "is_erasing": any(one.finished_at is None for one in erasures),
    }
    return visit.render("subjects", context, 400 if form.errors else 200)


@page(Permission.ADMINISTER, ["POST"])
def export(visit: Visit) -> Any:
    document = exporting.export(visit.caller, valid(SubjectForm(visit.request.POST)).cleaned_data["subject"])
    return FileResponse(document, as_attachment=True, filename=exporting.FILE_NAME)


def _erase(visit: Visit, subject: str) -> HttpResponse:
    """Neither the message nor the next address names the subject."""
    pending = subjects.pending([subjects.begin(visit.caller, subject)])
    waiting.wait_for(pending, WAIT_SECONDS)
    news = (
        "The erasure has begun, and goes on if you leave." if pending.exists() else "The subject is erased."
    )
    messages.success(visit.request, news)
    return visit.redirect("subjects")
