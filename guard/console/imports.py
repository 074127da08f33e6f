"""Upload a file of memories, preview it, confirm it, and watch it go through."""

from collections.abc import Sequence
from functools import wraps
from typing import Any, cast
from uuid import UUID

from django import forms
from django.contrib import messages
from django.core.files.uploadhandler import MemoryFileUploadHandler
from django.http import HttpRequest, HttpResponse
from django.views.decorators.csrf import csrf_exempt, csrf_protect
from django_htmx.http import HttpResponseClientRedirect

from guard.console.forms import valid
from guard.console.visit import View, Visit, page
from guard.errors import Refusal
from guard.exchange import imports, outcomes, planning
from guard.exchange.formats.rows import Options, Unreadable
from guard.exchange.models import Import, ImportRow
from guard.exchange.staging import Staged
from guard.memories import vault
from guard.review import cases
from guard.screening.classes import restricted
from guard.screening.strings import as_text
from guard.screening.vocabulary import SourceClass
from guard.screening.write import masked
from guard.workspaces import members
from guard.workspaces.access import Permission

# Room for the other fields, beside the largest file.
_FORM_BYTES = 64 * 1024
_LABELS = {
    "allow": "allowed",
    "redact": "redacted",
    "quarantine": "held for review",
    "block": "blocked",
}
_FOUND = ("", "Work it out")


def _choice(label: str, *choices: tuple[str, str], **options: Any) -> forms.ChoiceField:
    return forms.ChoiceField(label=label, choices=choices, required=False, **options)


def _text(label: str, **options: Any) -> forms.CharField:
    return forms.CharField(label=label, max_length=planning.MAX_NAME_LENGTH, required=False, **options)


class UploadForm(forms.Form):
    file = forms.FileField(
        allow_empty_file=True,
        help_text="CSV, Mem0's export, a Markdown file such as CLAUDE.md, or MemGuard's own export. "
        f"Up to {planning.UPLOAD.megabytes} MB and {planning.UPLOAD.rows:,} rows.",
    )
    subject = _text("Subject", help_text="Whose memories these are, for rows that name nobody.")
    source_class = _choice(
        "Source class",
        *((one.value, one.value) for one in SourceClass),
        initial=SourceClass.UNKNOWN.value,
        help_text="As unknown, claims wait for a reviewer. Choose user_input only for the user's own words.",
    )
    source = _text(
        "Source label", help_text="An incident can roll the import back by it. One is made if you give none."
    )
    restore = forms.BooleanField(
        label="Restore a MemGuard export with its recorded trust and status", required=False
    )


class ReadingForm(forms.Form):
    format = _choice("Format", _FOUND, ("csv", "CSV or TSV"), ("mem0", "Mem0"), ("markdown", "Markdown"))
    encoding = _choice(
        "Encoding",
        _FOUND,
        *((name.lower(), name) for name in ("UTF-8", "UTF-16-LE", "Windows-1251", "Windows-1252", "GB18030")),
        *((name.lower(), name) for name in ("GBK", "Big5", "KOI8-R", "CP866", "Mac-Roman")),
    )
    date_order = _choice(
        "Date order",
        _FOUND,
        ("dmy", "Day first (dmy)"),
        ("mdy", "Month first (mdy)"),
        ("ymd", "Year first (ymd)"),
    )
    content_column = _text("Content column")
    subject_column = _text("Subject column")


class StepForm(forms.Form):
    step = forms.ChoiceField(choices=[(step, step) for step in ("confirm", "cancel")])


class _InMemory(MemoryFileUploadHandler):
    def handle_raw_input(self, *args: Any, **kwargs: Any) -> None:
        self.activated = True


def _off_the_disk(view: View) -> View:
    """Django would spool a large upload to a file, secrets and all, while it looks for the CSRF token."""
    protected = csrf_protect(view)

    @wraps(view)
    def receive(request: HttpRequest, **arguments: Any) -> HttpResponse:
        request.upload_handlers = [_InMemory(request)]
        # Signing in and the size are checked before the body is read, and neither refusal changes anything.
        refused = not request.user.is_authenticated or _size_of(request) > planning.UPLOAD.megabytes * 2**20
        return (view if refused else protected)(request, **arguments)

    return csrf_exempt(receive)


