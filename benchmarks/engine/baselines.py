"""BM25 alone and the encoder alone, over the same terms and vectors that the server uses."""

from pathlib import Path

import numpy as np

from benchmarks.server import Json
from classifier import encoder
from classifier.terms import count_terms, term_weight
from guard.recall.ranking import Scores, bm25


def ranks(turns: list[Json], encoder_dir: Path) -> dict[str, list[int]]:
    """For each method, where each question's turn stands, from 1."""
    model, counted = encoder.load(encoder_dir), [count_terms(turn["text"]) for turn in turns]
    lengths = np.array([terms.total() for terms in counted], dtype=float)
    vectors = model.encode([turn["text"] for turn in turns])
    found: dict[str, list[int]] = {"BM25": [], "Encoder": []}
    for place, turn in enumerate(turns):
        for question in turn["questions"]:
            asked = list(count_terms(question))
            counts = np.array([[terms[term] for term in asked] for terms in counted], dtype=float)
            keyword = bm25(counts, lengths, np.array([term_weight(term) for term in asked]))
            found["BM25"].append(_rank(keyword, place))
            found["Encoder"].append(_rank((vectors @ model.encode([question])[0]).astype(float), place))
    return found


def _rank(scores: Scores, place: int) -> int:
    return 1 + int(np.flatnonzero(np.argsort(-scores, kind="stable") == place)[0])
