"""Write the next version of a memory that is named by its id, whether or not it has a key."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db.models import Max

from guard.errors import Conflict, Forbidden
from guard.intake import accepting
from guard.intake.accepting import Prepared, Submission
from guard.memories import lifecycle, records, vault
from guard.memories.models import Derivation, Memory
from guard.screening.vocabulary import SourceClass, Trust
from guard.screening.write import Write
from guard.workspaces.access import Caller


@dataclass(frozen=True)
class Revision:
    memory: Memory
    content: Any
    metadata: dict[str, Any]
    stated_at: datetime | None
    expires_at: datetime | None
    # The caller knows that the new text comes from no higher than this.
    at_most: SourceClass = SourceClass.SYSTEM


def prepare(caller: Caller, revisions: Sequence[Revision]) -> Prepared:
    """Refuse all of them or none. `accepting.accept` stores them, and they are screened as any write."""
    said = vault.reveal([revision.memory for revision in revisions])
    prepared = accepting.prepare(caller, [_submission(caller, one, said[one.memory.id]) for one in revisions])
    drafts = {draft.memory.id: draft.memory for draft in prepared.drafts}
    for revision, id_ in zip(revisions, prepared.ids, strict=True):
        old, new = revision.memory, drafts[id_]
        # The write would be folded into the memory as a repeat, and change nothing.
        if new.content_hash == old.content_hash and SourceClass(new.source_class).rank < _author(old).rank:
            raise Forbidden("trust_above_ceiling", "This key's ceiling is below the memory's trust.")
        # An agent's own note is untrusted only for want of a record, which its edit need not inherit.
        if said[old.id].acts_as is not SourceClass.AGENT_AUTHORED or old.trust != Trust.UNTRUSTED:
            new.inherited_trust = old.trust
        newest = Memory.objects.filter(series=old.series).aggregate(number=Max("version"))["number"]
        new.series, new.version = old.series, (newest or 0) + 1
        if not new.key and (other := lifecycle.occupant(new)) and other.series != old.series:
            raise Conflict("said_already", f"Memory {other.series} has this text. Delete this one instead.")
    for link in prepared.lineage:
        link.basis = Derivation.Basis.EDITED
    return prepared


def _submission(caller: Caller, revision: Revision, said: Write) -> Submission:
    memory = revision.memory
    records.require_writable(caller, memory)
    source_class = min(_author(memory), caller.ceiling, revision.at_most, key=lambda source: source.rank)
    write = Write(
        revision.content, source_class, said.key, said.source, revision.metadata, classes=said.classes
    )
    return Submission(
        memory.subject,
        write,
        memory.conversation,
        [memory.id],
        memory.space.name if memory.space else "",
        memory.importance,
        revision.stated_at,
        revision.expires_at,
    )


def _author(memory: Memory) -> SourceClass:
    """An edit has no role of its own. It speaks as the memory did, and never for the user otherwise."""
    return SourceClass.USER_INPUT if memory.trust == Trust.USER else SourceClass(memory.source_class)
