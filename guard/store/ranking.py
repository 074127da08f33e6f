"""Score items for a query. A score rests on the item and the query alone, so callers can set thresholds."""

from collections.abc import Collection, Sequence
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import Exists, Field, OuterRef, Q, QuerySet
from django.db.models.expressions import RawSQL
from pgvector import HalfVector

from classifier.encoder import EncoderUnavailable
from classifier.terms import term_weight
from guard.errors import Unavailable
from guard.memories import indexing, vault
from guard.memories.locks import hold_off_erasure
from guard.memories.models import Memory, Passage
from guard.recall.search import MAX_QUERY_TERMS
from guard.screening.redaction import remove_secrets
from guard.screening.strings import as_text
from guard.screening.write import Write
from guard.store import paths

# Screening needs the passages of the whole value. Those of the indexed fields are numbered from here.
FIRST_FIELD = 100
MAX_FIELD_VECTORS = 16
# Holding every word of the query closes this much of the gap between the cosine and 1.
KEYWORD_SHARE = 0.3
CHUNK = 100

_BY_FIELD = Q(metadata__store__has_key="index")
_COSINE = """
    SELECT -min(embedding <#> %s::halfvec) FROM memories_passage WHERE memory_id = memories_memory.id
    AND (position >= %s) = (memories_memory.metadata -> 'store' ? 'index')
"""
_SHARED_TERMS = "ARRAY(SELECT term FROM unnest(%s::text[]) AS term WHERE memories_memory.terms ? term)"


def rank(workspace_id: UUID, items: QuerySet[Memory], query: str) -> list[tuple[UUID, float | None]]:
    """Best first, and otherwise in the given order. Items with nothing indexed come last, with no score."""
    text, counted = indexing.searchable(workspace_id, Write(remove_secrets(query).value))
    weights = {term: term_weight(term) for term, _ in counted.most_common(MAX_QUERY_TERMS)}
    try:
        vector = HalfVector(indexing.query_vector(text)).to_text()
        embed_fields(workspace_id, items)
    except EncoderUnavailable as error:
        raise Unavailable("encoder_unavailable", "The encoder is not ready.") from error
    scored = items.annotate(
        cosine=RawSQL(_COSINE, [vector, FIRST_FIELD], Field()),  # noqa: S611 - our own text
        shared=RawSQL(_SHARED_TERMS, [list(weights)], Field()),  # noqa: S611 - our own text
        by_field=_BY_FIELD,
    )
    rows: list[Any] = [*scored.values_list("id", "cosine", "shared", "by_field", named=True)]
    in_fields = _field_terms(
        [row.id for row in rows if row.by_field and row.shared and row.cosine is not None]
    )
    total = sum(weights.values()) or 1.0

    def score(row: Any) -> float | None:
        if row.cosine is None:
            return None
        share = sum(weights[term] for term in row.shared if term in in_fields.get(row.id, weights)) / total
        return min(float(row.cosine + (1 - row.cosine) * KEYWORD_SHARE * share), 1.0)

    scores = [(row.id, score(row)) for row in rows]
    return sorted(scores, key=lambda pair: (pair[1] is None, -(pair[1] or 0)))


def embed_fields(workspace_id: UUID, items: QuerySet[Memory]) -> None:
    """Give vectors to the indexed fields that have none: of a new item, an approved one, an imported one."""
    passages = Passage.objects.filter(memory=OuterRef("id"))
    # The write path passes over a memory that has any passage, so it goes first.
    lacking = Exists(passages) & ~Exists(passages.filter(position=FIRST_FIELD))
    waiting = items.filter(_BY_FIELD, lacking).exclude(metadata__store__index=[]).order_by()
    for id_, content, metadata in waiting.values_list("id", "content", "metadata").iterator(CHUNK):
        if not (vectors := _vectors(_indexed(content, metadata))):
            continue
        with transaction.atomic():
            hold_off_erasure(workspace_id)
            if Memory.objects.filter(id=id_).exists():
                numbered = enumerate(vectors, FIRST_FIELD)
                made = [Passage(memory_id=id_, position=place, embedding=one) for place, one in numbered]
                Passage.objects.bulk_create(made, ignore_conflicts=True)


def _vectors(parts: Sequence[Any]) -> list[Any]:
    texts = [text for part in parts if (text := vault.masked(as_text(part)).strip())]
    texts = list(dict.fromkeys(texts))
    # Too many fields share vectors, so that none is left out.
    texts = ["\n".join(texts[at::MAX_FIELD_VECTORS]) for at in range(min(len(texts), MAX_FIELD_VECTORS))]
    each = min(MAX_FIELD_VECTORS // max(len(texts), 1), indexing.MAX_WINDOWS)
    return [vector for text in texts for vector in indexing.load_encoder().encode_windows(text, each)]


def _field_terms(ids: Sequence[UUID]) -> dict[UUID, Collection[str]]:
    found: dict[UUID, Collection[str]] = {}
    for start in range(0, len(ids), CHUNK):
        memories = list(Memory.objects.defer("terms").filter(id__in=ids[start : start + CHUNK]))
        for memory, write in zip(memories, vault.reveal(memories).values(), strict=True):
            fields = Write(_indexed(write.content, write.metadata))
            found[memory.id] = indexing.searchable(memory.workspace_id, fields)[1].keys()
    return found


def _indexed(content: Any, metadata: dict[str, Any]) -> list[Any]:
    named = metadata["store"]["index"]
    return paths.parts(content, map(str, named[: paths.MAX_PATHS])) if isinstance(named, list) else []
