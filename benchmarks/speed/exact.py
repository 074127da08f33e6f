"""The exact top ten of a space: the ranking formula over every row, with none of the server's arrays."""

from collections import defaultdict
from uuid import UUID

import numpy as np
from django.db import connection
from django.utils import timezone

from classifier.terms import term_weight
from guard.memories import indexing, weight
from guard.memories.models import Memory, Status
from guard.policy import tuning
from guard.recall import ranking
from guard.screening.write import Write

_VECTORS = """
    SELECT halfvec_send(embedding) FROM memories_passage JOIN memories_memory m ON m.id = memory_id
    WHERE space_id = %s AND status = 'active' ORDER BY sequence DESC
"""
_HEADER_BYTES = 4


class Exact:
    """For a loaded space, where a memory has one passage and no edges."""

    def __init__(self, workspace_id: UUID, space_id: UUID) -> None:
        self.workspace_id = workspace_id
        memories = Memory.objects.filter(space_id=space_id, status=Status.ACTIVE).order_by("-sequence")
        rows = list(memories.values_list("id", "terms", "term_count", *weight.FIELDS, named=True))
        decay, now = tuning.current(workspace_id).decay, timezone.now()
        self.ids = [str(row.id) for row in rows]
        self.lengths = np.array([row.term_count for row in rows], dtype=float)
        self.weights = np.array([weight.weigh(row, decay, now).value for row in rows])
        self.holders: dict[str, dict[int, int]] = defaultdict(dict)
        for place, row in enumerate(rows):
            for term, times in row.terms.items():
                self.holders[term][place] = times
        with connection.cursor() as cursor:
            cursor.execute(_VECTORS, [space_id])
            halves = [np.frombuffer(packed, ">f2", offset=_HEADER_BYTES) for (packed,) in cursor.fetchall()]
        self.vectors = np.array(halves, dtype=float)
        self.mean = self.vectors.mean(axis=0)

    def top(self, query: str, count: int = 10) -> list[str]:
        text, terms = indexing.searchable(self.workspace_id, Write(query))
        counts = np.zeros((len(self.ids), len(terms)))
        for column, term in enumerate(terms):
            counts[list(self.holders[term]), column] = list(self.holders[term].values())
        keyword = ranking.bm25(counts, self.lengths, np.array([term_weight(term) for term in terms]))
        asked = ranking.centred(indexing.query_vector(text).astype(float), self.mean, len(self.ids))
        totals = ranking.threaded(ranking.relevance(keyword, self.vectors @ asked), self.lengths)
        best = np.argsort(-ranking.weighed(totals, self.weights), kind="stable")[:count]
        return [self.ids[place] for place in best]
