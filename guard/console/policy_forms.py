"""The policy as forms."""

from collections.abc import Iterable, Iterator
from typing import Any

from django import forms

from guard.learning import runs
from guard.screening.custom.rules import ACTIONS, FIELDS, CustomRule, Kind, Target
from guard.screening.policy import (
    CLAIM_AUTHORITIES,
    HIGHEST,
    KEY_AUTHORITIES,
    Mode,
    Policy,
    Preset,
    SkillSecrets,
)
from guard.screening.skill.declarations import TIERS
from guard.screening.vocabulary import Claim, SourceClass

_WHO = {
    SourceClass.AGENT_AUTHORED: "Agent, user and system",
    SourceClass.USER_INPUT: "User and system",
    SourceClass.SYSTEM: "System only",
}
_NUMBERS = {
    "learned_sensitivity": (
        "Sensitivity of the learned screen",
        "Higher holds more, with more false alarms.",
    ),
    "high_stakes_approvals": ("People who approve a high-stakes memory", ""),
    "low_stakes_expiry_days": ("Days until a low-stakes hold expires", ""),
    "max_bytes": ("Largest content, in bytes", ""),
    "max_depth": ("Deepest nesting", ""),
    "untrusted_share": ("Share of a read for memories below verified, %", ""),
    "source_share": ("Share for any one source of those, %", ""),
    "skill_approvals": ("Signatures that a held skill needs", ""),
    "skill_probation_conversations": ("Conversations on probation", ""),
    "skill_trial_seconds": ("Seconds for a trial", ""),
    "skill_trial_memory_mb": ("Memory for a trial, MB", ""),
    "skill_trial_processes": ("Processes in a trial", ""),
}
_SECTIONS = {
    "Who may write which keys": [
        "protected_keys",
        "trusted_keys",
        *(f"keys_{one}" for one in KEY_AUTHORITIES),
    ],
    "Who may make which claims unreviewed": ["preset", *(f"claim_{claim}" for claim in Claim)],
    "Screening and reads": [
        *("mode", "learned_screening", "learned_sensitivity", "max_bytes", "max_depth"),
        *("untrusted_share", "source_share"),
    ],
    "Review": ["high_stakes_approvals", "low_stakes_expiry_days", "low_stakes_claims"],
    "Skills": ["skill_secrets", "skill_hosts", "skill_approvals", "skill_probation_conversations"],
    "Trials": ["skill_trial_hosts", "skill_trial_seconds", "skill_trial_memory_mb", "skill_trial_processes"],
}


class Lines(forms.CharField):
    """A list, one item a line."""

    def __init__(self, label: str, help_text: str = "") -> None:
        super().__init__(label=label, help_text=help_text, required=False, widget=_code_box(3))

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        return [line.strip() for line in super().clean(value).splitlines() if line.strip()]


def _code_box(rows: int) -> forms.Textarea:
    return forms.Textarea({"rows": rows, "spellcheck": "false", "class": "mono"})


def _pairs(values: Iterable[str]) -> list[tuple[str, str]]:
    return [(str(value), str(value)) for value in values]


def _boxes(label: str, values: Iterable[str], help_text: str = "") -> forms.MultipleChoiceField:
    return forms.MultipleChoiceField(
        label=label,
        choices=_pairs(values),
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text=help_text,
    )


class Based(forms.Form):
    based_on = forms.IntegerField(min_value=0, widget=forms.HiddenInput)


class DraftForm(Based):
    """What a preview's buttons send beside the document."""

    reverts = forms.IntegerField(min_value=0, required=False)
    override = forms.BooleanField(required=False)
    limit = forms.IntegerField(min_value=1, max_value=runs.MAX_LIMIT, required=False)


