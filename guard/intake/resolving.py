"""Settle a conflict by choice, and take a settlement back."""

from dataclasses import dataclass
from uuid import UUID

from django.utils import timezone

from guard.audit.actions import Action
from guard.audit.journal import audited
from guard.errors import Conflict, Forbidden, Invalid
from guard.intake import composing, cosigning
from guard.memories import conflicts, records, vault
from guard.memories.locks import hold_off_erasure, lock_subjects
from guard.memories.models import ConflictCase, Making, Resolution
from guard.workspaces.access import Caller, Permission

CHOICES = [resolution for resolution in Resolution if resolution is not Resolution.OPEN]
MAX_MERGED_LENGTH = 2000


@dataclass(frozen=True)
class Plan:
    case: ConflictCase
    resolution: Resolution
    merge: composing.Composition | None


def prepare(caller: Caller, case_id: UUID, resolution: Resolution, content: str = "") -> Plan:
    """`content` is the merged text, which is screened here, outside a transaction."""
    case = _permitted(caller, case_id)
    if content and resolution is not Resolution.MERGE:
        raise Invalid("content_without_merge", "Only a merge takes a text.")
    return Plan(case, resolution, _merge(caller, case, content) if resolution is Resolution.MERGE else None)


def settle(caller: Caller, plan: Plan) -> ConflictCase:
    """An earlier settlement, the server's too, can be overruled."""
    with audited(caller.actor) as journal:
        hold_off_erasure(caller.workspace_id)
        case = _locked(caller, plan.case)
        if case.resolution == plan.resolution and plan.merge is None:
            return case
        merged = composing.store(plan.merge) if plan.merge else None
        conflicts.arrange(journal, case, plan.resolution, merged)
        conflicts.record(journal, case, plan.resolution, conflicts.Ground.CHOICE, caller.name)
    return case


def undo(caller: Caller, case_id: UUID) -> ConflictCase:
    """Go back to the settlement before the last, or else open the conflict with both sides active."""
    case = _permitted(caller, case_id)
    with audited(caller.actor) as journal:
        case = _locked(caller, case)
        if not (standing := list(case.settlements.filter(undone_at=None))):
            raise Conflict("nothing_to_undo", "This conflict has not been settled.")
        last, before = standing.pop(), next(reversed(standing), None)
        resolution = Resolution(before.resolution if before else Resolution.OPEN)
        if before and resolution is Resolution.MERGE and (before.merged is None or before.merged.held):
            raise Conflict("moved_on", "The merged memory that this would bring back is gone.")
        conflicts.arrange(journal, case, resolution, before.merged if before else None)
        case.save(update_fields=["resolution", "merged"])
        last.undone_at, last.undone_by_name = timezone.now(), caller.name
        last.save(update_fields=["undone_at", "undone_by_name"])
        journal.add(Action.CONFLICT_UNDONE, case.id, resolution=resolution)
    return case


def _permitted(caller: Caller, case_id: UUID) -> ConflictCase:
    case = conflicts.get(caller, case_id)
    if not caller.may(Permission.REVIEW):
        caller.require(Permission.WRITE)
        if caller.ceiling.rank < max(case.old.trust_rank, case.new.trust_rank):
            raise Forbidden("trust_above_ceiling", "This key's ceiling is below the trust of one of the two.")
    records.require_writable(caller, case.old)
    return case


def _locked(caller: Caller, case: ConflictCase) -> ConflictCase:
    lock_subjects(caller.workspace_id, [case.subject])
    return conflicts.get(caller, case.id)


def _merge(caller: Caller, case: ConflictCase, content: str) -> composing.Composition:
    sides, is_reviewer = [case.old, case.new], caller.may(Permission.REVIEW)
    if case.old.space_id and not is_reviewer:
        raise Forbidden("role", "In a space, only a reviewer may merge.")
    if any(side.key for side in sides):
        raise Invalid("merge_under_key", "A memory under a key is changed by writing to that key.")
    if not content.strip():
        raise Invalid("content_required", "A merge needs the merged text.")
    if content in (write.content for write in vault.reveal(sides).values()):
        raise Invalid("merge_unchanged", "That is the text of one of the two. Keep that one instead.")
    merge = composing.compose(
        sides, content, Making.MERGE, case.new.memory_type or case.old.memory_type, own_words=not is_reviewer
    )
    cosigning.require_ordinary(caller, merge.draft.cleared.content)
    return merge
