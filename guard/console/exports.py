"""Download memories, a subject's rules file, or the entity graph."""

import io
from pathlib import PurePath
from typing import Any

from django import forms
from django.http import FileResponse

from guard.audit import anchors
from guard.console import counting
from guard.console.visit import Visit, page
from guard.errors import Invalid
from guard.exchange import exporting, graph_files, rules_files, selection
from guard.exchange.formats import managed_section
from guard.exchange.rules_files import Target
from guard.memories import records
from guard.workspaces import clearance
from guard.workspaces.access import Permission

_TARGETS = [
    (Target.CLAUDE, "CLAUDE.md"),
    (Target.AGENTS, "AGENTS.md"),
    (Target.CURSOR, "Cursor rules (.mdc)"),
]


class SubjectsForm(forms.Form):
    subjects = forms.CharField(
        required=False,
        strip=False,
        widget=forms.Textarea({"rows": 2, "spellcheck": "false"}),
        help_text="Exact ids, one a line. Leave it empty for the whole workspace.",
    )

    def clean_subjects(self) -> list[str]:
        return [line for line in self.cleaned_data["subjects"].replace("\r", "").split("\n") if line.strip()]


class RulesFileForm(forms.Form):
    subject = forms.CharField(max_length=255, strip=False)
    target = forms.ChoiceField(label="Kind of file", choices=_TARGETS)
    existing = forms.FileField(
        label="Your file, if you have one",
        required=False,
        allow_empty_file=True,
        help_text="It comes back with only its MemGuard section changed, and is not stored.",
    )


_FORMS: dict[str, type[forms.Form]] = {
    "memories": SubjectsForm,
    "rules": RulesFileForm,
    "graph": SubjectsForm,
}


@page(Permission.ADMINISTER, ["GET", "POST"])
def index(visit: Visit) -> Any:
    request = visit.request
    asked = request.POST.get("what")
    if visit.is_post and asked not in _FORMS:
        raise Invalid("invalid", "Choose what to export.")
    shown = {
        name: form(request.POST, request.FILES, f"{name}-%s") if name == asked else form(auto_id=f"{name}-%s")
        for name, form in _FORMS.items()
    }
    if asked and (form := shown[asked]).is_valid():
        try:
            return _download(visit, asked, form.cleaned_data)
        except Invalid as refusal:
            visit.note(refusal)
            form.add_error(None, refusal.detail)
    context = {
        "forms": shown,
        **_count(visit),
        "key_id": anchors.server_key_id(),
    }
    return visit.render("export", context, 400 if asked else 200)


def _count(visit: Visit) -> dict[str, Any]:
    known = records.known(visit.caller)
    closed = known.exclude(classes=[]).exclude(clearance.open_to(visit.caller))
    return {"total": counting.count(known), "withheld": counting.count(closed)}


def _download(visit: Visit, asked: str, given: dict[str, Any]) -> FileResponse:
    subjects = given["subjects"] if "subjects" in given else [given["subject"]]
    if unknown := selection.without_memories(selection.narrowed(visit.caller, subjects)):
        raise Invalid("subject", f"Nothing is stored about {unknown[0][:255]}. An id is matched exactly.")
    if asked == "memories":
        file, name = exporting.export(visit.caller, subjects).file, exporting.FILE_NAME
    elif asked == "graph":
        file, name = graph_files.export(visit.caller, subjects).zipped(), graph_files.FILE_NAME
    else:
        target, upload = Target(given["target"]), given["existing"]
        existing = upload.read(managed_section.MAX_BYTES + 1) if upload else b""
        file = io.BytesIO(rules_files.export(visit.caller, subjects[0], target, existing).data)
        name = PurePath(upload.name).name if upload else target.file_name
    return FileResponse(file, as_attachment=True, filename=name, content_type="application/octet-stream")
