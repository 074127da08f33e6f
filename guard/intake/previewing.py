"""Give the verdict that a write would get, storing nothing."""

from collections.abc import Sequence
from dataclasses import dataclass

from guard.policy import versions
from guard.screening.decision import Outcome, screen
from guard.screening.policy import Policy
from guard.screening.write import Write, clear, masked
from guard.workspaces.access import Caller


@dataclass(frozen=True)
class Preview:
    # Without its secrets, and with its contact values in place; the findings' spans refer to it.
    write: Write
    masked: Write
    outcome: Outcome


def preview(caller: Caller, writes: Sequence[Write]) -> list[Preview]:
    for write in writes:
        caller.require_source(write.source_class)
    policy = versions.current(caller.workspace_id).policy
    return [_preview(write, policy) for write in writes]


def _preview(write: Write, policy: Policy) -> Preview:
    cleared, findings = clear(write)
    without_contacts, contacts = masked(cleared)
    return Preview(cleared, without_contacts, screen(cleared, policy, findings + contacts))
