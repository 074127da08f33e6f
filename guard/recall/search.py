"""Exact hybrid search: every memory of a pool is scored, weighed, and followed one hop through the graph."""

import os
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from datetime import datetime
from functools import cache
from uuid import UUID

import numpy as np
from django.db.models import QuerySet
from django.utils import timezone
from numpy.typing import NDArray

from classifier import Tier
from classifier.encoder import EncoderUnavailable
from classifier.terms import term_weight
from guard.errors import Unavailable
from guard.memories import indexing, weight
from guard.memories.models import Memory
from guard.policy import tuning
from guard.policy.decay import Decay
from guard.recall import pools
from guard.recall.pools import Lineup
from guard.recall.ranking import (
    Scores,
    centred,
    followed,
    relevance,
    sparse_bm25,
    squeezed,
    threaded,
    weighed,
)
from guard.recall.shelves import ENTITY
from guard.recall.slots import Candidate
from guard.screening.redaction import remove_secrets
from guard.screening.write import Write

MAX_QUERY_TERMS = 128
# The hop starts from so many best matches.
SEEDS = 2
# An entity that more memories name than this says little about any of them.
MOST_NEIGHBOURS = 8

Places = NDArray[np.intp]


@dataclass(frozen=True)
class Ranking:
    """Its lists are best first; among equals, newest first."""

    lineup: Lineup
    scores: Scores
    # For each place that the graph lifted, the match that it hangs on.
    via: dict[int, UUID] = field(default_factory=dict)

    def everything(self) -> list[Candidate]:
        return self._candidates(np.arange(len(self.scores)))

    def shortlist(self, limit: int, spare: int) -> list[Candidate]:
        """All that `slots.choose` could take for `limit` places, even if `spare` of them are withheld."""
        depth, vouches = limit + spare, self.lineup["vouches"]
        trusted = _best(self.scores, np.flatnonzero(vouches), depth)
        # No cap holds those back, so they leave no place for anything below them.
        least = self.scores[trusted[-1]] if len(trusted) == depth else -np.inf
        others = np.flatnonzero(~vouches & (self.scores >= least))
        places = [trusted, _best(self.scores, others, depth)]
        # Where one source floods the pool, the caps pass its places to the next best sources.
        sources = self.lineup["source_hash"]
        for _ in range(limit if len(others) > depth and vouches.any() else 0):
            same = sources[others] == sources[others[self.scores[others].argmax()]]
            places.append(_best(self.scores, others[same], depth))
            if not len(others := others[~same]):
                break
        return self._candidates(np.unique(np.concatenate(places)))

    def _candidates(self, places: Places) -> list[Candidate]:
        places = places[np.argsort(-self.scores[places], kind="stable")]
        columns = (self.lineup.pick(name, places) for name in ("id", "trust", "source", "tier", "term_count"))
        return [
            Candidate(id_, trust, source, int(tier), int(length), float(self.scores[at]), self.via.get(at))
            for at, id_, trust, source, tier, length in zip(places.tolist(), *columns, strict=True)
        ]


@dataclass(frozen=True)
class Question:
    terms: list[str]
    vector: Future[NDArray[np.float32]]


def ask(workspace_id: UUID, query: str) -> Question:
    """The encoder starts on another core, while the caller waits for Postgres."""
    text, counted = indexing.searchable(workspace_id, Write(remove_secrets(query).value))
    terms = [term for term, _ in counted.most_common(MAX_QUERY_TERMS)]
    return Question(terms, _encoding(os.getpid()).submit(indexing.query_vector, text))


@cache
def _encoding(_process: int) -> ThreadPoolExecutor:
    """A forked child needs its own."""
    return ThreadPoolExecutor(max(len(os.sched_getaffinity(0)), 2), "encoding")


def by_query(workspace_id: UUID, lineup: Lineup, query: str, at: datetime | None = None) -> Ranking:
    return answer(ask(workspace_id, query), lineup, tuning.current(workspace_id).decay, at)


def answer(question: Question, lineup: Lineup, decay: Decay, at: datetime | None = None) -> Ranking:
    """`at` dates the weights."""
    if not len(lineup):
        _vector_of(question)
        return Ranking(lineup, np.empty(0))
    lengths, weights, mean = lineup["term_count"], _weights(decay, lineup, at), lineup.mean_vector()
    keyword = sparse_bm25([(*lineup.holders(term), term_weight(term)) for term in question.terms], lengths)
    asked = centred(_vector_of(question), *mean)
    totals = threaded(relevance(keyword, lineup.cosines(asked.astype(np.float32))), lengths)
    via = _hop(lineup, totals)
    return Ranking(lineup, squeezed(weighed(totals, weights)), via)


def _vector_of(question: Question) -> Scores:
    try:
        return question.vector.result().astype(float)
    except EncoderUnavailable as error:
        raise Unavailable("encoder_unavailable", "The encoder is not ready.") from error


def by_weight(workspace_id: UUID, lineup: Lineup) -> Ranking:
    return Ranking(lineup, _weights(tuning.current(workspace_id).decay, lineup, None))


def rank(
    workspace_id: UUID, pool: QuerySet[Memory], query: str, at: datetime | None = None, subject: str = ""
) -> list[Candidate]:
    """`by_query`, for any memories of the workspace."""
    return by_query(workspace_id, pools.lineup_of(workspace_id, pool, subject), query, at).everything()


def weightiest(workspace_id: UUID, pool: QuerySet[Memory]) -> list[Candidate]:
    """`by_weight`, for any memories of the workspace."""
    return by_weight(workspace_id, pools.lineup_of(workspace_id, pool)).everything()


def _best(scores: Scores, among: Places, count: int) -> Places:
    if len(among) > count:
        among = among[scores[among] >= np.partition(scores[among], -count)[-count]]
    return among[np.argsort(-scores[among], kind="stable")[:count]]


def _hop(lineup: Lineup, totals: Scores) -> dict[int, UUID]:
    """Lift what shares an entity with a best match. Return, for each place lifted, that match."""
    seeds = _best(totals, np.arange(len(totals)), SEEDS)
    seeds = seeds[lineup["tier"][seeds] == Tier.SEMANTIC][::-1]
    via = {}
    for seed, id_, keys in zip(seeds, lineup.pick("id", seeds), lineup.pick("entities", seeds), strict=True):
        groups = (lineup.holders(ENTITY + key)[0] for key in keys)
        near = {at for group in groups if len(group) <= MOST_NEIGHBOURS for at in group.tolist()}
        for at in near.difference(seeds.tolist()):
            totals[at], via[at] = followed(totals[at], totals[seed]), id_
    return via


def _weights(decay: Decay, lineup: Lineup, at: datetime | None) -> Scores:
    days = np.maximum((at or timezone.now()).timestamp() - lineup["refreshed_at"], 0) / 86_400
    half_lives = weight.half_lives(decay)[lineup["decay_kind"]]
    return np.asarray(lineup["steady_weight"] * np.exp2(-days / half_lives))
