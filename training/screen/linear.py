"""Fit the cheap stage: logistic regression by Adagrad, in NumPy."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from classifier.learned.ngrams import BUCKETS, grams
from guard.screening.learned.scoring import Flags, Scores

_EPOCHS = 5
_BATCH = 256
_RATE = 0.35
# Keeps an n-gram that was seen once from getting a full-sized step.
_DAMPING = 0.01
# A miss here is final, while a false alarm only costs an encoding.
_CLAIM_WEIGHT = 2.0


def fit(texts: Sequence[str], targets: Flags, weights: Scores) -> NDArray[np.float32]:
    random = np.random.default_rng(0)
    order = random.permutation(len(texts))
    batches = [
        (rows, grams([texts[row] for row in rows]))
        for rows in np.array_split(order, len(order) // _BATCH + 1)
    ]
    weights = weights * np.where(targets, _CLAIM_WEIGHT, 1)
    model = np.zeros(BUCKETS + 1, np.float32)
    squares = np.full(BUCKETS + 1, _DAMPING)
    for _ in range(_EPOCHS):
        for rows, batch in batches:
            errors = (1 / (1 + np.exp(-batch.scores(model))) - targets[rows]) * weights[rows]
            gradient = np.bincount(batch.buckets, (errors * batch.scales)[batch.rows], BUCKETS + 1)
            gradient[-1] = errors.sum()
            moved = np.flatnonzero(gradient)
            squares[moved] += gradient[moved] ** 2
            model[moved] -= _RATE * gradient[moved] / np.sqrt(squares[moved])
    return model
