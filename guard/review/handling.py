"""Pass an open case between people: claim, release, escalate."""

from uuid import UUID

from django.utils import timezone

from guard.audit.actions import Action
from guard.audit.journal import audited
from guard.errors import Conflict, Invalid, NotFound
from guard.review import cases
from guard.review.models import Case
from guard.screening.vocabulary import Stakes
from guard.workspaces.access import Caller


def claim(caller: Caller, case_id: UUID, *, take_over: bool = False) -> Case:
    with audited(caller.actor) as journal:
        case, now = _lock_open(caller, case_id), timezone.now()
        if not take_over:
            cases.require_unclaimed(caller, case, now)
        case.claimed_by_id, case.claimed_by_name, case.claimed_at = caller.actor.id, caller.name, now
        case.save()
        journal.add(Action.CASE_CLAIMED, case.id, about=case.target_id)
    return case


def release(caller: Caller, case_id: UUID) -> Case:
    with audited(caller.actor) as journal:
        case = _lock_open(caller, case_id)
        cases.require_unclaimed(caller, case, timezone.now())
        if case.claimed_at:
            case.claimed_at = None
            case.save()
            journal.add(Action.CASE_RELEASED, case.id, about=case.target_id)
    return case


def escalate(caller: Caller, case_id: UUID, note: str) -> Case:
    """Hand the case to the admins. It moves to the top of the queue and no longer expires."""
    if not note.strip():
        raise Invalid("reason_required", "Say why this case needs an admin.")
    sealed = cases.seal_note(note)
    with audited(caller.actor) as journal:
        case, now = _lock_open(caller, case_id), timezone.now()
        if case.escalated_at:
            raise Conflict("already_escalated", f"{case.escalated_by_name} already escalated this case.")
        cases.require_unclaimed(caller, case, now)
        case.escalated_at, case.escalated_by_name, case.sealed_escalation_note = now, caller.name, sealed
        case.stakes, case.expires_at, case.claimed_at = Stakes.HIGH, None, None
        case.save()
        journal.add(Action.CASE_ESCALATED, case.id, about=case.target_id)
    return case


def _lock_open(caller: Caller, case_id: UUID) -> Case:
    case = cases.visible(caller).select_for_update().filter(id=case_id).first()
    if case is None:
        raise NotFound("case")
    cases.require_open(case)
    return case