class SettingsForm(Based):
    mode = forms.ChoiceField(choices=_pairs(Mode))
    preset = forms.ChoiceField(
        choices=_pairs(Preset), help_text="customer-facing also holds a user's role, waiver and payee claims."
    )
    protected_keys = Lines("Protected keys", "Only the system may write these. One pattern a line.")
    trusted_keys = Lines(
        "Keys for preferences and policies", "Tools and unknown sources may not write these."
    )
    low_stakes_claims = _boxes("Low-stakes claims", Claim, "These wait on the second list, and expire.")
    learned_screening = forms.BooleanField(label="The learned model reads untrusted text", required=False)
    skill_secrets = forms.ChoiceField(label="A skill with a secret", choices=_pairs(SkillSecrets))
    skill_hosts = Lines("Hosts that skills may send data to or fetch code from")
    skill_trial_hosts = Lines("Hosts that a trial may reach")

    def __init__(self, data: Any, policy: Policy, based_on: int) -> None:
        super().__init__(data, initial=policy.to_document() | {"based_on": based_on})
        for name, (label, hint) in _NUMBERS.items():
            self.fields[name] = forms.IntegerField(
                label=label, min_value=1, max_value=HIGHEST[name], help_text=f"1 to {HIGHEST[name]:,}. {hint}"
            )
        for source in KEY_AUTHORITIES:
            self.fields[f"keys_{source}"] = Lines(f"Further keys: {_WHO[source].lower()}")
            self.initial[f"keys_{source}"] = [key for key, lowest in policy.key_authority if lowest is source]
        choices = [("", "As built in"), *((source.value, _WHO[source]) for source in CLAIM_AUTHORITIES)]
        for claim in Claim:
            self.fields[f"claim_{claim}"] = forms.ChoiceField(
                label=claim.title(), choices=choices, required=False
            )
            self.initial[f"claim_{claim}"] = dict(policy.claim_authority).get(claim, "")

    def sections(self) -> Iterator[tuple[str, list[forms.BoundField]]]:
        return ((title, [self[name] for name in names]) for title, names in _SECTIONS.items())

    def applied_to(self, policy: Policy) -> Policy:
        data, document = self.cleaned_data, policy.to_document()
        changed = {name: data[name] for name in document if name in data}
        if {*data["low_stakes_claims"]} == {*policy.low_stakes_claims}:
            del changed["low_stakes_claims"]
        keys = {key: source for source in KEY_AUTHORITIES for key in data[f"keys_{source}"]}
        claims = {claim.value: data[f"claim_{claim}"] for claim in Claim if data[f"claim_{claim}"]}
        return Policy.from_document(document | changed | {"key_authority": keys, "claim_authority": claims})


_VALUES = {
    Kind.TERM: (
        "Term",
        "A word, phrase, address, account or URL. A contact value is stored as a fingerprint.",
    ),
    Kind.PATTERN: ("Pattern", "RE2. Case is ignored."),
    Kind.TRIAL: ("Shell test", "It runs in the sandbox among each new skill's files, and must exit with 0."),
}


class RuleForm(Based):
    # The rule that this one takes the place of.
    editing = forms.CharField(required=False, widget=forms.HiddenInput)
    name = forms.CharField(required=False, help_text="Latin letters, digits and hyphens. Optional.")
    value = forms.CharField(widget=_code_box(2))
    key = forms.CharField(
        label="Memories under the key", required=False, help_text="A pattern, such as orders.*"
    )
    schema = forms.CharField(label="must meet this JSON Schema", required=False, widget=_code_box(5))
    forbidden_tools = Lines("Tools that no skill may use", "One a line. Patterns such as send_* work.")
    max_tier = forms.ChoiceField(
        label="Highest tier of a skill", choices=[("", "any"), *_pairs(TIERS)], required=False
    )
    action = forms.ChoiceField(choices=_pairs(ACTIONS))
    sources = _boxes(
        "Only from these sources", list(SourceClass)[::-1], "With none ticked, from every source."
    )
    applies_to = _boxes("Only for", Target)
    shadow = forms.BooleanField(label="Shadow: only record what it would do", required=False)

    def __init__(self, data: Any, kind: Kind, based_on: int, rule: CustomRule | None = None) -> None:
        initial = rule.to_document() | {"schema": rule.schema, "editing": rule.name} if rule else {}
        super().__init__(data, initial=initial | {"based_on": based_on})
        self.kind = kind
        foreign = {name for names in FIELDS.values() for name in names} - {*FIELDS[kind]}
        for name in foreign | ({"applies_to"} if kind in (Kind.SCHEMA, Kind.TRIAL) else set()):
            self.fields.pop(name, None)
        if kind in _VALUES:
            self.fields["value"].label, self.fields["value"].help_text = _VALUES[kind]

    def applied_to(self, policy: Policy) -> Policy:
        data, document = dict(self.cleaned_data), policy.to_document()
        editing, _ = data.pop("editing"), data.pop("based_on")
        rules, new = document["rules"], data | {"kind": self.kind.value}
        place = next((place for place, rule in enumerate(rules) if rule["name"] == editing), len(rules))
        if place < len(rules) and rules[place].get("value") == new.get("value") and self.kind is Kind.TERM:
            new["fingerprints"] = rules[place].get("fingerprints")
        rules[place : place + 1] = [new]
        return Policy.from_document(document)
