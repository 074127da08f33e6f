"""Restore one of our own exports with its recorded trust and status: all of it, or nothing."""

from collections.abc import Callable
from dataclasses import dataclass

from guard.exchange.formats.archive import Archive
from guard.workspaces.access import Caller
from guard.workspaces.models import Workspace

# Called with how many memories are ready, and how many there are. Never inside the transaction.
Progress = Callable[[int, int], None]


@dataclass(frozen=True)
class Summary:
    """Numbers, codes and fixed sentences, so it can be stored as it is: `dataclasses.asdict` gives JSON."""

    # Memories stored, and the same by status.
    restored: int
    statuses: dict[str, int]
    # Memories that this workspace has already, and which stay as they are.
    already_here: int
    # Memories that were not stored. `notes` say why.
    left_out: int
    # "this_server", "other_server" or "unsigned"
    signature: str
    # What the admin should know, with line numbers.
    notes: list[str]


def preview(actor: Caller, archive: Archive) -> Summary:
    """What `restore` would do now, with the same refusals. It stores nothing and calls no model."""
    raise NotImplementedError


def restore(
    workspace: Workspace, actor: Caller, archive: Archive, *, progress: Progress | None = None
) -> Summary:
    """Call it outside a transaction. It raises a Refusal, or stores everything. A repeat changes nothing."""
    raise NotImplementedError
