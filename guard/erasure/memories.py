"""Erase a memory for good."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import groupby
from uuid import UUID

from django.db.models import Q

from classifier.vocabulary import Relation
from guard.audit.actions import Action
from guard.audit.journal import Journal, audited
from guard.conversations import recording, runs
from guard.erasure import skills, tables, traces, turns
from guard.erasure.quotes import Quotes
from guard.memories import lifecycle, records, vault
from guard.memories.locks import draining, lock_for_erasure, lock_subjects
from guard.memories.models import ConflictCase, Derivation, Making, Memory, Status
from guard.review.models import Case
from guard.screening.vocabulary import Trust
from guard.skills.models import Version
from guard.skills.records import lock_name
from guard.workspaces.access import Caller


@dataclass(frozen=True)
class Reach:
    """What goes with some memories of one subject."""

    own: list[UUID]
    # What was derived from them under other subjects, with whose it is.
    elsewhere: dict[UUID, str]
    versions: list[Version]

    @property
    def ids(self) -> list[UUID]:
        return sorted([*self.own, *self.elsewhere])

    @property
    def locks(self) -> list[str]:
        return [*self.elsewhere.values(), *(lock_name(version.name) for version in self.versions)]


def reach(workspace_id: UUID, subject: str, ids: Collection[UUID], versions: Collection[UUID] = ()) -> Reach:
    elsewhere = derived_elsewhere(subject, Q(parent__in=ids))
    made = skills.made_from(workspace_id, [*ids, *elsewhere])
    return Reach(list(ids), elsewhere, skills.with_descendants(workspace_id, {*made, *versions}))


def derived_elsewhere(subject: str, first_links: Q) -> dict[UUID, str]:
    """Other subjects' memories at the end of these links, with their repeats and descendants."""
    found: dict[UUID, str] = {}
    links = Derivation.objects.exclude(child__subject=subject)
    fresh = dict(links.filter(first_links).values_list("child_id", "child__subject"))
    while fresh:
        found |= fresh
        following = [
            *links.filter(parent__in=list(fresh)).values_list("child_id", "child__subject"),
            *Memory.objects.filter(duplicate_of__in=list(fresh)).values_list("id", "subject"),
        ]
        fresh = {id_: owner for id_, owner in following if id_ not in found}
    return found


def preview(caller: Caller, memory_id: UUID) -> Reach:
    memory = records.get_known(caller, memory_id)
    return reach(caller.workspace_id, memory.subject, _family(memory))


def erase(caller: Caller, memory_id: UUID) -> list[UUID]:
    """Remove every version, repeat, edit and copy, with their vectors, cases, contacts and skills.

    Turns that hold the text are blanked. Audit events and receipts stay: they hold only ids.
    Returns the ids erased.
    """
    workspace_id, subject = caller.workspace_id, records.get_known(caller, memory_id).subject
    # A worker that is reading the text would otherwise cache an answer about it afterwards.
    with draining(workspace_id, [subject]), audited(caller.actor) as journal:
        lock_for_erasure(workspace_id)
        found = preview(caller, memory_id)
        lock_subjects(workspace_id, [subject, *found.locks])
        _detach(journal, found.ids, but=memory_id)
        remove(journal, found, found.ids)
        traces.forget_replies(workspace_id)
    return found.ids


def remove_chunk(journal: Journal, found: Reach) -> Counter[str]:
    """For a subject that is going altogether: only other subjects' stores need mending."""
    _detach(journal, list(found.elsewhere))
    return remove(journal, found, list(found.elsewhere))


def remove(journal: Journal, found: Reach, singly: Sequence[UUID]) -> Counter[str]:
    """Each memory in `singly` is of a subject who stays, and takes its turns and contact values along."""
    workspace_id, ids = journal.actor.workspace_id, found.ids
    skills.erase(journal, [version.id for version in found.versions])
    memories = Memory.objects.defer("terms")
    turns.erase_retellings(workspace_id, list(memories.filter(id__in=ids).exclude(space=None)))
    tokens = {}
    for subject, group in groupby(
        memories.filter(id__in=singly).order_by("subject"), lambda one: one.subject
    ):
        theirs = list(group)
        tokens[subject] = turns.erase_copies(theirs).union(*(one.contact_tokens for one in theirs))
    cases = Case.objects.filter(target_id__in=ids).values_list("id", flat=True)
    # Reports count a case as waiting until the chain says otherwise.
    waiting = set(cases.filter(decision=None).values_list("target_id", flat=True))
    conflicts = ConflictCase.objects.filter(Q(old__in=ids) | Q(new__in=ids)).values_list("id", flat=True)
    counts = Counter(derived_memories=len(found.elsewhere), skills=len(found.versions))
    counts["cases"] = tables.delete(Case, workspace_id, list(cases))
    counts["conflicts"] = tables.delete(ConflictCase, workspace_id, list(conflicts))
    counts["memories"] = tables.delete(Memory, workspace_id, ids) - len(found.elsewhere)
    for subject, held in tokens.items():
        recording.drop_unused_contacts(workspace_id, subject, held)
    for id_ in sorted({*singly, *waiting}):
        journal.add(Action.MEMORY_ERASED, id_)
    return counts


def _detach(journal: Journal, ids: Sequence[UUID], but: UUID | None = None) -> None:
    """Leave the memories that stay in order. The summary that is `but` is not made again."""
    # A pending child is about to lose the parent whose trust it would inherit.
    orphans = Memory.objects.filter(status=Status.PENDING, parent_links__parent__in=ids)
    orphans.update(inherited_trust=Trust.UNTRUSTED)
    retellings = Memory.objects.filter(id__in=ids, making__in=[Making.COMPACTION, Making.MERGE])
    for retelling in retellings.exclude(status=Status.SUPERSEDED):
        lifecycle.release_sources(journal, retelling)
    runs.outdate_summaries([id_ for id_ in ids if id_ != but])


def _family(memory: Memory) -> set[UUID]:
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
        found |= _quoting_children(memory, found)
    return ids


def _quoting_children(memory: Memory, ids: set[UUID]) -> set[UUID]:
    """What the subject derived from these is a fact of its own, unless it repeats their words."""
    rows = Memory.objects.defer("terms").filter(workspace_id=memory.workspace_id, subject=memory.subject)
    if not (children := list(rows.filter(parent_links__parent__in=ids).exclude(id__in=ids))):
        return set()
    parents = list(rows.filter(id__in=ids))
    quotes, hashes = Quotes(parents), {parent.content_hash for parent in parents}
    said = vault.reveal(children)
    return {one.id for one in children if one.content_hash in hashes or quotes.within(said[one.id].content)}
