"""Name the memories and skills that the policy's pages list. Only reviewers get their text."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from guard.console.visit import Visit
from guard.memories import records
from guard.recall import reading
from guard.skills import records as skills
from guard.skills.models import Version
from guard.workspaces.access import Permission


@dataclass(frozen=True)
class Listed:
    row: Any
    memory: reading.Reading | None = None
    skill: Version | None = None


def listed(visit: Visit, rows: Sequence[Any]) -> list[Listed]:
    """Each row has a `memory_id` or a `skill_id`."""
    if not visit.caller.may(Permission.REVIEW):
        return [Listed(row) for row in rows]
    found = records.known(visit.caller).filter(id__in=[row.memory_id for row in rows])
    memories = {item.memory.id: item for item in reading.show(visit.caller, list(found))}
    versions = {
        one.id: one for one in skills.visible(visit.caller).filter(id__in=[row.skill_id for row in rows])
    }
    return [Listed(row, memories.get(row.memory_id), versions.get(row.skill_id)) for row in rows]
