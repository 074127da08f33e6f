"""Combine keyword and vector evidence, the graph and weight into one order."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Scores = NDArray[np.float64]

# The customary BM25 constants.
K1, B = 1.2, 0.75
# Among a few memories the spread is noise. Without floors, a hair's lead would count as much as a real one.
KEYWORD_SPREAD_FLOOR = 0.3
COSINE_SPREAD_FLOOR = 0.08
# Among many memories keyword scores have the longer tail, and one shared word would outvote the meaning.
KEYWORD_SHARE, MANY = 0.6, 50
# The mean of so many vectors is half believed.
HALF_BELIEVED = 50
# Among fewer memories than this, any order looks like a thread.
SHORTEST_THREAD = 50
THREAD_GAIN, CLOSEST_THREAD = 5, 0.35
# In a thread, a turn with fewer terms than this is more and more likely a mere reaction.
FULL_TURN = 20
# Half the weight costs a third of a standard deviation: it orders near-equals, and buries no clear match.
WEIGHT_SHARE = 0.5
# A neighbour in the graph closes this much of its gap to the match that it hangs on.
HOP_SHARE = 0.6


def bm25(counts: Scores, lengths: Scores, weights: Scores) -> Scores:
    """`counts[i, j]` is how often query term j stands in memory i. Rarity is measured within the subject."""
    columns = zip(counts.T, weights, strict=True)
    return sparse_bm25([(np.flatnonzero(one), one[one > 0], weight) for one, weight in columns], lengths)


def sparse_bm25(terms: Sequence[tuple[NDArray[np.intp], NDArray[Any], float]], lengths: Scores) -> Scores:
    """For each query term: the places of the memories that have it, how often each does, and its weight."""
    scores, usual = np.zeros(len(lengths)), max(lengths.mean(), 1.0)
    for places, counts, weight in (term for term in terms if len(term[0])):
        rarity = np.log1p((len(lengths) - len(places) + 0.5) / (len(places) + 0.5))
        saturation = K1 * (1 - B + B * lengths[places] / usual)
        scores[places] += rarity * weight * (K1 + 1) * (counts / (counts + saturation))
    return scores


def centred(query: Scores, mean: Scores, count: int) -> Scores:
    """Take from the query what all of the memories share, or the blandest would match everything."""
    return query - count / (count + HALF_BELIEVED) * mean


def relevance(keyword: Scores, cosine: Scores) -> Scores:
    """Sum the two z-scores. A NaN cosine means no vector yet."""
    known = cosine[~np.isnan(cosine)]
    cosine = np.nan_to_num(cosine, nan=known.mean() if known.size else 0.0)
    share = KEYWORD_SHARE if len(keyword) >= MANY else 1
    return share * _z(keyword, KEYWORD_SPREAD_FLOOR) + _z(cosine, COSINE_SPREAD_FLOOR)


def threaded(totals: Scores, lengths: Scores) -> Scores:
    """In a chat a turn leans on those beside it. Both arrays are newest first.

    Whether a score depends on those before it tells a chat from a list of unrelated facts.
    """
    if len(totals) < SHORTEST_THREAD or not totals.std():
        return totals
    # A topic lasts, or two speakers take turns. Two standard errors of either are chance.
    together = max(abs(float(np.mean(totals[lag:] * totals[:-lag]) / totals.var())) for lag in (1, 2))
    share = min(max(THREAD_GAIN * (together - 2 * len(totals) ** -0.5), 0), CLOSEST_THREAD)
    matches = np.maximum(totals, 0)
    beside = np.append(matches[1:], 0) + np.insert(matches[:-1], 0, 0) / 2
    return np.asarray(totals + share * (beside + 2 * np.log(np.clip(lengths / FULL_TURN, 0.1, 1))))


def followed(own: float, seed: float) -> float:
    return own + HOP_SHARE * (seed - own)


def weighed(totals: Scores, weights: Scores) -> Scores:
    return totals + WEIGHT_SHARE * np.log(np.maximum(weights, 0.01))


def squeezed(totals: Scores) -> Scores:
    """Into (0, 1), keeping the order."""
    return np.asarray(0.5 + 0.5 * totals / (4 + np.abs(totals)))


def _z(scores: Scores, floor: float) -> Scores:
    return (scores - float(scores.mean())) / max(float(scores.std()), floor)
