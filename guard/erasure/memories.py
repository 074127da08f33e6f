"""Erase a memory for good."""

from uuid import UUID

from django.db.models import Q

from classifier.vocabulary import Relation
from guard.audit.actions import Action
from guard.audit.journal import audited
from guard.conversations import recording, runs
from guard.erasure.turns import erase_copies
from guard.memories import lifecycle, records
from guard.memories.locks import lock_for_erasure, lock_subjects
from guard.memories.models import Derivation, Making, Memory, Status
from guard.review.models import Case, Decision
from guard.screening.vocabulary import Trust
from guard.workspaces.access import Caller


def erase(caller: Caller, memory_id: UUID) -> list[UUID]:
    """Remove every version, repeat, edit and copy within the subject, with their vectors, cases and contacts.

    Turns that hold the text are blanked. Audit events and receipts stay: they hold only ids.
    Returns the ids erased.
    """
    subject = records.get_known(caller, memory_id).subject
    with audited(caller.actor) as journal:
        lock_for_erasure(caller.workspace_id)
        lock_subjects(caller.workspace_id, [subject])
        ids = _family(records.get_known(caller, memory_id))
        doomed = Memory.objects.filter(id__in=ids)
        tokens = {token for held in doomed.values_list("contact_tokens", flat=True) for token in held}
        tokens |= erase_copies(list(doomed))
        # A pending child is about to lose the parent whose trust it would inherit.
        orphans = Memory.objects.filter(status=Status.PENDING, parent_links__parent__in=ids)
        orphans.update(inherited_trust=Trust.UNTRUSTED)
        for retelling in doomed.filter(making__in=[Making.COMPACTION, Making.MERGE]).exclude(
            status=Status.SUPERSEDED
        ):
            lifecycle.release_sources(journal, retelling)
        runs.outdate_summaries([id_ for id_ in ids if id_ != memory_id])
        doomed.delete()
        _erase_cases(ids)
        recording.drop_unused_contacts(caller.workspace_id, subject, tokens)
        for id_ in ids:
            journal.add(Action.MEMORY_ERASED, id_)
    return ids


def _family(memory: Memory) -> list[UUID]:
    """Everything under its key, its repeats and edits, keyless copies, and what quotes any of those.

    Other keys are other facts, and so is a memory that it was only in conflict with.
    """
    of_subject = Memory.objects.filter(workspace_id=memory.workspace_id, subject=memory.subject)
    edits = Derivation.objects.filter(basis=Derivation.Basis.EDITED)
    quotes = Derivation.objects.filter(basis=Derivation.Basis.QUOTED)
    ids: set[UUID] = set()
    found = {memory.id}
    if memory.making == Making.COMPACTION:
        # A pattern has no words but its episodes'.
        found.update(quotes.filter(child=memory).values_list("parent_id", flat=True))
    same_key = Q(key=memory.key) & (Q(space=memory.space_id) | Q(content_hash=memory.content_hash))
    while found != ids:
        ids = found
        known = of_subject.filter(id__in=ids)
        related = (
            Q(id__in=ids)
            | Q(id__in=known.exclude(unverified_part=None).values("unverified_part"))
            | Q(key="", content_hash__in=known.values("content_hash"))
            | Q(replaces__in=ids, relation=Relation.DUPLICATE)
            | Q(id__in=known.filter(relation=Relation.DUPLICATE, replaces__key="").values("replaces"))
            | Q(duplicate_of__in=ids)
            | Q(id__in=known.filter(duplicate_of__key="").values("duplicate_of"))
            | Q(id__in=quotes.filter(parent_id__in=ids).values("child_id"))
            | Q(id__in=edits.filter(child_id__in=ids).values("parent_id"))
            | Q(id__in=edits.filter(parent_id__in=ids).values("child_id"))
        )
        found = set(
            of_subject.filter(related | same_key if memory.key else related).values_list("id", flat=True)
        )
    return sorted(ids)


def _erase_cases(ids: list[UUID]) -> None:
    cases = Case.objects.filter(target_id__in=ids)
    # A reviewer's note may quote the text.
    Decision.objects.filter(id__in=cases.values("decision_id")).update(sealed_reason="")
    cases.delete()
