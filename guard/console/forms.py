"""The console's forms."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import UTC, datetime, time
from typing import Any, TypeVar
from uuid import UUID

from django import forms
from django.http import QueryDict

from classifier import MemoryType
from guard.audit.actions import Action
from guard.errors import Invalid
from guard.intake.deciding import MAX_REASON_LENGTH
from guard.memories.models import Status
from guard.policy import judges
from guard.policy.decay import TIERS
from guard.review.queue import ASSIGNMENTS
from guard.screening.classes import NEEDS_GRANT, DataClass
from guard.screening.vocabulary import Claim, SourceClass, Trust
from guard.workspaces import invitations
from guard.workspaces.keys import MAX_NAME_LENGTH, KeyRequest
from guard.workspaces.models import DEFAULT_RATE_PER_MINUTE, MEMBER_ROLES, Grant, Role

F = TypeVar("F", bound=forms.Form)

SOURCES_MOST_TRUSTED_FIRST = list(SourceClass)[::-1]
OTHER_REASONS = [
    ("trust.would_replace", "replaces a trusted memory"),
    ("trust.would_delete", "deletes a trusted memory"),
    ("hidden.text", "hidden text"),
    ("near_copy.rejected", "near-copy of a rejected write"),
]


def valid(form: F) -> F:
    """For forms whose fields a page fills in itself, or that have no place to show an error."""
    if not form.is_valid():
        problems = (f"{name}: {' '.join(map(str, errors))}" for name, errors in form.errors.items())
        raise Invalid("invalid", " ".join(problems))
    return form


def filled(form: forms.Form) -> QueryDict:
    """The fields that are set, as a query string for the next page to keep."""
    query = QueryDict(mutable=True)
    query.update({name: str(value) for name, value in form.cleaned_data.items() if value})
    return query


def _choice(values: Iterable[str], anything: str = "", **options: Any) -> forms.ChoiceField:
    choices = [(str(value), str(value)) for value in values]
    if anything:
        return forms.ChoiceField(choices=[("", anything), *choices], required=False, **options)
    return forms.ChoiceField(choices=choices, **options)


def _classes() -> forms.TypedMultipleChoiceField:
    return forms.TypedMultipleChoiceField(
        label="May read",
        choices=[(one.value, one.value) for one in sorted(NEEDS_GRANT)],
        coerce=DataClass,
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="No role includes this class of data.",
    )


def search_box(placeholder: str, *, strip: bool = True) -> forms.CharField:
    widget = forms.SearchInput({"placeholder": placeholder})
    return forms.CharField(label=placeholder, required=False, max_length=255, strip=strip, widget=widget)


def _lines(text: str) -> list[str]:
    return [line.strip() for line in text.splitlines() if line.strip()]


class QueueFilter(forms.Form):
    tab = forms.ChoiceField(
        choices=[(tab, tab) for tab in ("low", "decided")], required=False, widget=forms.HiddenInput
    )
    source = search_box("Source")
    subject = search_box("Subject", strip=False)
    reason = forms.ChoiceField(
        choices=[("", "Any kind"), *((claim.code, claim.value) for claim in Claim), *OTHER_REASONS],
        required=False,
    )
    source_class = _choice(SOURCES_MOST_TRUSTED_FIRST, "Any source class")
    assignment = _choice(ASSIGNMENTS, "Claimed or not")


class CaseForm(forms.Form):
    action = _choice(
        ["approve", "edit", "second", "keep", "reject", "escalate", "claim", "take_over", "release"]
    )
    reason = forms.CharField(required=False, max_length=MAX_REASON_LENGTH)
    content = forms.CharField(required=False)
    whole_group = forms.BooleanField(required=False)
    replace_more_trusted = forms.BooleanField(required=False)
    seen_at = forms.DateTimeField(required=False)
    # What the reviewer saw signed, when they second it.
    proposal = forms.CharField(required=False)
    next_group = forms.CharField(required=False)


class BulkForm(forms.Form):
    action = _choice(["approve", "keep", "reject"])
    reason = forms.CharField(required=False, max_length=MAX_REASON_LENGTH)
    # One field, since Django takes at most 1,000 and a group can be larger.
    cases = forms.CharField(required=False)

    def clean_cases(self) -> list[UUID]:
        try:
            return [UUID(id_) for id_ in self.cleaned_data["cases"].split()]
        except ValueError:
            raise forms.ValidationError("Not a list of case ids.") from None


class MemoryFilter(forms.Form):
    q = search_box("Search text, key or id")
    subject = search_box("Subject", strip=False)
    status = forms.ChoiceField(
        choices=[
            ("", "active"),
            *((s, s) for s in Status.values if s != Status.ACTIVE),
            ("all", "Any status"),
        ],
        required=False,
    )
    trust = _choice(list(Trust)[::-1], "Any trust")
    source_class = _choice(SOURCES_MOST_TRUSTED_FIRST, "Any source class")
    memory_type = _choice(MemoryType, "Any type")
    tier = forms.ChoiceField(
        choices=[("", "Any tier"), *((tier.value, f"Tier {tier}") for tier in TIERS)], required=False
    )
    observed = forms.BooleanField(label="Would be held", required=False)


class SubjectFilter(forms.Form):
    subject = search_box("Subject", strip=False)


class BlockedFilter(SubjectFilter):
    source_class = _choice(SOURCES_MOST_TRUSTED_FIRST, "Any source class")


class AuditFilter(forms.Form):
    """Kept for programs written against an earlier release. The page uses `audit_forms.LogFilter`."""

    action = forms.ChoiceField(choices=[("", "Any event"), *Action.choices], required=False)
    target_id = forms.UUIDField(label="Object id", required=False)


class PlaygroundForm(forms.Form):
    content = forms.CharField(
        required=False, strip=False, widget=forms.Textarea({"rows": 8, "autofocus": True})
    )
    source_class = _choice(SourceClass, initial=SourceClass.UNKNOWN.value)
    key = forms.CharField(required=False, max_length=255, widget=forms.TextInput({"placeholder": "optional"}))
    source = forms.CharField(
        required=False, max_length=2048, widget=forms.TextInput({"placeholder": "optional"})
    )


class PolicyForm(forms.Form):
    document = forms.CharField(widget=forms.Textarea({"rows": 18, "spellcheck": "false", "class": "mono"}))
    based_on = forms.IntegerField(widget=forms.HiddenInput)


class JudgeForm(forms.Form):
    url = forms.CharField(
        label="Address", max_length=2048, widget=forms.TextInput({"placeholder": "https://llm.example/v1"})
    )
    model = forms.CharField(max_length=255)
    api_key = forms.CharField(
        label="API key",
        required=False,
        max_length=2048,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
        help_text="Stored encrypted and never shown. Left empty, it stays while the address does.",
    )
    daily_budget = forms.IntegerField(label="Questions a day", initial=judges.DEFAULT_DAILY_BUDGET)
    timeout_seconds = forms.FloatField(label="Time-out in seconds", initial=judges.DEFAULT_TIMEOUT_SECONDS)

    def settings(self) -> judges.Settings:
        return replace(judges.Settings(**self.cleaned_data), api_key=self.cleaned_data["api_key"] or None)


class KeyForm(forms.Form):
    name = forms.CharField(max_length=MAX_NAME_LENGTH)
    role = _choice(Role.values)
    max_source = _choice(
        SourceClass,
        label="Highest source class",
        initial=SourceClass.AGENT_AUTHORED.value,
        help_text="A key that a model can use should stop at agent_authored.",
    )
    subjects = forms.CharField(
        required=False,
        widget=forms.Textarea({"rows": 2}),
        help_text="One on each line. Empty means every subject.",
    )
    expires_on = forms.DateField(
        required=False, widget=forms.DateInput({"type": "date"}), help_text="At the end of that day, UTC."
    )
    rate_per_minute = forms.IntegerField(
        label="Requests a minute", initial=DEFAULT_RATE_PER_MINUTE, min_value=1
    )
    may_screen = forms.BooleanField(label="May call screen/", required=False)
    may_confirm = forms.BooleanField(
        label="May confirm held claims for the user",
        required=False,
        help_text="For the host application's own code. Never give such a key to a model.",
    )
    classes = _classes()
    verified_fields = forms.CharField(
        label="System of record for",
        required=False,
        widget=forms.Textarea({"rows": 2, "placeholder": "bank.iban"}),
        help_text="JSON fields that arrive verified from this key, one on each line. Usually none.",
    )

    def key_request(self) -> KeyRequest:
        data = self.cleaned_data
        return KeyRequest(
            name=data["name"],
            max_source=SourceClass(data["max_source"]),
            role=Role(data["role"]),
            subjects=_lines(data["subjects"]),
            grants=[grant for grant in Grant if data[f"may_{grant}"]],
            verified_fields=_lines(data["verified_fields"]),
            expires_at=datetime.combine(data["expires_on"], time.max, UTC) if data["expires_on"] else None,
            rate_per_minute=data["rate_per_minute"],
            classes=data["classes"],
        )


class MemberForm(forms.Form):
    username = forms.CharField(max_length=150)
    role = _choice(MEMBER_ROLES, initial=Role.REVIEWER.value)
    classes = _classes()


class InvitationForm(forms.Form):
    email = forms.EmailField(
        label="E-mail address",
        required=False,
        max_length=254,
        help_text="Leave it empty for a link to pass on.",
    )
    role = _choice(MEMBER_ROLES, initial=Role.REVIEWER.value)
    days = forms.IntegerField(
        label="Days until it expires",
        initial=invitations.DEFAULT_DAYS,
        min_value=1,
        max_value=invitations.MAX_DAYS,
    )
    classes = _classes()


class ClassesForm(forms.Form):
    classes = _classes()


class MemberClassesForm(ClassesForm):
    username = forms.CharField(max_length=150)
