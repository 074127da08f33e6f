"""Combine keyword and vector evidence into one order."""

import numpy as np
from numpy.typing import NDArray

Scores = NDArray[np.float64]

# The customary BM25 constants.
K1, B = 1.2, 0.75
# Among a few memories the spread is noise. Without floors, a hair's lead would count as much as a real one.
KEYWORD_SPREAD_FLOOR = 0.3
COSINE_SPREAD_FLOOR = 0.08


def bm25(counts: Scores, lengths: Scores, weights: Scores) -> Scores:
    """`counts[i, j]` is how often query term j stands in memory i. Rarity is measured within the subject."""
    holders = (counts > 0).sum(axis=0)
    rarity = np.log1p((len(lengths) - holders + 0.5) / (holders + 0.5))
    saturation = K1 * (1 - B + B * lengths / max(lengths.mean(), 1.0))
    scores: Scores = (counts * (K1 + 1) / (counts + saturation[:, None])) @ (rarity * weights)
    return scores


def fuse(keyword: Scores, cosine: Scores) -> Scores:
    """Sum the two z-scores, and squeeze the sum into (0, 1). A NaN cosine means no vector yet."""
    known = cosine[~np.isnan(cosine)]
    cosine = np.nan_to_num(cosine, nan=known.mean() if known.size else 0.0)
    total = _z(keyword, KEYWORD_SPREAD_FLOOR) + _z(cosine, COSINE_SPREAD_FLOOR)
    return np.asarray(0.5 + 0.5 * total / (4 + np.abs(total)))


def _z(scores: Scores, floor: float) -> Scores:
    return (scores - float(scores.mean())) / max(float(scores.std()), floor)
