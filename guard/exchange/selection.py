"""What exports share: whose memories they hold, their progress, and where they wait to be sent."""

import tempfile
from collections.abc import Callable, Collection
from dataclasses import replace
from typing import IO

from guard.erasure.subjects import require_right
from guard.memories import records
from guard.workspaces.access import Caller, Permission

IN_MEMORY_BYTES = 8 * 1024 * 1024

# Called with how many are done, and how many there are.
Progress = Callable[[int, int], None]


def unwatched(_done: int, _total: int) -> None:
    """The progress of work that nobody watches."""


def narrowed(caller: Caller, subjects: Collection[str]) -> Caller:
    """The caller, scoped to the subjects chosen. With none chosen, it keeps the scope that it has."""
    caller.require(Permission.ADMINISTER)
    for subject in subjects:
        require_right(caller, subject)
    return replace(caller, subjects=frozenset(subjects)) if subjects else caller


def without_memories(caller: Caller) -> list[str]:
    """Those of the chosen subjects about whom nothing is stored, which is mostly a typing error."""
    if not caller.subjects:
        return []
    return sorted(caller.subjects - set(records.known(caller).values_list("subject", flat=True).distinct()))


def nameless_file() -> IO[bytes]:
    """A slow reader then holds no snapshot, and a failure cannot look like a short file."""
    return tempfile.SpooledTemporaryFile(IN_MEMORY_BYTES)
