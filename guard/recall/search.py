"""Exact hybrid search inside one subject."""

from collections.abc import Sequence
from typing import Any
from uuid import UUID

import numpy as np
from django.db import connection
from pgvector import HalfVector

from classifier.encoder import EncoderUnavailable
from classifier.terms import term_weight
from guard.errors import Unavailable
from guard.memories import indexing
from guard.memories.models import Memory, Status
from guard.recall.ranking import bm25, fuse
from guard.recall.slots import Candidate
from guard.screening.redaction import remove_secrets
from guard.screening.vocabulary import Trust
from guard.screening.write import Write

MAX_QUERY_TERMS = 128

# Every active memory of the subject: a filtered HNSW search misses most of the true neighbours.
_CANDIDATES = """
    SELECT memory.id, memory.trust, memory.credential_id, memory.source, memory.tier,
           memory.term_count,
           (SELECT -min(embedding <#> %(vector)s::halfvec) FROM memories_passage WHERE memory_id = memory.id),
           CASE WHEN memory.terms ?| %(terms)s::text[] THEN ARRAY(
               SELECT coalesce((memory.terms ->> term)::int, 0)
               FROM unnest(%(terms)s::text[]) WITH ORDINALITY AS query(term, place) ORDER BY place
           ) END
    FROM memories_memory AS memory
    WHERE memory.workspace_id = %(workspace)s AND memory.subject = %(subject)s AND memory.status = 'active'
    ORDER BY memory.sequence DESC
"""


def rank(workspace_id: UUID, subject: str, query: str) -> list[Candidate]:
    """Return the subject's active memories with their scores, best first; among equals, newest first."""
    text, counted = indexing.searchable(workspace_id, Write(remove_secrets(query).value))
    terms = [term for term, _ in counted.most_common(MAX_QUERY_TERMS)]
    try:
        vector = HalfVector(indexing.query_vector(text)).to_text()
    except EncoderUnavailable as error:
        raise Unavailable("encoder_unavailable", "The encoder is not ready.") from error
    with connection.cursor() as cursor:
        cursor.execute(
            _CANDIDATES, {"workspace": workspace_id, "subject": subject, "terms": terms, "vector": vector}
        )
        rows = cursor.fetchall()
    if not rows:
        return []
    *_, lengths, cosines, counts = zip(*rows, strict=True)
    absent = [0] * len(terms)
    keyword = bm25(
        np.array([row or absent for row in counts], dtype=float),
        np.array(lengths, dtype=float),
        np.array([term_weight(term) for term in terms]),
    )
    scores = fuse(keyword, np.array(cosines, dtype=float))
    return [_candidate(rows[index], float(scores[index])) for index in np.argsort(-scores, kind="stable")]


def weightiest(workspace_id: UUID, subject: str) -> list[Candidate]:
    """Return the subject's active memories by trust, then by how often they were said, then newest first."""
    active = Memory.objects.filter(workspace_id=workspace_id, subject=subject, status=Status.ACTIVE)
    rows = active.order_by("-reinforcements", "-sequence").values_list(
        "id", "trust", "credential_id", "source", "tier", "term_count"
    )
    return sorted(map(_candidate, rows), key=lambda one: -one.trust.rank)


def _candidate(row: Sequence[Any], score: float = 0.0) -> Candidate:
    id_, trust, credential_id, source, tier, term_count, *_ = row
    return Candidate(id_, Trust(trust), (credential_id, source), tier, term_count, score)
