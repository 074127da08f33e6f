"""Change how a memory is kept, and with whom. Its text never changes."""

from typing import Any
from uuid import UUID

from guard.audit.actions import Action
from guard.audit.journal import audited
from guard.errors import Conflict, Forbidden
from guard.intake import cosigning
from guard.intake.accepting import Submission
from guard.memories import lifecycle, records, tiers, vault
from guard.memories.models import Memory, Promotion, Status
from guard.screening.write import Write
from guard.workspaces import clearance
from guard.workspaces.access import Caller

ADJUSTABLE = ("pinned", "expires_at", "importance")


def adjust(caller: Caller, memory_id: UUID, changes: dict[str, Any]) -> Memory:
    """Set any of `ADJUSTABLE`. An expiry date removes a memory, so this takes what deleting takes."""
    with audited(caller.actor) as journal:
        memory = _active(caller, memory_id)
        for name, value in changes.items():
            setattr(memory, name, value)
        memory.save(update_fields=list(changes))
        journal.add(
            Action.MEMORY_ADJUSTED,
            memory.id,
            pinned=memory.pinned,
            expires_on=memory.expires_at.date().isoformat() if memory.expires_at else None,
            importance_percent=round(100 * memory.importance),
        )
    return memory


def demote(caller: Caller, memory_id: UUID) -> Memory:
    with audited(caller.actor) as journal:
        memory = _active(caller, memory_id)
        if memory.promotion != Promotion.PROMOTED:
            raise Conflict("not_promoted", "This memory was not promoted.")
        tiers.demote(journal, memory)
    return memory


def verify(caller: Caller, memory_id: UUID) -> Memory:
    """Review a shared memory that screening had no reason to hold. High stakes may take a second person."""
    with audited(caller.actor) as journal:
        memory = records.locked(caller, memory_id)
        clearance.require_open(caller, [memory])
        if memory.space_id is None or memory.vouches or memory.status != Status.ACTIVE:
            raise Conflict(
                "not_verifiable", "Only an active shared memory that nobody vouches for is verified."
            )
        if cosigning.may_verify(journal, caller, memory):
            lifecycle.verify(journal, memory)
    return memory


def shared_copy(caller: Caller, memory_id: UUID, space: str) -> Submission:
    """The write that shares a memory. The original keeps its trust, and the copy is judged anew."""
    memory = records.get(caller, memory_id)
    if memory.status != Status.ACTIVE:
        raise Conflict("not_active", f"The memory is {memory.status}, so it cannot be shared.")
    _require_authority(caller, memory)
    said = vault.reveal_one(memory)
    source_class = min(said.source_class, caller.ceiling, key=lambda source: source.rank)
    write = Write(said.content, source_class, said.key, said.source, said.metadata, classes=said.classes)
    return Submission(
        memory.subject, write, "", [memory.id], space, memory.importance, memory.stated_at, memory.expires_at
    )


def _active(caller: Caller, memory_id: UUID) -> Memory:
    memory = records.locked(caller, memory_id)
    _require_authority(caller, memory)
    if memory.status != Status.ACTIVE:
        raise Conflict("not_active", f"The memory is {memory.status}. Restore it first.")
    return memory


def _require_authority(caller: Caller, memory: Memory) -> None:
    if caller.ceiling.rank < memory.trust_rank:
        raise Forbidden("trust_above_ceiling", "This key's ceiling is below the memory's trust.")
