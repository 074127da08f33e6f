"""Type a text and see its verdict. Nothing is stored."""

from typing import Any

from django.http import HttpResponse

from guard.console import evidence
from guard.console.forms import PlaygroundForm
from guard.console.visit import Visit, page
from guard.intake.previewing import preview
from guard.screening.consequence import consequence
from guard.screening.vocabulary import SourceClass
from guard.screening.write import Write
from guard.workspaces.access import Permission


@page(Permission.SCREEN, ["GET", "POST"])
def playground(visit: Visit) -> HttpResponse:
    # POST, so that a pasted secret reaches no address bar, history or log.
    form = PlaygroundForm(visit.request.POST if visit.is_post else None)
    context: dict[str, Any] = {"form": form}
    if form.is_valid() and form.cleaned_data["content"].strip():
        data = form.cleaned_data
        writes = [Write(data["content"], source, data["key"], data["source"]) for source in SourceClass]
        results = dict(zip(SourceClass, preview(visit.caller, writes), strict=True))
        result = results[SourceClass(data["source_class"])]
        findings = result.outcome.findings
        context |= {
            "outcome": result.outcome,
            "consequence": consequence(result.write, findings) if result.outcome.rule.verdict.holds else "",
            "lines": evidence.lines(result.write, findings),
            "by_source": [(source, results[source].outcome) for source in reversed(SourceClass)],
        }
    return visit.render("playground", context, 400 if form.errors else 200)
