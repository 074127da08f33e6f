"""The web half of a write: check authority, redact, and commit it as pending."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import TypeVar
from uuid import UUID

from django.db import transaction

from guard.errors import Forbidden, NotFound
from guard.memories import records
from guard.memories.locks import hold_off_erasure
from guard.memories.models import DEFAULT_IMPORTANCE, Derivation, Memory
from guard.outbox.delivery import Queue, Topic, send
from guard.screening import classing
from guard.screening.classes import NEEDS_CONSENT, DataClass, restricted
from guard.screening.policy import MAX_BYTES
from guard.screening.records import split
from guard.screening.vocabulary import Origin
from guard.screening.write import Write, require_opaque, size_of
from guard.workspaces import spaces
from guard.workspaces.access import Caller

T = TypeVar("T")

MAX_BATCH = 500
UNVERIFIED_SUFFIX = ".unverified"
# A chunk is the longest that a worker keeps other writes waiting.
CHUNK_WRITES = 20
CHUNK_BYTES = 16 * 1024
SHORT_WRITE_BYTES = 4 * 1024


@dataclass(frozen=True)
class Submission:
    subject: str
    write: Write
    conversation: str = ""
    derived_from: Sequence[UUID] = ()
    space: str = ""
    importance: float = DEFAULT_IMPORTANCE
    stated_at: datetime | None = None
    expires_at: datetime | None = None


@dataclass(frozen=True)
class Prepared:
    drafts: list[records.Draft]
    lineage: list[Derivation]
    # The memory that answers for each submission.
    ids: list[UUID]


def prepare(caller: Caller, submissions: Sequence[Submission]) -> Prepared:
    """Refuse all of the writes or none of them, and redact them. Stores nothing."""
    for submission in submissions:
        caller.require_source(submission.write.source_class)
        caller.require_subject(submission.subject)
    for name in ("subject", "conversation"):
        for value in {getattr(submission, name) for submission in submissions}:
            require_opaque(name, value)
    named = {submission.space for submission in submissions} - {""}
    pools = {name: spaces.get(caller, name, writing=True) for name in named}
    named_parents = {id_ for submission in submissions for id_ in submission.derived_from}
    parents = records.known(caller).only("subject", "classes").in_bulk(named_parents) if named_parents else {}
    prepared = Prepared([], [], [])
    for submission in submissions:
        parts = [
            records.draft(
                caller.workspace_id, submission.subject, write, submission.conversation, caller.key_id
            )
            for write in _parts(caller, _inheriting(submission, parents))
        ]
        for memory in (part.memory for part in parts):
            memory.space, memory.importance = pools.get(submission.space), submission.importance
            # A date in the future would win every conflict until then.
            memory.stated_at = min(submission.stated_at or memory.stated_at, memory.stated_at)
            memory.refreshed_at, memory.expires_at = memory.stated_at, submission.expires_at
        if len(parts) > 1:
            parts[-1].memory.unverified_part = parts[0].memory
        prepared.drafts.extend(parts)
        prepared.ids.append(parts[-1].memory.id)
        prepared.lineage.extend(
            Derivation(child=draft.memory, parent_id=parent_id, basis=Derivation.Basis.DECLARED)
            for draft in parts
            for parent_id in dict.fromkeys(submission.derived_from)
        )
    return prepared


def _inheriting(submission: Submission, memories: Mapping[UUID, Memory]) -> Write:
    """Classes are inherited before anything is stored, since one of them may forbid storing."""
    classes: set[DataClass] = set(submission.write.classes)
    for parent in (memories[id_] for id_ in submission.derived_from if id_ in memories):
        # Under another subject it would outlive the withdrawal of the consent that it rests on.
        if parent.subject != submission.subject and NEEDS_CONSENT.intersection(parent.classes):
            raise Forbidden("class_closed", "Private chat cannot be derived into another subject's memory.")
        classes |= restricted(parent.classes)
    return replace(submission.write, classes=frozenset(classes))


def _parts(caller: Caller, write: Write) -> list[Write]:
    """A system of record's write becomes two, with the verified fields last. Any other stays one."""
    if not caller.verified_fields or not write.source_class.untrusted or size_of(write.content) > MAX_BYTES:
        return [write]
    verified, rest = split(write.content, caller.verified_fields)
    if verified is None:
        return [write]
    # Neither half alone may look like what the whole is.
    write = replace(write, classes=write.classes | classing.documents_in(Write(write.content)))
    record = replace(write, content=verified, origin=Origin.RECORD)
    key = write.key and f"{write.key}{UNVERIFIED_SUFFIX}"
    return [record] if rest is None else [replace(write, content=rest, key=key), record]


def accept(caller: Caller, prepared: Prepared) -> list[UUID]:
    """Store the writes together with the promise to settle them, and return their ids."""
    drafts = prepared.drafts
    queue = Queue.WRITES if len(drafts) == 1 and drafts[0].size <= SHORT_WRITE_BYTES else Queue.BATCHES
    with transaction.atomic(savepoint=False):
        parents = {link.parent_id for link in prepared.lineage}
        if parents or any(draft.contacts for draft in drafts):
            hold_off_erasure(caller.workspace_id)
        if parents and records.known(caller).filter(id__in=parents).count() != len(parents):
            raise NotFound("memory as one that derived_from names")
        records.store(drafts, prepared.lineage)
        for share in _shares(drafts):
            send(caller.workspace_id, Topic.SETTLE, [draft.memory.id for draft in share], queue)
    return prepared.ids


def _shares(drafts: Sequence[records.Draft]) -> Iterator[list[records.Draft]]:
    """Whole subjects, since two workers that shared one would wait for each other."""
    subjects: dict[str, list[records.Draft]] = {}
    for draft in drafts:
        subjects.setdefault(draft.memory.subject, []).append(draft)
    share: list[records.Draft] = []
    for own in subjects.values():
        share += own
        if len(share) >= CHUNK_WRITES or sum(draft.size for draft in share) >= CHUNK_BYTES:
            yield share
            share = []
    if share:
        yield share


def chunks(items: Sequence[T], measure: Callable[[T], int]) -> Iterator[list[T]]:
    chunk: list[T] = []
    size = 0
    for item in items:
        chunk.append(item)
        size += measure(item)
        if len(chunk) == CHUNK_WRITES or size >= CHUNK_BYTES:
            yield chunk
            chunk, size = [], 0
    if chunk:
        yield chunk
