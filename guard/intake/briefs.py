"""A case together with what a reviewer needs to judge it."""

from collections.abc import Sequence
from dataclasses import dataclass

from guard.memories import records, vault
from guard.memories.models import Memory
from guard.review.models import Case
from guard.screening.consequence import consequence
from guard.screening.decision import Rule
from guard.screening.write import Write
from guard.workspaces import members
from guard.workspaces.access import Caller

DELETION_RULE = "Nothing deletes a memory that is more trusted than itself."


@dataclass(frozen=True)
class Brief:
    case: Case
    memory: Memory
    write: Write
    # The name of the key that asked.
    sender: str

    @property
    def consequence(self) -> str:
        if self.case.kind == Case.Kind.DELETION:
            return f"{self.sender} wants to delete a more trusted memory ({self.memory.trust})."
        return consequence(self.write, self.memory.findings, self.sender)

    @property
    def rule(self) -> str:
        return DELETION_RULE if self.case.kind == Case.Kind.DELETION else Rule[self.memory.rule.upper()].text


def briefs(caller: Caller, cases: Sequence[Case]) -> list[Brief]:
    memories = records.visible(caller).in_bulk([case.target_id for case in cases])
    writes = vault.reveal(list(memories.values()))
    names = members.names(caller.workspace_id, (case.credential_id for case in cases))
    return [
        Brief(case, memories[case.target_id], writes[case.target_id], names.get(case.credential_id, ""))
        for case in cases
    ]
