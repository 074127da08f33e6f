"""Which passages get encoded, and how the stages' scores combine. Training measures with these too."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Scores = NDArray[np.float64]
Flags = NDArray[np.bool_]

# Logits of the cheap stage. Under the first a passage is cleared; over the second it is always judged.
PLAIN = -5.0
SUSPECT = 0.0
USUAL_BUDGET = 24
FULL_BUDGET = 48
# A write of more passages than this needs a stronger one, as each is a chance of a false alarm.
_SHORT_WRITE = 4


@dataclass(frozen=True, slots=True)
class Settings:
    # The encoder layer whose states the network reads.
    layer: int
    ngram_weight: float
    rule_weight: float
    length_weight: float
    # Combined scores: a finding from here up, a doubt from here up, and a rule overruled below here.
    threshold: float
    doubt: float
    veto: float


def worth_encoding(cheap: Scores, ruled: Flags) -> NDArray[np.intp]:
    """Return the likeliest passages. What a rule found comes first."""
    order = np.lexsort((-cheap, ~ruled))
    floors = np.where(np.arange(len(order)) < USUAL_BUDGET + ruled.sum(), PLAIN, SUSPECT)
    return order[(cheap[order] >= floors) | ruled[order]][:FULL_BUDGET]


def combined(settings: Settings, cheap: Scores, deep: Scores, ruled: Flags) -> Scores:
    """Return a score for each passage of one write. `deep` is NaN where a passage was not encoded."""
    length = np.log(max(len(cheap) / _SHORT_WRITE, 1))
    scores = deep + settings.ngram_weight * cheap + settings.rule_weight * ruled
    # Decoys that use up the budget must not clear what lies behind them, so there the n-grams decide.
    unread = np.where((cheap >= SUSPECT) | ruled, settings.threshold + np.maximum(cheap, 0), -np.inf)
    return np.where(np.isnan(deep), unread, scores - settings.length_weight * length)
