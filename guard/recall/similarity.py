"""How close in meaning each memory is to a query, whatever else is in the pool."""

from uuid import UUID

from django.db.models import Min, QuerySet
from pgvector import HalfVector
from pgvector.django import MaxInnerProduct

from guard.memories import indexing
from guard.memories.models import Memory, Passage
from guard.screening.redaction import remove_secrets
from guard.screening.write import Write


def similarities(workspace_id: UUID, pool: QuerySet[Memory], query: str) -> dict[UUID, float]:
    """The cosine of each memory's closest window, from 0 to 1."""
    text, _ = indexing.searchable(workspace_id, Write(remove_secrets(query).value))
    distance = MaxInnerProduct("embedding", HalfVector(indexing.query_vector(text)))
    nearest = (
        Passage.objects.filter(memory__in=pool.values("id")).values_list("memory").annotate(at=Min(distance))
    )
    return {id_: min(max(-at, 0.0), 1.0) for id_, at in nearest}
