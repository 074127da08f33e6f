"""Erase a memory for good."""

from uuid import UUID

from django.db.models import Q

from guard.audit.actions import Action
from guard.audit.journal import audited
from guard.conversations import trajectory
from guard.erasure.turns import erase_copies
from guard.memories import records
from guard.memories.locks import lock_for_erasure, lock_subjects
from guard.memories.models import Contact, Derivation, Memory, Status
from guard.review.models import Case, Decision
from guard.screening.vocabulary import Trust
from guard.workspaces.access import Caller


def erase(caller: Caller, memory_id: UUID) -> list[UUID]:
    """Remove every version, repeat, edit and copy within the subject, with their vectors, cases and contacts.

    Turns that hold the text are blanked. Audit events and receipts stay: they hold only ids.
    Returns the ids erased.
    """
    subject = records.get(caller, memory_id).subject
    with audited(caller.actor) as journal:
        lock_for_erasure(caller.workspace_id)
        lock_subjects(caller.workspace_id, [subject])
        ids = _family(records.get(caller, memory_id))
        doomed = Memory.objects.filter(id__in=ids)
        tokens = {token for held in doomed.values_list("contact_tokens", flat=True) for token in held}
        tokens |= erase_copies(list(doomed))
        # A pending child is about to lose the parent whose trust it would inherit.
        orphans = Memory.objects.filter(status=Status.PENDING, parent_links__parent__in=ids)
        orphans.update(inherited_trust=Trust.UNTRUSTED)
        doomed.delete()
        _erase_cases(ids)
        others = Memory.objects.filter(
            workspace_id=caller.workspace_id, subject=subject, contact_tokens__overlap=list(tokens)
        )
        in_use = {token for held in others.values_list("contact_tokens", flat=True) for token in held}
        turns = trajectory.of_subject(caller.workspace_id, subject).filter(
            contact_tokens__overlap=list(tokens)
        )
        in_use |= {token for held in turns.values_list("contact_tokens", flat=True) for token in held}
        Contact.objects.filter(token__in=tokens - in_use).delete()
        for id_ in ids:
            journal.add(Action.MEMORY_ERASED, id_)
    return ids


def _family(memory: Memory) -> list[UUID]:
    """Everything under the same key, its edits, and copies that have no key. Other keys are other facts."""
    of_subject = Memory.objects.filter(workspace_id=memory.workspace_id, subject=memory.subject)
    edits = Derivation.objects.filter(basis=Derivation.Basis.EDITED)
    ids: set[UUID] = set()
    found = {memory.id}
    while found != ids:
        ids = found
        known = of_subject.filter(id__in=ids)
        related = (
            Q(id__in=ids)
            | Q(id__in=known.exclude(unverified_part=None).values("unverified_part"))
            | Q(key="", content_hash__in=known.values("content_hash"))
            | Q(id__in=edits.filter(child_id__in=ids).values("parent_id"))
            | Q(id__in=edits.filter(parent_id__in=ids).values("child_id"))
        )
        found = set(
            of_subject.filter(related | Q(key=memory.key) if memory.key else related).values_list(
                "id", flat=True
            )
        )
    return sorted(ids)


def _erase_cases(ids: list[UUID]) -> None:
    cases = Case.objects.filter(target_id__in=ids)
    # A reviewer's note may quote the text.
    Decision.objects.filter(id__in=cases.values("decision_id")).update(sealed_reason="")
    cases.delete()
