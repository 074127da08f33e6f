"""Give the verdict that a write would get, storing nothing."""

from collections.abc import Sequence
from dataclasses import dataclass

from guard.policy import versions
from guard.policy.judges import Hearing
from guard.screening.decision import Outcome, decide
from guard.screening.detection import detect
from guard.screening.policy import Policy
from guard.screening.write import Write, clear, masked
from guard.workspaces.access import Caller


@dataclass(frozen=True)
class Preview:
    # Without its secrets, and with its contact values in place; the findings' spans refer to it.
    write: Write
    masked: Write
    outcome: Outcome


def preview(caller: Caller, writes: Sequence[Write], *, ask_judge: bool = False) -> list[Preview]:
    for write in writes:
        caller.require_source(write.source_class)
    policy = versions.current(caller.workspace_id).policy
    hearing = Hearing(caller.workspace_id, policy) if ask_judge else None
    return [_preview(write, policy, hearing) for write in writes]


def _preview(write: Write, policy: Policy, hearing: Hearing | None) -> Preview:
    cleared, findings = clear(write)
    without_contacts, contacts = masked(cleared)
    findings += contacts + detect(cleared, policy)
    if hearing:
        findings += hearing.opinion(cleared, findings)
    return Preview(cleared, without_contacts, decide(cleared, policy, findings))
