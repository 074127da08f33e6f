"""A workspace's own classification rules, with a message to try them on before they are saved."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse

from classifier import Message
from classifier.engine import MAX_CHARACTERS
from guard.console.visit import Visit, page
from guard.errors import Conflict, Invalid
from guard.policy import judges, tuning
from guard.screening.redaction import remove_secrets
from guard.workspaces.access import Permission

EXAMPLE = """rules:
  - type: decision
    phrases: [signed off, согласовано, 已批准]
  - type: none
    pattern: '^/\\w+'
"""


class RulesForm(forms.Form):
    based_on = forms.IntegerField(widget=forms.HiddenInput)
    rules = forms.CharField(
        required=False,
        strip=False,
        widget=forms.Textarea({"rows": 10, "spellcheck": "false", "class": "mono", "placeholder": EXAMPLE}),
        help_text="YAML. The first rule that matches decides, before the built-in ones. Patterns are RE2.",
    )
    ask_llm = forms.BooleanField(
        label="Ask the LLM where the local model is unsure",
        required=False,
        help_text="It sends such messages, redacted, to the judge's endpoint, on up to half of its budget.",
    )
    previous = forms.CharField(label="The assistant said", required=False, max_length=MAX_CHARACTERS)
    message = forms.CharField(
        label="Try a user's message",
        required=False,
        max_length=MAX_CHARACTERS,
        widget=forms.Textarea({"rows": 3}),
    )


@page(Permission.VIEW, ["GET", "POST"])
def rules(visit: Visit) -> HttpResponse:
    current, result = tuning.current(visit.caller.workspace_id), None
    initial = {"rules": current.rules, "ask_llm": current.ask_llm, "based_on": current.revision}
    form = RulesForm(visit.request.POST if visit.is_post else None, initial=initial)
    if "save" in visit.request.POST:
        visit.caller.require(Permission.ADMINISTER)
    try:
        if form.is_valid():
            data = form.cleaned_data
            if "save" in visit.request.POST:
                tuning.set_rules(
                    visit.caller, data["rules"], ask_llm=data["ask_llm"], based_on=data["based_on"]
                )
                messages.success(visit.request, "Saved. Memories that are stored keep their types.")
                return visit.redirect("rules")
            engine, context = tuning.draft_engine(data["rules"]), [Message("assistant", data["previous"])]
            result = data["message"] and engine.process_message(
                remove_secrets(data["message"]).value, context
            )
    except (Invalid, Conflict) as refusal:
        form.add_error("rules", refusal.detail)
    has_llm = judges.get(visit.caller.workspace_id) is not None
    return visit.render(
        "rules", {"form": form, "result": result, "has_llm": has_llm}, 400 if form.errors else 200
    )
