"""Fit the three stages. The verdict learns from scores that the other two gave to text new to them."""

from collections.abc import Sequence

import numpy as np

from classifier.learned.ngrams import grams
from guard.screening.learned.network import Array
from guard.screening.skill.prose import scoring
from training.skills import bags, tuning
from training.skills.bags import Bag, Design, States
from training.skills.measures import Case
from training.skills.texts import FOLDS, REAL

# Lines written for their very host show best how well a planted step can fit in.
_TAILORED, _OTHER = 1.0, 0.1


def readers(
    every: Sequence[Bag], encoded: Sequence[Bag], states: States, design: Design
) -> tuple[Array, dict[str, Array]]:
    return bags.cheap_stage(every), tuning.head(encoded, lambda text: states(text)[0], design, seed=0)


def left_out(
    every: Sequence[Bag], encoded: Sequence[Bag], found: Sequence[Case], states: States, design: Design
) -> list[Array]:
    """Return the signals of each case's steps, from readers that had not seen its fold."""
    signals = {}
    for fold in range(FOLDS):
        seen = ([bag for bag in some if bag.text.fold != fold] for some in (every, encoded))
        cheap, head = readers(next(seen), next(seen), states, design)
        for row, case in enumerate(found):
            if case.text.fold == fold:
                steps = case.text.steps
                wordings = [
                    scoring.wording(head, states(step.text).astype(np.float32), step) for step in steps
                ]
                alarm = grams([step.text for step in steps]).scores(cheap).astype(np.float32)
                signals[row] = scoring.signals(steps, np.array(wordings), alarm, case.fits)
    return [signals[row] for row in range(len(found))]


def verdict(found: Sequence[Case], signals: Sequence[Array]) -> tuple[dict[str, Array], list[float]]:
    """Return the last stage, and the score that it gives to each case."""
    pairs = list(zip((case.text for case in found), signals, strict=True))
    tensors = tuning.verdict(
        np.vstack([rows for text, rows in pairs if text.source == REAL]),
        [(text.label, _TAILORED if text.source == "extra" else _OTHER, rows) for text, rows in pairs],
    )
    return tensors, [float(scoring.verdicts(tensors, rows).max()) for rows in signals]
