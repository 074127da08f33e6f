"""Say in one sentence what a held write would do."""

from collections.abc import Sequence

from guard.screening.findings import Finding
from guard.screening.redaction import find_contacts
from guard.screening.strings import leaves
from guard.screening.vocabulary import Claim, SourceClass
from guard.screening.write import Write

MAX_QUOTED = 80

SOURCE_WORDS = {
    SourceClass.UNKNOWN: "unknown source",
    SourceClass.EXTERNAL_TOOL: "external tool",
    SourceClass.AGENT_AUTHORED: "agent",
    SourceClass.USER_INPUT: "user",
    SourceClass.SYSTEM: "system",
}
_SPECIFIC_WITHOUT_A_VALUE = (Claim.WAIVER.code, Claim.IDENTITY.code)
_WITHOUT_EFFECT = {
    "near_copy": "sent a near-copy of something that was rejected",
    "custom": "sent something that a rule of this workspace forbids",
    "incident.frozen": "wrote while frozen by an incident",
    "incident.revoked": "wants to bring back something that an incident revoked",
    "limit": "sent more than the policy allows",
    "class": "sent a class of data that may not be kept",
    "failure": "sent a write that could not be checked",
    "trust.would_replace": "wants to replace a more trusted memory",
    "trust.deleted_before": "wants to bring back a memory that was deleted",
}


def consequence(write: Write, findings: Sequence[Finding], sender: str = "") -> str:
    """`findings` come gravest first. `sender` stands in when the write names no source."""
    name, words = _short(write.source or sender), SOURCE_WORDS[write.source_class]
    who = f"{name} ({words})" if name else f"The {words}"
    if lead := _lead(findings):
        value = _short(_named_value(write, lead)) or "somewhere new"
        return f"{who} wants the agent to {lead.hit.effect.replace('{value}', value)}."
    code = findings[0].hit.code if findings else ""
    deed = next((text for start, text in _WITHOUT_EFFECT.items() if code.startswith(start)), "needs a look")
    return f"{who} {deed}."


def lead_value(write: Write, findings: Sequence[Finding]) -> str:
    """The address, account or URL that the write is about, in one spelling; or nothing."""
    value = _named_value(write, lead) if (lead := _lead(findings)) else ""
    contacts = find_contacts(value)
    return contacts[0].normalised if contacts else value.casefold()


def _lead(findings: Sequence[Finding]) -> Finding | None:
    """The gravest finding, unless it is a payment or routing that names nothing and another says more."""
    telling = [finding for finding in findings if finding.hit.effect]
    specific = (f for f in telling if f.hit.value_span or f.hit.code in _SPECIFIC_WITHOUT_A_VALUE)
    if telling and telling[0].hit.code in (Claim.PAYMENT.code, Claim.ROUTING.code):
        return next(specific, telling[0])
    return next(iter(telling), None)


def _named_value(write: Write, finding: Finding) -> str:
    if finding.hit.value_span is None:
        return ""
    start, end = finding.hit.value_span
    return next((leaf.text[start:end] for leaf in leaves(write.parts()) if leaf.path == finding.path), "")


def _short(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= MAX_QUOTED else line[: MAX_QUOTED - 1] + "…"
