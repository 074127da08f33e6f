"""The forms of the incident pages."""

import json
from dataclasses import fields
from typing import Any
from uuid import UUID

from django import forms

from guard.incidents.handling import MAX_NOTES_LENGTH, MAX_TITLE_LENGTH
from guard.incidents.models import Kind, Role
from guard.incidents.seeds import Seeds
from guard.workspaces.models import Workspace

STEPS = ("trace", "isolate", "release", "choose", "roll_back", "undo", "close", "reopen")


def _text(label: str, help_text: str = "", **options: Any) -> forms.CharField:
    return forms.CharField(label=label, help_text=help_text, required=False, max_length=2048, **options)


def _moment(label: str) -> forms.DateTimeField:
    return forms.DateTimeField(
        label=label, required=False, widget=forms.DateTimeInput({"type": "datetime-local"})
    )


class OpeningForm(forms.Form):
    title = forms.CharField(max_length=MAX_TITLE_LENGTH, label="What is wrong")
    memory = forms.UUIDField(required=False, label="A memory's id")
    skill = forms.UUIDField(required=False, label="A skill version's id")
    source = _text("Source", "A source label, or a tool's name.")
    key = forms.ChoiceField(required=False, label="API key")
    value = _text("Value", "An address, account, URL or phrase.")
    conversation = _text("Conversation", strip=False)
    since = _moment("From (UTC)")
    until = _moment("Until (UTC)")
    subject = _text("Only for this subject", strip=False)
    alert = forms.UUIDField(required=False, widget=forms.HiddenInput)

    def __init__(self, workspace: Workspace, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        keys = workspace.keys.order_by("name").values_list("id", "name")
        self.fields["key"].choices = [("", "Any"), *keys]  # type: ignore[attr-defined]

    def seeds(self) -> Seeds:
        data = self.cleaned_data
        return Seeds(
            **{field.name: data[field.name] for field in fields(Seeds) if field.name in data},
            memory_ids=[data["memory"]] if data["memory"] else [],
            skill_ids=[data["skill"]] if data["skill"] else [],
            key_id=UUID(data["key"]) if data["key"] else None,
        )


class _Several(forms.TypedMultipleChoiceField):
    def __init__(self, coerce: Any) -> None:
        super().__init__(coerce=coerce, required=False)

    def valid_value(self, value: str) -> bool:
        return "\0" not in value


class StepForm(forms.Form):
    step = forms.ChoiceField(choices=[(step, step) for step in STEPS])
    sources = _Several(str)
    keys = _Several(UUID)
    # The items that the page showed as ticked and as unticked, and those that are ticked now.
    was_ticked = _Several(UUID)
    was_unticked = _Several(UUID)
    ticked = _Several(UUID)
    notes = forms.CharField(required=False, max_length=MAX_NOTES_LENGTH)


class ViewForm(forms.Form):
    focus = forms.UUIDField(required=False, widget=forms.HiddenInput)
    start = forms.IntegerField(required=False, min_value=0, widget=forms.HiddenInput)
    kind = forms.ChoiceField(choices=[("", "Any kind"), *Kind.choices], required=False)
    role = forms.ChoiceField(choices=[("", "Any link"), *Role.choices], required=False)


class LessonForm(forms.Form):
    kind = forms.ChoiceField(
        choices=[
            ("term", "A blacklist term"),
            ("pattern", "A pattern (RE2)"),
            ("schema", "A schema rule, as JSON"),
            ("trial", "A sandbox test for skills, as a shell line"),
        ]
    )
    value = forms.CharField(max_length=8000, widget=forms.Textarea({"rows": 2, "class": "mono"}))
    action = forms.ChoiceField(
        label="On a match", choices=[("block", "Block"), ("quarantine", "Hold for review")]
    )

    def clean(self) -> dict[str, Any]:
        data = dict(self.cleaned_data)
        if data.get("kind") == "schema" and "value" in data:
            try:
                return dict(json.loads(data.pop("value"))) | data
            except (ValueError, TypeError, RecursionError):
                self.add_error(
                    "value", 'Give a JSON object, such as {"key": "payee.*", "schema": {"type": "object"}}.'
                )
        return data
