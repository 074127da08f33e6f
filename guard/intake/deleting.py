"""Delete a memory reversibly, and bring one back."""

from uuid import UUID

from django.db.models import Q
from django.utils import timezone

from classifier.vocabulary import Relation
from guard.audit.journal import Journal, audited
from guard.errors import Conflict, Forbidden
from guard.intake import holding
from guard.memories import lifecycle, records
from guard.memories.models import Memory, Status
from guard.outbox.delivery import Topic, send
from guard.policy import versions
from guard.review import cases
from guard.review.models import OPEN, Case, Ruling
from guard.screening.vocabulary import Claim, SourceClass, Stakes, Trust
from guard.workspaces.access import Caller, Permission
from guard.workspaces.crypto import fingerprint


def delete(caller: Caller, memory_id: UUID) -> tuple[Memory, Case | None]:
    """Return the memory, and the case that was opened instead if it is too trusted for the caller."""
    with audited(caller.actor) as journal:
        memory = records.locked(caller, memory_id)
        if memory.status == Status.DELETED:
            return memory, None
        if memory.status not in lifecycle.DELETABLE:
            raise Conflict("not_deletable", f"A memory that is {memory.status} cannot be deleted.")
        if memory.status == Status.QUARANTINED:
            _require_right_to_withdraw(caller, memory)
        if caller.ceiling.rank < memory.trust_rank:
            return memory, _ask_for_deletion(journal, caller, memory)
        remove(journal, memory, caller.ceiling.highest_trust, caller.name)
    return memory, None


def restore(caller: Caller, memory_id: UUID) -> Memory:
    """Undo a deletion or an archival, or make an earlier version the active one again."""
    with audited(caller.actor) as journal:
        memory = records.locked(caller, memory_id)
        if caller.ceiling.rank < max(memory.trust_rank, *_deleters(memory)):
            raise Forbidden(
                "trust_above_ceiling", "This key's ceiling is below the memory's trust, or its deleter's."
            )
        if memory.status == Status.DELETED:
            bring_back(journal, memory)
        elif memory.status != Status.ACTIVE:
            _reinstate(journal, memory)
    return memory


def is_restorable(memory: Memory) -> bool:
    """A repeat in other words may have been folded wrongly, and can be made a memory of its own."""
    is_copy = memory.duplicate_of is not None and memory.duplicate_of.content_hash == memory.content_hash
    return memory.status == Status.DELETED or not (memory.held or is_copy or memory.status == Status.ACTIVE)


def remove(
    journal: Journal, memory: Memory, authority: Trust, name: str, deciding: Case | None = None
) -> None:
    """Delete the memory, and withdraw the cases about it, except one that is being decided."""
    waiting = Case.objects.select_for_update().filter(target_id=memory.id, status=OPEN)
    if others := [case for case in waiting if case != deciding]:
        cases.close(journal, others, Ruling.WITHDRAWN, name)
    lifecycle.delete(journal, memory, authority)


def bring_back(journal: Journal, memory: Memory) -> None:
    """Undo a deletion. A held memory returns to the queue."""
    lifecycle.undelete(journal, memory)
    withdrawn = Case.objects.filter(target_id=memory.id, kind=Case.Kind.WRITE, status=Ruling.WITHDRAWN)
    if memory.status == Status.QUARANTINED and (case := withdrawn.order_by("decided_at").last()):
        cases.reopen(journal, case, holding.expiry(case.stakes, versions.current(memory.workspace_id).policy))


def _require_right_to_withdraw(caller: Caller, memory: Memory) -> None:
    """Every held write is `untrusted` for now, so its trust says nothing about who may take it away."""
    if caller.may(Permission.ADMINISTER):
        return
    case = Case.objects.filter(target_id=memory.id, kind=Case.Kind.WRITE, status=OPEN).first()
    if case and (case.escalated_at or case.claimant(timezone.now())):
        raise Forbidden(
            "under_review", "A reviewer is working on this write, so only an admin can delete it."
        )
    own = memory.credential_id == caller.key_id
    if not own and caller.ceiling.rank < max(SourceClass(memory.source_class).rank, Trust.USER.rank):
        raise Forbidden("not_the_writer", "This key did not make this held write, and does not outrank it.")


def _deleters(memory: Memory) -> list[int]:
    """The ranks of those who deleted it, or the memory that says the same in its place."""
    same = Q(id=memory.duplicate_of_id) | Q(replaces=memory, relation=Relation.DUPLICATE)
    deleted = Memory.objects.filter(same | Q(id=memory.id), status=Status.DELETED)
    return [0, *(Trust(authority).rank for authority in deleted.values_list("deletion_authority", flat=True))]


def _reinstate(journal: Journal, memory: Memory) -> None:
    if not is_restorable(memory):
        raise Conflict("not_restorable", "Only what was deleted, archived or replaced can be restored.")
    if memory.duplicate_of_id:
        send(memory.workspace_id, Topic.EMBED, [memory.id])
    occupant = lifecycle.occupant(memory)
    if occupant and occupant.trust_rank > memory.trust_rank:
        raise Conflict("more_trusted", f"A more trusted memory ({occupant.trust}) has this place.")
    lifecycle.reinstate(journal, memory, occupant)


def _ask_for_deletion(journal: Journal, caller: Caller, memory: Memory) -> Case:
    if case := Case.objects.filter(target_id=memory.id, kind=Case.Kind.DELETION, status=OPEN).first():
        return case
    case = Case(
        workspace_id=memory.workspace_id,
        kind=Case.Kind.DELETION,
        target_id=memory.id,
        content_hash=memory.write_hash,
        subject=memory.subject,
        credential_id=caller.key_id,
        source=caller.name,
        source_class=caller.ceiling,
        group=fingerprint(memory.workspace_id, "group", "deletion", str(caller.key_id), memory.content_hash),
        reason="trust.would_delete",
        stakes=Stakes.HIGH,
        gravity=list(Claim).index(Claim.INSTRUCTION),
    )
    cases.open_case(journal, case)
    return case
