"""Build, store and look up memory records."""

from collections.abc import Sequence
from dataclasses import dataclass
from uuid import UUID, uuid4

from django.db.models import QuerySet

from guard.errors import NotFound
from guard.memories import indexing, vault
from guard.memories.models import Contact, Derivation, Memory, Status
from guard.screening.detection import capped
from guard.screening.write import Write, clear, size_of
from guard.workspaces.access import Caller
from guard.workspaces.crypto import fingerprint


@dataclass(frozen=True)
class Draft:
    """A pending memory that is safe to store, and is not stored yet."""

    memory: Memory
    cleared: Write
    contacts: list[Contact]

    @property
    def size(self) -> int:
        return size_of(self.cleared.parts())


def draft(
    workspace_id: UUID, subject: str, write: Write, conversation: str = "", credential_id: UUID | None = None
) -> Draft:
    """Take the secrets and contact values out of a write. It is slow: call it outside a transaction."""
    cleared, findings = clear(write)
    tokenised = vault.tokenise(workspace_id, subject, cleared)
    id_ = uuid4()
    memory = Memory(
        id=id_,
        series=id_,
        workspace_id=workspace_id,
        subject=subject,
        conversation=conversation,
        credential_id=credential_id,
        source_class=write.source_class,
        contact_tokens=[contact.token for contact in tokenised.contacts],
        content_hash=fingerprint(workspace_id, "content", cleared.content),
        write_hash=fingerprint(workspace_id, "write", cleared.parts()),
        value_hashes=sorted(set(indexing.value_hashes(workspace_id, indexing.values_of(cleared)))),
        origin=write.origin,
        **tokenised.write.parts(),
    )
    memory.findings = capped(findings + tokenised.findings)
    return Draft(memory, cleared, tokenised.contacts)


def store(drafts: Sequence[Draft], lineage: Sequence[Derivation]) -> None:
    vault.store(contact for item in drafts for contact in item.contacts)
    Memory.objects.bulk_create([item.memory for item in drafts])
    Derivation.objects.bulk_create(lineage, batch_size=1000)


def visible(caller: Caller) -> QuerySet[Memory]:
    """Every query that a door makes starts here."""
    return caller.scope(Memory.objects.defer("terms"))


def get(caller: Caller, memory_id: UUID) -> Memory:
    return get_all(caller, [memory_id])[0]


def get_all(caller: Caller, ids: Sequence[UUID]) -> list[Memory]:
    found = visible(caller).in_bulk(ids)
    if found.keys() != set(ids):
        raise NotFound("memory")
    return [found[id_] for id_ in ids]


def pending(ids: Sequence[UUID]) -> QuerySet[Memory]:
    return Memory.objects.filter(id__in=ids, status=Status.PENDING)


def stored_key(workspace_id: UUID, subject: str, key: str) -> str:
    """A key as `draft` would have stored it."""
    cleared, _ = clear(Write("", key=key))
    return vault.tokenise(workspace_id, subject, cleared).write.key


def versions(caller: Caller, memory: Memory) -> QuerySet[Memory]:
    """The versions of a memory, newest first. Repeats that were folded into one are not versions."""
    return visible(caller).filter(series=memory.series, duplicate_of=None).order_by("-sequence")


def parents(memory_ids: Sequence[UUID]) -> dict[UUID, list[UUID]]:
    found: dict[UUID, list[UUID]] = {id_: [] for id_ in memory_ids}
    links = Derivation.objects.filter(child_id__in=memory_ids).order_by("id")
    for child_id, parent_id in links.values_list("child_id", "parent_id"):
        found[child_id].append(parent_id)
    return found
