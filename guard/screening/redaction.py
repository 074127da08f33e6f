"""Remove secrets from a JSON value, and find or replace its contact values. See docs/sensitive-data.md."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import count
from typing import Any

from guard.screening.findings import Finding, Hit
from guard.screening.sensitive import labels
from guard.screening.sensitive.contacts import contact_spans
from guard.screening.sensitive.patterns import load
from guard.screening.sensitive.secrets import redact
from guard.screening.strings import NAME_SUFFIX, child_path

_EXPLANATIONS: dict[str, str] = load("kinds")["contact"]

# From a string and its label to the new string and what was found.
_Rewrite = Callable[[str, str], tuple[str, list[Hit]]]


@dataclass(frozen=True)
class Rewritten:
    value: Any
    findings: list[Finding]


@dataclass(frozen=True)
class Contact:
    kind: str  # "email", "phone", "account" or "internal_address"
    text: str
    normalised: str  # equal for two spellings of one value
    start: int
    end: int


def remove_secrets(value: Any, path: str = "", label: str = "") -> Rewritten:
    """Replace each secret with "[redacted:<kind>]". Findings point at the placeholders in the result."""
    walk = _Walk(redact if isinstance(value, str) else cache(redact), [], describes_result=True)
    return Rewritten(walk.value(value, path, labels.member_label("", label)), walk.findings)


def find_contacts(text: str, label: str = "") -> list[Contact]:
    """Return the contact values in order, without overlaps. `label` is the name that the text goes by."""
    spans = contact_spans(text, labels.words(label[-labels.LONGEST :]))
    return [Contact(kind, text[start:end], normalised, start, end) for start, end, kind, normalised in spans]


def replace_contacts(
    value: Any, replace: Callable[[Contact], str], path: str = "", label: str = ""
) -> Rewritten:
    """Replace the contact values in strings, numbers and member names. Findings point into the input."""
    find = find_contacts if isinstance(value, str) else cache(find_contacts)

    def rewrite(text: str, label: str) -> tuple[str, list[Hit]]:
        pieces: list[str] = []
        hits: list[Hit] = []
        read = 0
        for contact in find(text, label):
            pieces += (text[read : contact.start], replace(contact))
            hits.append(
                Hit(f"contact.{contact.kind}", contact.start, contact.end, _EXPLANATIONS[contact.kind])
            )
            read = contact.end
        return "".join(pieces) + text[read:], hits

    walk = _Walk(rewrite, [], describes_result=False)
    return Rewritten(walk.value(value, path, labels.member_label("", label)), walk.findings)


def mask_contacts(value: Any) -> Any:
    """Replace each contact value with its kind, such as "[email]"."""
    return replace_contacts(value, lambda contact: f"[{contact.kind}]").value


@dataclass(frozen=True, slots=True)
class _Walk:
    """Copy a JSON value, rewriting its strings and collecting what was found."""

    rewrite: _Rewrite
    findings: list[Finding]
    # Whether paths and labels use the rewritten member names.
    describes_result: bool

    def value(self, value: Any, path: str, label: str) -> Any:
        if isinstance(value, dict):
            return self._members(value, path, label)
        if isinstance(value, list):
            return [self.value(item, f"{path}/{index}", label) for index, item in enumerate(value)]
        if isinstance(value, str):
            return self._leaf(value, value, path, label)
        if isinstance(value, int | float) and not isinstance(value, bool):
            return self._leaf(value, str(value).removesuffix(".0"), path, label)
        return value

    def _leaf(self, value: Any, text: str, path: str, label: str) -> Any:
        rewritten, hits = self.rewrite(text, label)
        if not hits:
            return value
        self.findings.extend(Finding(path, hit) for hit in hits)
        return rewritten

    def _members(self, members: dict[str, Any], path: str, label: str) -> dict[str, Any]:
        result: dict[str, Any] = {}
        spares: dict[str, Iterator[str]] = {}
        for name, member in members.items():
            new_name, hits = self.rewrite(name, "")
            if new_name != name:
                options = spares.setdefault(new_name, _numbered(new_name))
                new_name = next(
                    option for option in options if option not in members and option not in result
                )
            shown = new_name if self.describes_result else name
            member_path = child_path(path, shown)
            self.findings.extend(Finding(member_path + NAME_SUFFIX, hit) for hit in hits)
            known_as = self._stated_name(members) if name in ("value", "Value") else None
            result[new_name] = self.value(member, member_path, labels.member_label(label, known_as or shown))
        return result

    def _stated_name(self, members: dict[str, Any]) -> str | None:
        name = labels.stated_name(members)
        return self.rewrite(name, "")[0] if name and self.describes_result else name


def _numbered(name: str) -> Iterator[str]:
    """Names to try, so that two members whose names are rewritten alike both survive."""
    yield name
    yield from (f"{name} ({number})" for number in count(2))
