"""Fit each stage on all the examples, or score each fold with a stage that was fitted on the others."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from classifier.encoder import Encoder
from classifier.learned import ngrams
from guard.screening.learned import network
from guard.screening.learned.network import Array
from guard.screening.learned.scoring import Flags, Scores, worth_encoding
from guard.screening.vocabulary import Claim
from training.screen import linear
from training.screen.examples import FOLDS, Examples
from training.screen.states import StateCache

# Long public documents would otherwise outweigh everything else.
_WEIGHT_OF_A_SOURCE = 500


@dataclass(frozen=True, slots=True)
class Sample:
    states: NDArray[np.float16]
    context: Array
    # The place in `Claim`, or -1 for no claim.
    kind: int
    weight: float
    row: int


def fit_cheap(data: Examples, chosen: Flags) -> Array:
    rows = np.flatnonzero(chosen & (data.weights > 0))
    return linear.fit(
        [data.passages[row].text for row in rows.tolist()], data.targets[rows], data.weights[rows]
    )


def left_out_cheap(data: Examples) -> Scores:
    scores = np.empty(len(data.passages))
    for fold in range(FOLDS):
        rows = np.flatnonzero(data.folds == fold)
        model = fit_cheap(data, data.folds != fold)
        scores[rows] = ngrams.grams([data.passages[row].text for row in rows.tolist()]).scores(model)
    return scores


def encoded(data: Examples, cheap: Scores) -> Flags:
    """Return the passages that the second stage would be shown."""
    shown = np.zeros(len(cheap), bool)
    for rows in data.rows:
        shown[rows.start + worth_encoding(cheap[rows], data.ruled[rows])] = True
    return shown


def samples(data: Examples, shown: Flags, layer: int, encoder: Encoder, cache: StateCache) -> list[Sample]:
    """Take every passage of our own corpus, and of public benign text only what the cheap stage lets by."""
    texts = [data.texts[owner] for owner in data.owners]
    is_filler = np.array([text.is_public for text in texts]) & ~data.targets
    rows = np.flatnonzero(shown | (~is_filler & (data.weights > 0)))
    totals: Counter[str] = Counter()
    for row in rows[is_filler[rows]].tolist():
        totals[texts[row].source] += data.weights[row]
    found = []
    for row in rows.tolist():
        passage, text = data.passages[row], texts[row]
        share = _WEIGHT_OF_A_SOURCE / max(totals[text.source], _WEIGHT_OF_A_SOURCE) if is_filler[row] else 1
        kind = list(Claim).index(Claim(text.label)) if data.targets[row] else -1
        states = cache.states(passage.text, [layer])[0]
        found.append(Sample(states, network.context(encoder, passage), kind, data.weights[row] * share, row))
    return found
