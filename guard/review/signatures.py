"""The first of two approvals."""

from collections.abc import Iterable
from uuid import UUID

from django.db.models import Q, QuerySet

from guard.audit.actions import Action
from guard.audit.journal import Journal
from guard.review.models import OPEN, Case, Signature
from guard.workspaces import people
from guard.workspaces.models import Role

SIGNING_ROLES = (Role.REVIEWER, Role.ADMIN)


def standing(workspace_id: UUID) -> QuerySet[Signature]:
    """While its case is open, a signature counts only as long as its signer may review."""
    counts = people.in_office(workspace_id, "signer_id", *SIGNING_ROLES) | ~Q(case__status=OPEN)
    return Signature.objects.filter(counts, workspace_id=workspace_id)


def of(workspace_id: UUID, cases: Iterable[Case]) -> dict[UUID, Signature]:
    return {one.case_id: one for one in standing(workspace_id).filter(case__in=list(cases))}


def withdraw(journal: Journal, signatures: QuerySet[Signature]) -> None:
    for case_id, signer_id in signatures.values_list("case_id", "signer_id"):
        journal.add(Action.CASE_UNSIGNED, case_id, signer=signer_id)
    signatures.delete()
