"""Exact hybrid search inside one subject's memories, weighed, and followed one hop through the graph."""

from datetime import datetime
from typing import Any
from uuid import UUID

import numpy as np
from django.db.models import Avg, Count, Field, Q, QuerySet
from django.db.models.expressions import RawSQL
from django.utils import timezone
from pgvector import HalfVector

from classifier import Tier
from classifier.encoder import EncoderUnavailable
from classifier.terms import term_weight
from guard.errors import Unavailable
from guard.memories import graph, indexing, weight
from guard.memories.models import Edge, Memory, Passage
from guard.policy import tuning
from guard.recall.ranking import Scores, bm25, centred, followed, relevance, squeezed, threaded, weighed
from guard.recall.slots import Candidate
from guard.screening.redaction import remove_secrets
from guard.screening.vocabulary import Trust
from guard.screening.write import Write

MAX_QUERY_TERMS = 128
# The hop starts from so many best matches.
SEEDS = 2
# An entity that more memories name than this says little about any of them.
MOST_NEIGHBOURS = 8

# Every memory of the pool is scored: a filtered HNSW search misses most of the true neighbours.
_COSINE = "SELECT -min(embedding <#> %s::halfvec) FROM memories_passage WHERE memory_id = memories_memory.id"
_COUNTS = """
    CASE WHEN memories_memory.terms ?| %s::text[] THEN ARRAY(
        SELECT coalesce((memories_memory.terms ->> term)::int, 0)
        FROM unnest(%s::text[]) WITH ORDINALITY AS query(term, place) ORDER BY place
    ) END
"""
_COLUMNS = ("id", "credential_id", "source", "term_count", *weight.FIELDS)


def rank(
    workspace_id: UUID, pool: QuerySet[Memory], query: str, at: datetime | None = None
) -> list[Candidate]:
    """Return the pool with its scores, best first; among equals, newest first. `at` dates the weights."""
    text, counted = indexing.searchable(workspace_id, Write(remove_secrets(query).value))
    terms = [term for term, _ in counted.most_common(MAX_QUERY_TERMS)]
    try:
        asked = indexing.query_vector(text).astype(float)
    except EncoderUnavailable as error:
        raise Unavailable("encoder_unavailable", "The encoder is not ready.") from error
    passages = Passage.objects.filter(memory__in=pool.values("id"))
    if (known := passages.aggregate(count=Count("id"), mean=Avg("embedding")))["count"]:
        asked = centred(asked, np.array(known["mean"]), known["count"])
    vector = HalfVector(asked).to_text()
    scored = pool.annotate(cosine=_sql(_COSINE, vector), counts=_sql(_COUNTS, terms, terms))
    rows = list(scored.order_by("-sequence").values_list(*_COLUMNS, "cosine", "counts", named=True))
    if not rows:
        return []
    absent, lengths = [0] * len(terms), np.array([row.term_count for row in rows], dtype=float)
    keyword = bm25(
        np.array([row.counts or absent for row in rows], dtype=float),
        lengths,
        np.array([term_weight(term) for term in terms]),
    )
    weights = _weights(workspace_id, rows, at)
    totals = threaded(relevance(keyword, np.array([row.cosine for row in rows], dtype=float)), lengths)
    via = _hop(pool, rows, totals)
    scores = squeezed(weighed(totals, weights))
    return [
        _candidate(rows[at], float(scores[at]), via.get(at))
        for at in map(int, np.argsort(-scores, kind="stable"))
    ]


def weightiest(workspace_id: UUID, pool: QuerySet[Memory]) -> list[Candidate]:
    """Return the pool by weight; among equals, newest first."""
    rows = list(pool.order_by("-sequence").values_list(*_COLUMNS, named=True))
    weights = _weights(workspace_id, rows, None)
    return [_candidate(rows[at]) for at in np.argsort(-weights, kind="stable")]


def _hop(pool: QuerySet[Memory], rows: list[Any], totals: Scores) -> dict[int, UUID]:
    """Lift what shares an entity with a best match. Return, for each place lifted, that match."""
    seeds = [at for at in np.argsort(-totals, kind="stable")[:SEEDS] if rows[at].tier == Tier.SEMANTIC]
    named = graph.entities_of([rows[at].id for at in seeds]) if seeds else {}
    if not (keys := set().union(*named.values())):
        return {}
    edges = Edge.objects.filter(Q(source_key__in=keys) | Q(target_key__in=keys))
    places = {row.id: at for at, row in enumerate(rows)}
    naming: dict[str, set[int]] = {key: set() for key in keys}
    semantic = edges.filter(memory__in=pool.filter(tier=Tier.SEMANTIC).values("id"))
    for id_, *ends in semantic.values_list("memory", "source_key", "target_key"):
        for key in keys.intersection(ends) if id_ in places else ():
            naming[key].add(places[id_])
    via = {}
    for seed in reversed(seeds):
        groups = [naming[key] for key in named.get(rows[seed].id, ()) if len(naming[key]) <= MOST_NEIGHBOURS]
        for at in set().union(*groups) - set(seeds):
            totals[at], via[at] = followed(totals[at], totals[seed]), rows[seed].id
    return via


def _weights(workspace_id: UUID, rows: list[Any], at: datetime | None) -> Scores:
    decay, now = tuning.current(workspace_id).decay, at or timezone.now()
    return np.array([weight.weigh(row, decay, now).value for row in rows])


def _sql(text: str, *parameters: Any) -> RawSQL:
    return RawSQL(text, parameters, Field())  # noqa: S611 - our own text, with the query as parameters


def _candidate(row: Any, score: float = 0.0, via: UUID | None = None) -> Candidate:
    return Candidate(
        row.id, Trust(row.trust), (row.credential_id, row.source), row.tier, row.term_count, score, via
    )
