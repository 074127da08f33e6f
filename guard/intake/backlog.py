"""Which pending writes a worker takes next."""

from collections.abc import Collection, Sequence
from itertools import pairwise, takewhile
from uuid import UUID

from django.db.models import Model, QuerySet

from guard.intake.accepting import CHUNK_WRITES, SHORT_WRITE_BYTES, chunks
from guard.intake.inheriting import Parent
from guard.memories.models import Memory, Status
from guard.screening.vocabulary import SourceClass
from guard.screening.write import PARTS, size_of
from guard.sql import statements
from guard.sql.queries import prepared


@prepared
def among(workspace_id: UUID, ids: Sequence[UUID]) -> QuerySet[Memory, tuple[str, int]]:
    """The subject and the sequence of each of these that is pending."""
    return _pending(workspace_id).filter(id__any=ids).values_list("subject", "sequence")


@prepared
def oldest(workspace_id: UUID, subjects: Collection[str], last: int) -> QuerySet[Memory]:
    due = _pending(workspace_id).filter(subject__any=subjects, sequence__lte=last)
    return due.order_by("sequence")[:CHUNK_WRITES]


def next_chunk(waiting: list[Memory], parents: Sequence[Parent]) -> list[Memory]:
    # After a crash each write of that chunk goes alone, so that only the guilty one runs out of attempts.
    fresh = list(takewhile(lambda memory: memory.attempts == 0, waiting)) or waiting[:1]
    # A child inherits its parent's trust, so the parent settles first.
    ids = {memory.id for memory in fresh}
    children = {parent.child_id for parent in parents if parent.id in ids}
    fresh = [fresh[0], *takewhile(lambda memory: memory.id not in children, fresh[1:])]
    # An agent's write is traced to the settled writes of other sources, so those settle first too.
    is_agents = [memory.source_class == SourceClass.AGENT_AUTHORED for memory in fresh]
    fresh = fresh[: next((at for at, (a, b) in enumerate(pairwise(is_agents), 1) if b and not a), None)]
    return next(chunks(fresh, _size))


def is_long(chunk: Sequence[Memory]) -> bool:
    return sum(map(_size, chunk)) > SHORT_WRITE_BYTES


def _size(memory: Memory) -> int:
    return size_of([getattr(memory, name) for name in PARTS])


def count_attempt(model: type[Model], ids: Sequence[UUID]) -> None:
    """Commit it before the work starts: a process that dies cannot count afterwards."""
    statements.run(
        f"UPDATE {model._meta.db_table} SET attempts = attempts + 1 "  # noqa: S608 - the model's own name
        f"WHERE id = ANY($1) AND {statements.WITHOUT_FLUSH}",
        list(ids),
    )


def _pending(workspace_id: UUID) -> QuerySet[Memory]:
    return Memory.objects.filter(workspace_id=workspace_id, status=Status.PENDING)
