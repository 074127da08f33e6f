"""Build, store and look up memory records."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from uuid import UUID, uuid4

from django.db.models import Exists, OuterRef, Q, QuerySet

from guard.errors import NotFound
from guard.memories import freezes, indexing, vault
from guard.memories.locks import lock_subjects
from guard.memories.models import Contact, Derivation, Memory, Status
from guard.review import cases
from guard.screening import classing
from guard.screening.classes import DataClass
from guard.screening.detection import capped
from guard.screening.write import Write, clear, size_of
from guard.sql import rows
from guard.sql.queries import prepared
from guard.workspaces import clearance, spaces
from guard.workspaces.access import Caller, Permission
from guard.workspaces.consents import has_consent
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
    workspace_id: UUID,
    subject: str,
    write: Write,
    conversation: str = "",
    credential_id: UUID | None = None,
    *,
    consented: Callable[[DataClass], bool] | None = None,
) -> Draft:
    """Take the secrets and contact values out of a write. It is slow: call it outside a transaction."""
    classed = classing.apply(*clear(write), consented or partial(has_consent, workspace_id, subject))
    cleared, findings = classed.write, classed.findings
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
        classes=classed.classes,
        **tokenised.write.parts(),
    )
    memory.findings = capped(findings + tokenised.findings)
    return Draft(memory, cleared, tokenised.contacts)


def store(drafts: Sequence[Draft], lineage: Sequence[Derivation]) -> None:
    vault.store(contact for item in drafts for contact in item.contacts)
    rows.insert(item.memory for item in drafts)
    rows.insert(lineage)


def visible(caller: Caller) -> QuerySet[Memory]:
    """Every query that a door makes starts here. It leaves out the classes that are closed to the caller."""
    return known(caller).filter(clearance.open_to(caller))


def known(caller: Caller) -> QuerySet[Memory]:
    """Closed ones too, to count or change. Only `reading.read`, `echo` and `show` may render these."""
    memories = Memory.objects.defer("terms")
    if caller.may(Permission.ADMINISTER):
        return caller.scope(memories)
    own = Q(subject__in=caller.subjects) if caller.subjects else Q()
    open_to_all = Q(space=None)
    if caller.may(Permission.REVIEW):
        # A reviewer judges every case, whichever space its memory is in.
        open_to_all |= ~Q(stakes="") | Q(id__in=cases.visible(caller).values("target_id"))
    granted = Q(space__in=spaces.readable(caller))
    return memories.filter((own & open_to_all) | granted, workspace_id=caller.workspace_id)


def locked(caller: Caller, memory_id: UUID) -> Memory:
    """Fetch a memory that the caller is about to change, under its subject's lock."""
    memory = get_known(caller, memory_id)
    require_writable(caller, memory)
    lock_subjects(caller.workspace_id, [memory.subject])
    return get_known(caller, memory_id)


def require_writable(caller: Caller, memory: Memory) -> None:
    caller.require_subject(memory.subject)
    freezes.require_unfrozen(caller)
    if memory.space:
        spaces.get(caller, memory.space.name, writing=True)


def beside(memory: Memory) -> QuerySet[Memory]:
    """The other memories that can share a place with this one: the same subject's, in the same space."""
    return beside_place(*place_of(memory))


def place_of(memory: Memory) -> tuple[UUID, str, UUID | None, UUID]:
    """The arguments of `beside_place`."""
    return memory.workspace_id, memory.subject, memory.space_id, memory.id


def beside_place(workspace_id: UUID, subject: str, space_id: UUID | None, id_: UUID) -> QuerySet[Memory]:
    """`beside`, for a prepared query."""
    alike = Memory.objects.defer("terms").filter(
        workspace_id=workspace_id, subject=subject, space__same=space_id
    )
    return alike.exclude(id=id_)


def current(now: datetime) -> Q:
    """Active, and not past an expiry date that the sweep has yet to act on."""
    return Q(status=Status.ACTIVE) & ~Q(expires_at__lte=now)


def get(caller: Caller, memory_id: UUID) -> Memory:
    return get_all(caller, [memory_id])[0]


def get_all(caller: Caller, ids: Sequence[UUID]) -> list[Memory]:
    return _each(_with_ids(ids, caller=caller, among=visible), ids)


def get_known(caller: Caller, memory_id: UUID) -> Memory:
    return get_all_known(caller, [memory_id])[0]


def get_all_known(caller: Caller, ids: Sequence[UUID]) -> list[Memory]:
    return _each(find_known(caller, ids), ids)


def find_known(caller: Caller, ids: Sequence[UUID]) -> list[Memory]:
    """Those of them that the caller knows, in any order."""
    return _with_ids(ids, caller=caller, among=known) if ids else []


@prepared
def _with_ids(
    ids: Sequence[UUID], *, caller: Caller, among: Callable[[Caller], QuerySet[Memory]]
) -> QuerySet[Memory]:
    return among(caller).filter(id__any=ids)


def _each(memories: list[Memory], ids: Sequence[UUID]) -> list[Memory]:
    found = {memory.id: memory for memory in memories}
    if found.keys() != set(ids):
        raise NotFound("memory")
    return [found[id_] for id_ in ids]


def pending(ids: Sequence[UUID]) -> QuerySet[Memory]:
    return Memory.objects.filter(id__in=ids, status=Status.PENDING)


@prepared
def still_pending(ids: Sequence[UUID]) -> QuerySet[Memory, UUID]:
    """Newest first."""
    found = Memory.objects.filter(id__any=ids, status=Status.PENDING)
    return found.order_by("-sequence").values_list("id", flat=True)


def stored_key(workspace_id: UUID, subject: str, key: str) -> str:
    """A key as `draft` would have stored it."""
    cleared, _ = clear(Write("", key=key))
    return vault.tokenise(workspace_id, subject, cleared).write.key


def versions(caller: Caller, memory: Memory) -> QuerySet[Memory]:
    """The versions of a memory, newest first. Repeats that were folded into one are not versions."""
    return known(caller).filter(series=memory.series, duplicate_of=None).order_by("-sequence")


def with_lineage_noted(memories: QuerySet[Memory]) -> QuerySet[Memory]:
    """`parents_of` then spares a query for those that have none."""
    return memories.annotate(has_parents=Exists(Derivation.objects.filter(child=OuterRef("id"))))


def parents_of(memories: Sequence[Memory]) -> dict[UUID, list[UUID]]:
    derived = [memory.id for memory in memories if getattr(memory, "has_parents", True)]
    return {memory.id: [] for memory in memories} | (parents(derived) if derived else {})


def parents(memory_ids: Sequence[UUID]) -> dict[UUID, list[UUID]]:
    found: dict[UUID, list[UUID]] = {id_: [] for id_ in memory_ids}
    for child_id, parent_id in _links(memory_ids):
        found[child_id].append(parent_id)
    return found


@prepared
def _links(child_ids: Sequence[UUID]) -> QuerySet[Derivation, tuple[UUID, UUID]]:
    return Derivation.objects.filter(child__any=child_ids).order_by("id").values_list("child_id", "parent_id")
