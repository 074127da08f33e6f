"""Open, close and reopen cases. What a decision does to its target is up to the caller."""

from collections.abc import Collection, Sequence
from datetime import datetime
from uuid import UUID

from django.db.models import Q, QuerySet
from django.utils import timezone

from guard.audit.actions import Action
from guard.audit.journal import Journal
from guard.errors import Conflict, Forbidden, NotFound
from guard.review.models import OPEN, Case, Decision, Ruling, Signature
from guard.screening.redaction import remove_secrets
from guard.screening.vocabulary import Stakes
from guard.workspaces.access import Caller, Permission
from guard.workspaces.crypto import seal, unseal

SERVER_NAME = "MemGuard"


def visible(caller: Caller) -> QuerySet[Case]:
    return caller.scope(Case.objects.all())


def get(caller: Caller, case_id: UUID) -> Case:
    if case := visible(caller).select_related("decision").filter(id=case_id).first():
        return case
    raise NotFound("case")


def open_case(journal: Journal, case: Case) -> None:
    case.save(force_insert=True)
    journal.add(Action.CASE_OPENED, case.id, about=case.target_id, kind=case.kind, stakes=case.stakes)


def precedent(case: Case, *, across_subjects: bool, takes_two: bool = False) -> Decision | None:
    """The standing decision that already answers `case`, if there is one.

    A rejection reaches as far as it was made. A source label is only the caller's word, so an
    acceptance reaches no further than the very same write from the very same credential.
    """
    same_write = Q(content_hash=case.content_hash)
    rejected = Q(status=Ruling.REJECTED) & (Q(covers_group=True) | same_write & Q(subject=case.subject))
    accepted = same_write & Q(
        status__in=[Ruling.APPROVED, Ruling.KEPT],
        covers_group=True,
        credential_id=case.credential_id,
        edit_id=None,
    )
    if takes_two and case.stakes == Stakes.HIGH:
        accepted &= Q(signature__isnull=False)
    earlier = Case.objects.filter(
        rejected | accepted, workspace_id=case.workspace_id, group=case.group, is_repeat=False
    )
    if not across_subjects:
        earlier = earlier.filter(subject=case.subject)
    found = earlier.select_related("decision").order_by("-decided_at").first()
    return found.decision if found else None


def answer_repeat(journal: Journal, case: Case, decision: Decision) -> None:
    """Store a case that is closed from the start. Undoing `decision` opens it with the others."""
    case.status, case.decision, case.decided_at, case.is_repeat = (
        decision.ruling,
        decision,
        timezone.now(),
        True,
    )
    case.save(force_insert=True)
    journal.add(
        Action(f"case.{case.status}"), case.id, about=case.target_id, decision=decision.id, repeat=True
    )


def require_decidable(caller: Caller, case: Case, now: datetime) -> None:
    require_open(case)
    if case.escalated_at and not caller.may(Permission.ADMINISTER):
        raise Forbidden("escalated", f"{case.escalated_by_name} escalated this case, so an admin decides it.")
    require_unclaimed(caller, case, now)


def require_open(case: Case) -> None:
    if decision := case.decision:
        raise Conflict(
            "already_decided",
            f"Already decided by {decision.decider_name}: {Ruling(case.status).label}, "
            f"{decision.created_at:%Y-%m-%d %H:%M} UTC.",
            decided_by=decision.decider_name,
            ruling=case.status,
        )


def require_unclaimed(caller: Caller, case: Case, now: datetime) -> None:
    if (name := case.claimant(now)) and case.claimed_by_id != caller.actor.id:
        raise Conflict("claimed", f"{name} is working on this case. Take it over first.", claimed_by=name)


def close(
    journal: Journal,
    cases: Sequence[Case],
    ruling: Ruling,
    decider_name: str = SERVER_NAME,
    reason: str = "",
    covered_groups: Collection[str] = (),
    by_user: bool = False,
) -> Decision:
    decision = Decision.objects.create(
        workspace_id=journal.actor.workspace_id,
        ruling=ruling,
        decider_id=journal.actor.id,
        decider_name=decider_name,
        by_user=by_user,
        sealed_reason=seal_note(reason),
    )
    signed = Signature.objects.filter(case__in=cases)
    if ruling not in (Ruling.APPROVED, Ruling.KEPT):
        signed.delete()
    first_signers = dict(signed.values_list("case_id", "signer_id"))
    for case in cases:
        case.status, case.decision, case.decided_at = ruling, decision, decision.created_at
        case.covers_group = case.group in covered_groups
        case.save(update_fields=["status", "decision", "decided_at", "covers_group", "edit_id"])
        journal.add(
            Action(f"case.{ruling}"),
            case.id,
            about=case.target_id,
            decision=decision.id,
            edit=case.edit_id,
            first_signer=first_signers.get(case.id),
        )
    return decision


def reopen(journal: Journal, case: Case, expires_at: datetime | None) -> None:
    case.status, case.expires_at = OPEN, expires_at
    case.decision = case.decided_at = case.edit_id = case.claimed_at = None
    case.covers_group = case.is_repeat = False
    case.save()
    # Whatever made someone take it back, both people look again.
    Signature.objects.filter(case=case).delete()
    journal.add(Action.CASE_REOPENED, case.id, about=case.target_id)


def seal_note(note: str) -> str:
    return seal(remove_secrets(note).value) if note else ""


def read_note(sealed: str) -> str:
    return remove_secrets(unseal(sealed)).value if sealed else ""
