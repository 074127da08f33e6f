"""Give a write its classes, and take away all of its text if one of them may not be stored."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from guard.screening import classes
from guard.screening.classes import NEEDS_CONSENT, NEVER_KEPT, DataClass
from guard.screening.findings import Finding, Hit
from guard.screening.strings import as_text
from guard.screening.write import NOT_STORED, Write

_REFUSALS = {
    DataClass.PASSWORD: "It is labelled as a password, and those are never kept.",
    DataClass.PAYMENT_CREDENTIAL: "It is labelled as a payment credential, and those are never kept.",
    DataClass.PRIVATE_CHAT: "It is private chat, and the consent of its subject is not on record.",
}


@dataclass(frozen=True)
class Classed:
    write: Write
    findings: list[Finding]
    # Labelled and detected, in order.
    classes: list[str]


def apply(cleared: Write, findings: list[Finding], consented: Callable[[DataClass], bool]) -> Classed:
    """`findings` are those of clearing it. `consented` is asked only about a class that the write has."""
    found = cleared.classes | classes.of_secrets(findings) | documents_in(cleared)
    refused = (cleared.classes & NEVER_KEPT) | {one for one in found & NEEDS_CONSENT if not consented(one)}
    write = replace(cleared, classes=classes.restricted(found))
    if refused:
        write = replace(write, content=NOT_STORED, key="", source="", metadata={})
        findings = [refusal(one) for one in sorted(refused)]
    return Classed(write, findings, sorted(one.value for one in found))


def documents_in(write: Write) -> set[DataClass]:
    return classes.of_document("\n".join(as_text(part) for part in write.parts().values() if part))


def refusal(data_class: DataClass) -> Finding:
    return Finding("/content", Hit(f"class.{data_class}", 0, 0, _REFUSALS[data_class]))
