"""A case together with what a reviewer needs to judge it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from guard.intake import cosigning
from guard.memories import records
from guard.memories.models import Memory
from guard.recall import reading
from guard.review import signatures
from guard.review.cases import read_note
from guard.review.models import Case, Signature
from guard.screening.classes import DataClass
from guard.screening.consequence import consequence
from guard.screening.decision import Rule
from guard.screening.findings import Finding
from guard.screening.write import Write
from guard.workspaces import clearance, members
from guard.workspaces.access import Caller

DELETION_RULE = "Nothing deletes a memory that is more trusted than itself."


@dataclass(frozen=True)
class Brief:
    case: Case
    memory: Memory
    write: Write
    # The name of the key that asked.
    sender: str
    # The classes for which `write` holds none of the text.
    closed: Sequence[DataClass] = ()
    # The first of two approvals, and whether its wording holds a class that is closed to the caller.
    signature: Signature | None = None
    edit_closed: bool = False

    @property
    def signed_edit(self) -> Any:
        """The wording that the first signer wants stored, if there is one and the caller may read it."""
        readable = not self.closed and not self.edit_closed
        return cosigning.edit_of(self.signature) if self.signature and readable else None

    @property
    def signed_note(self) -> str:
        return self.note(self.signature.sealed_reason) if self.signature and not self.edit_closed else ""

    @property
    def withheld(self) -> str:
        return clearance.why(self.closed) if self.closed else ""

    @property
    def findings(self) -> list[Finding]:
        return [] if self.withheld else self.memory.findings

    def note(self, sealed: str) -> str:
        """A reviewer's note may quote the text."""
        return "[withheld]" if sealed and self.withheld else read_note(sealed)

    @property
    def consequence(self) -> str:
        if self.case.kind == Case.Kind.DELETION:
            return f"{self.sender} wants to delete a more trusted memory ({self.memory.trust})."
        if self.withheld:
            return f"{self.sender or 'A key'} sent a write that was held ({self.case.reason})."
        return consequence(self.write, self.memory.findings, self.sender)

    @property
    def rule(self) -> str:
        return DELETION_RULE if self.case.kind == Case.Kind.DELETION else Rule[self.memory.rule.upper()].text


def briefs(caller: Caller, cases: Sequence[Case]) -> list[Brief]:
    memories = records.known(caller).in_bulk([case.target_id for case in cases])
    shown = {item.memory.id: item for item in reading.show(caller, list(memories.values()))}
    names = members.names(caller.workspace_id, (case.credential_id for case in cases))
    signed = signatures.of(caller.workspace_id, cases)
    closed = clearance.closed(caller, list(signed.values()))
    return [
        Brief(
            case,
            item.memory,
            item.shown,
            names.get(case.credential_id, ""),
            item.closed,
            signature,
            signature is not None and signature.id in closed,
        )
        for case in cases
        for item, signature in [(shown[case.target_id], signed.get(case.id))]
    ]
