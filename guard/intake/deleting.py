"""Delete a memory reversibly, and bring one back."""

from collections.abc import Mapping, Sequence
from typing import Any
from uuid import UUID

from django.db.models import Q, QuerySet
from django.utils import timezone

from classifier.vocabulary import Relation
from guard.audit.journal import Journal, audited
from guard.errors import Conflict, Forbidden, Invalid
from guard.intake import holding
from guard.memories import freezes, lifecycle, records
from guard.memories.locks import lock_subjects
from guard.memories.models import Memory, Status
from guard.outbox.delivery import Topic, send
from guard.policy import versions
from guard.review import cases
from guard.review.models import OPEN, Case, Ruling
from guard.screening.vocabulary import Claim, SourceClass, Stakes, Trust
from guard.workspaces import spaces
from guard.workspaces.access import Caller, Permission
from guard.workspaces.crypto import fingerprint

MAX_AT_ONCE = 500
FILTERS = {
    "ids": "id__in",
    "subject": "subject",
    "conversation": "conversation",
    "key": "key",
    "source": "source",
    "source_class": "source_class",
}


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
        _require_right_to_restore(caller, memory)
        if memory.status == Status.DELETED:
            bring_back(journal, memory)
        elif memory.status != Status.ACTIVE:
            _reinstate(journal, memory)
    return memory


def matching(caller: Caller, filters: Mapping[str, Any]) -> QuerySet[Memory]:
    """The memories and earlier versions that meet every filter. Held writes are left to their reviewers."""
    if not filters or not all(filters.values()) or filters.keys() - FILTERS.keys():
        raise Invalid("filter", f"Give at least one filter, and none that is empty: {', '.join(FILTERS)}.")
    wanted = {FILTERS[name]: value for name, value in filters.items()}
    if subject := filters.get("subject"):
        caller.require_subject(subject)
        if "key" in wanted:
            wanted["key"] = records.stored_key(caller.workspace_id, subject, wanted["key"])
    # A match would tell a closed memory's key or source.
    rows = records.visible(caller) if filters.keys() & {"key", "source"} else records.known(caller)
    standing = [Status.ACTIVE, Status.SUPERSEDED, Status.ARCHIVED]
    return caller.scope(rows).filter(**wanted, status__in=standing, duplicate_of=None)


def within_authority(caller: Caller, memories: QuerySet[Memory]) -> QuerySet[Memory]:
    writable = [space for space, access in spaces.with_access(caller) if access == spaces.Access.WRITE]
    trusts = [trust for trust in Trust if trust.rank <= caller.ceiling.rank]
    return memories.filter(Q(space=None) | Q(space__in=writable), trust__in=trusts)


def delete_many(caller: Caller, filters: Mapping[str, Any]) -> list[UUID]:
    """Delete the newest matches. What outranks the caller stays, with no case to flood the queue."""
    freezes.require_unfrozen(caller)
    rows = within_authority(caller, matching(caller, filters))
    deleted = []
    with audited(caller.actor) as journal:
        chosen = dict(rows.order_by("-sequence").values_list("id", "subject")[:MAX_AT_ONCE])
        lock_subjects(caller.workspace_id, chosen.values())
        for id_ in chosen:
            # Fetched one by one, since deleting one can change another that quotes it.
            if memory := rows.filter(id=id_).first():
                remove(journal, memory, caller.ceiling.highest_trust, caller.name)
                deleted.append(id_)
    return deleted


def restore_many(caller: Caller, ids: Sequence[UUID]) -> list[UUID]:
    """Undo the deletion of all of these or none. One that is not deleted is left as it is."""
    restored = []
    with audited(caller.actor) as journal:
        found = records.get_all_known(caller, list(set(ids)))
        lock_subjects(caller.workspace_id, [memory.subject for memory in found])
        for one in sorted(found, key=lambda memory: memory.sequence):
            if (memory := records.locked(caller, one.id)).status == Status.DELETED:
                _require_right_to_restore(caller, memory)
                bring_back(journal, memory)
                restored.append(memory.id)
    return restored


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


def _require_right_to_restore(caller: Caller, memory: Memory) -> None:
    if caller.ceiling.rank < max(memory.trust_rank, *_deleters(memory)):
        raise Forbidden(
            "trust_above_ceiling", "This key's ceiling is below the memory's trust, or its deleter's."
        )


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
