"""The optional LLM judge: its settings and today's use."""

from django.contrib import messages
from django.http import HttpResponse

from guard.console.forms import JudgeForm
from guard.console.visit import Visit, page
from guard.errors import Refusal
from guard.policy import judges
from guard.workspaces.access import Permission


@page(Permission.ADMINISTER, ["GET", "POST"])
def judge(visit: Visit) -> HttpResponse:
    caller, posted = visit.caller, visit.request.POST
    if "remove" in posted:
        judges.remove(caller)
        messages.success(visit.request, "The judge is off, and its key is forgotten.")
        return visit.redirect("judge")
    stored = judges.get(caller.workspace_id)
    form = JudgeForm(posted if visit.is_post else None, initial=vars(stored) if stored else None)
    if form.is_valid():
        try:
            _report(visit, judges.trial(judges.configure(caller, form.settings())))
            return visit.redirect("judge")
        except Refusal as refusal:
            visit.note(refusal)
            form.add_error(None, refusal.detail)
    context = {"form": form, "judge": stored, "today": judges.today(caller.workspace_id)}
    return visit.render("judge", context, 400 if form.errors else 200)


def _report(visit: Visit, fault: str) -> None:
    if fault:
        news = f"Saved, but a trial question failed: {fault}. Doubtful writes are held while it fails."
        messages.error(visit.request, news)
    else:
        messages.success(visit.request, "Saved. The judge answered a trial question.")
