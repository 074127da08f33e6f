"""Make one memory out of others: a summary, a pattern or a merge. It gets the lowest of their trusts."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from guard.audit.journal import Journal
from guard.errors import Invalid
from guard.intake import holding
from guard.memories import graph, indexing, labelling, lifecycle, records, vault
from guard.memories.models import Derivation, Edge, Making, Memory, Passage
from guard.policy import versions
from guard.screening.classes import restricted
from guard.screening.decision import screen
from guard.screening.vocabulary import Trust, Verdict
from guard.screening.write import Write


@dataclass(frozen=True)
class Composition:
    draft: records.Draft
    parents: Sequence[Memory]
    passages: list[Passage]
    edges: list[Edge]

    @property
    def memory(self) -> Memory:
        return self.draft.memory


def compose(
    parents: Sequence[Memory], content: str, making: Making, memory_type: str = "", *, own_words: bool = False
) -> Composition:
    """Redact, screen and encode it, outside a transaction. `own_words` are typed, and by no reviewer."""
    weakest = min(parents, key=lambda parent: parent.trust_rank)
    trust, current = Trust(weakest.trust), versions.current(weakest.workspace_id)
    spoken = vault.reveal_one(weakest)
    write = Write(
        content,
        spoken.source_class,
        source=spoken.source,
        origin=spoken.origin,
        shared=spoken.shared,
        classes=restricted(one for parent in parents for one in parent.classes),
    )
    draft = records.draft(weakest.workspace_id, weakest.subject, write, "", weakest.credential_id)
    memory = draft.memory
    if not set(memory.value_hashes) <= {value for parent in parents for value in parent.value_hashes}:
        raise Invalid("new_value", "The text names an address, account or URL that neither memory does.")
    outcome = screen(replace(draft.cleared, inherited_trust=trust), current.policy, memory.findings)
    # A reviewer who accepted a parent has accepted what screening objects to in it.
    memory.reviewed = not own_words and any(parent.reviewed for parent in parents)
    if outcome.verdict is Verdict.BLOCK or (outcome.verdict.holds and not memory.reviewed):
        # Only a reviewer is told more than the code.
        why = outcome.reasons[0] if own_words else outcome.findings[0].hit.explanation
        raise Invalid("would_be_held", f"The text would be held: {why}")
    holding.judge(memory, draft.cleared, replace(outcome, trust=trust), current.number)
    memory.trust = memory.inherited_trust = trust
    memory.space_id, memory.making, memory.memory_type = weakest.space_id, making, memory_type
    memory.importance = max(parent.importance for parent in parents)
    memory.stated_at = max(parent.stated_at for parent in parents)
    passages = indexing.passages(memory, indexing.set_terms(memory, draft.cleared))
    return Composition(draft, parents, passages, graph.edges(memory))


def store(composition: Composition) -> Memory:
    """Store it as pending, for the caller to move on in the same transaction."""
    memory = composition.memory
    lineage = [
        Derivation(child=memory, parent=one, basis=Derivation.Basis.QUOTED) for one in composition.parents
    ]
    records.store([composition.draft], lineage)
    # A parent may have gained a class since it was read.
    parents = Memory.objects.filter(child_links__child=memory).values_list("classes", flat=True)
    labelling.inherit(memory, (one for classes in parents for one in classes))
    Passage.objects.bulk_create(composition.passages)
    Edge.objects.bulk_create(composition.edges)
    return memory


def admit(journal: Journal, composition: Composition, previous: Memory | None = None) -> Memory | None:
    """Make it active in place of `previous`, unless a parent has changed or its text is there already."""
    memory, parents = composition.memory, composition.parents
    now = Memory.objects.filter(id__in=[one.id for one in parents]).values_list("id", "status", "trust")
    if set(now) != {(one.id, one.status, one.trust) for one in parents} or lifecycle.occupant(memory):
        return None
    lifecycle.admit(journal, store(composition), Trust(memory.trust), previous)
    return memory
