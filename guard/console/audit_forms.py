"""The forms of the audit pages."""

from django import forms

from guard.audit.actions import Action
from guard.audit.categories import Category
from guard.console.forms import search_box
from guard.reports import log, periods


def _day(label: str) -> forms.DateField:
    return forms.DateField(label=label, required=False, widget=forms.DateInput({"type": "date"}, "%Y-%m-%d"))


class PeriodForm(forms.Form):
    since = _day("From")
    until = _day("To")
    time_zone = forms.CharField(
        label="in",
        required=False,
        max_length=64,
        widget=forms.TextInput({"list": "zones", "placeholder": "UTC"}),
    )

    @classmethod
    def showing(cls, period: periods.Period) -> "PeriodForm":
        return cls(initial={"since": period.since, "until": period.until, "time_zone": period.zone.key})

    def period(self) -> periods.Period:
        return periods.of(**self.cleaned_data)


class PackForm(PeriodForm):
    def clean(self) -> None:
        # A pack is for ever, so its period is never guessed.
        if not self.errors and not (self.cleaned_data["since"] and self.cleaned_data["until"]):
            raise forms.ValidationError("Give the first and the last day.")


class LogFilter(PeriodForm):
    q = search_box("Search")
    category = forms.ChoiceField(choices=[("", "Any category"), *Category.choices], required=False)
    action = forms.ChoiceField(choices=[("", "Any event"), *Action.choices], required=False)
    actor = search_box("Member or key")
    target_id = forms.UUIDField(
        label="Object id", required=False, widget=forms.SearchInput({"placeholder": "Object id"})
    )

    field_order = ["q", "category", "action", "actor", "target_id"]

    def search(self) -> log.Search:
        given = dict(self.cleaned_data)
        since, until = (str(given.pop(name) or "") for name in ("since", "until"))
        object_id = given.pop("target_id")
        return log.Search(**given, since=since, until=until, object_id=object_id)
