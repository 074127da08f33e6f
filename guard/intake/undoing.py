"""Take a decision back: its cases open again, and their memories are as they were."""

from uuid import UUID

from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from guard.audit.actions import Action
from guard.audit.journal import Journal, audited
from guard.errors import Conflict, Forbidden, NotFound
from guard.intake import deleting, holding
from guard.memories import freezes, lifecycle
from guard.memories.locks import lock_subjects
from guard.memories.models import Memory, Status
from guard.policy import versions
from guard.review import cases, signatures
from guard.review.models import OPEN, SIGNED, Case, Decision, Ruling, Signature
from guard.screening.policy import Policy
from guard.screening.vocabulary import Trust
from guard.workspaces.access import Caller, Permission


def undo(caller: Caller, decision_id: UUID) -> list[Case]:
    """Return the reopened cases, which include the repeats that the decision answered since.

    Cases for which it was only the first approval lose that signature, and are returned too.
    """
    freezes.require_unfrozen(caller)
    policy = versions.current(caller.workspace_id).policy
    decided = Case.objects.filter(workspace_id=caller.workspace_id, decision_id=decision_id)
    signed = Signature.objects.filter(
        workspace_id=caller.workspace_id, decision_id=decision_id, case__status=OPEN
    )
    with audited(caller.actor) as journal:
        subjects = {*decided.values_list("subject", flat=True), *signed.values_list("subject", flat=True)}
        lock_subjects(caller.workspace_id, subjects)
        decision = _lock_undoable(caller, decision_id, subjects)
        # Newest first, so that each memory gives back the place that it took.
        chosen = list(decided.select_for_update().order_by("-created_at"))
        if not {case.subject for case in chosen} <= subjects:
            raise Conflict("try_again", "A repeat arrived at this moment. Undo again.")
        unsigned = [one.case for one in signed.select_related("case")]
        if decision.ruling == SIGNED and not unsigned:
            raise Conflict(
                "moved_on", "This signature was seconded or replaced since. Undo it from its case."
            )
        signatures.withdraw(journal, signed)
        for edit in Memory.objects.filter(id__in=[case.edit_id for case in chosen if case.edit_id]):
            lifecycle.revert(journal, edit)
            lifecycle.reject(journal, edit)
        for case in chosen:
            _reverse(journal, caller, case, policy)
        decision.undone_at = timezone.now()
        decision.save(update_fields=["undone_at"])
        journal.add(Action.DECISION_UNDONE, decision.id, cases=len(chosen) + len(unsigned))
    return chosen[::-1] + unsigned


def own_decisions(caller: Caller) -> QuerySet[Decision]:
    """The caller's standing decisions, newest first."""
    mine = Decision.objects.filter(
        workspace_id=caller.workspace_id, decider_id=caller.actor.id, undone_at=None
    )
    waiting = Signature.objects.filter(decision=OuterRef("id"), case__status=OPEN)
    mine = mine.exclude(~Exists(waiting), ruling=SIGNED)
    return mine.exclude(ruling=Ruling.WITHDRAWN).order_by("-created_at")


def signed_first(caller: Caller, decision: Decision) -> bool:
    """Whether the decision rests on the caller's signature throughout, so that it is theirs to undo too."""
    decided = list(decision.cases.filter(is_repeat=False).values_list("signature__signer_id", flat=True))
    return set(decided) == {caller.actor.id} and not decision.signatures.exists()


def _lock_undoable(caller: Caller, decision_id: UUID, subjects: set[str]) -> Decision:
    decisions = Decision.objects.select_for_update().filter(workspace_id=caller.workspace_id)
    decision = decisions.filter(id=decision_id).first()
    if decision is None:
        raise NotFound("decision")
    for subject in subjects:
        caller.require_subject(subject)
    if decision.undone_at:
        raise Conflict("already_undone", "This decision was already undone.")
    if decision.ruling == Ruling.WITHDRAWN:
        raise Conflict("withdrawn", "The memory was deleted. Restore it to open its case again.")
    mine = decision.decider_id == caller.actor.id or signed_first(caller, decision)
    if not (mine or decision.ruling == Ruling.EXPIRED or caller.may(Permission.ADMINISTER)):
        raise Forbidden(
            "not_the_decider", f"Only {decision.decider_name} or an admin can undo this decision."
        )
    return decision


def _reverse(journal: Journal, caller: Caller, case: Case, policy: Policy) -> None:
    if Case.objects.filter(target_id=case.target_id, kind=case.kind, created_at__gt=case.created_at).exists():
        raise Conflict("newer_case", "There is a newer case about the same memory. Use that one instead.")
    memory = Memory.objects.get(id=case.target_id)
    ruling, deleted_with = case.status, memory.deletion_authority
    cases.reopen(journal, case, holding.expiry(case.stakes, policy))
    if case.kind == Case.Kind.WRITE:
        memory.reasons = [reason for reason in memory.reasons if not reason.startswith("review.")]
        lifecycle.revert(journal, memory)
        # Someone deleted it since, and undoing an approval does not undo that.
        if deleted_with:
            deleting.remove(journal, memory, Trust(deleted_with), caller.name)
    elif ruling == Ruling.APPROVED and memory.status == Status.DELETED:
        deleting.bring_back(journal, memory)