def _size_of(request: HttpRequest) -> int:
    length = request.META.get("CONTENT_LENGTH") or ""
    return int(length) - _FORM_BYTES if length.isdigit() else 0


@_off_the_disk
@page(Permission.ADMINISTER, ["GET", "POST"])
def index(visit: Visit) -> HttpResponse:
    request, form, reading = visit.request, UploadForm(), ReadingForm()
    context: dict[str, Any] = {}
    status = 400 if visit.is_post else 200
    try:
        if visit.is_post:
            planning.UPLOAD.require_size(_size_of(request))
            form, reading = UploadForm(request.POST, request.FILES), ReadingForm(request.POST)
            upload = _upload(valid(form).cleaned_data, valid(reading).cleaned_data)
            import_id = imports.store(visit.caller, planning.plan(visit.caller, upload, planning.UPLOAD))
            url = visit.url("import", import_id)
            return HttpResponseClientRedirect(url) if request.htmx else visit.redirect("import", import_id)  # type: ignore[attr-defined]
    except Refusal as refusal:
        visit.note(refusal)
        status, context["problems"] = refusal.status, [refusal.detail]
        if isinstance(refusal, Unreadable):
            context |= {"problems": refusal.problems, "more": refusal.count - len(refusal.problems)}
    shown = visit.page_of(imports.listed(visit.caller))
    counted = outcomes.tallies(list(shown))
    names = members.names(visit.caller.workspace_id, (job.actor_id for job in shown))
    jobs = [(job, counted[job.id], names.get(job.actor_id, job.actor_kind)) for job in shown]
    return visit.render(
        "imports", context | {"form": form, "reading": reading, "page": shown, "jobs": jobs}, status
    )


def _upload(data: dict[str, Any], reading: dict[str, Any]) -> planning.Upload:
    return planning.Upload(
        data["file"].read(),
        data["file"].name,
        Options(subject=data["subject"], **reading),
        SourceClass(data["source_class"] or SourceClass.UNKNOWN),
        data["source"],
        data["restore"],
    )


@page(Permission.ADMINISTER, ["GET", "POST"])
def detail(visit: Visit, id: UUID) -> HttpResponse:
    job = imports.get(visit.caller, id)
    if visit.is_post:
        if valid(StepForm(visit.request.POST)).cleaned_data["step"] == "confirm":
            imports.confirm(visit.caller, id)
            return visit.redirect("import", id)
        imports.cancel(visit.caller, id)
        messages.success(
            visit.request, "The import is stopped." if job.confirmed_at else "The preview is discarded."
        )
        return visit.redirect("import", id) if job.confirmed_at else visit.redirect("imports")
    counted, chosen = outcomes.tally(job), visit.request.GET.get("verdict", "")
    chosen = chosen if chosen in (*_LABELS, outcomes.ALREADY) else ""
    shown = visit.page_of(outcomes.rows_of(job, chosen))
    figures = counted.counts if job.confirmed_at else counted.predicted
    context = {
        "job": job,
        "tally": counted,
        "fresh": job.row_count - counted.counts[outcomes.ALREADY],
        "tiles": [(verdict, label, figures[verdict]) for verdict, label in _LABELS.items()],
        "chosen": chosen,
        "expires_at": imports.expiry_of(job),
        "page": shown,
        "rows": _shown(visit, job, list(shown)),
    }
    return visit.render("import", context)


def _shown(visit: Visit, job: Import, rows: Sequence[ImportRow]) -> list[dict[str, Any]]:
    held = cases.visible(visit.caller).filter(target_id__in=[row.memory_id for row in rows if row.memory_id])
    case_ids = dict(held.order_by("created_at").values_list("target_id", "id"))
    return [
        outcomes.of_row(job, row)
        | {"text": _text_of(row), "case_id": case_ids.get(cast(UUID, row.memory_id))}
        for row in rows
    ]


def _text_of(row: ImportRow) -> str | None:
    """Contact values are masked, and a class of data that needs a grant or consent is not shown."""
    if row.memory:
        return None if restricted(row.memory.classes) else vault.masked(as_text(row.memory.content))
    staged = Staged.unsealed(row)
    return None if restricted(staged.classes) else as_text(masked(staged.submission.write)[0].content)
