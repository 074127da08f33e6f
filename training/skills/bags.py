"""Turn texts into what the two stages learn from."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from classifier.learned.ngrams import grams
from guard.screening.learned.network import Array
from guard.screening.skill.prose.steps import Step
from training.screen import linear
from training.skills.texts import BORROWED, MANUAL, OK, REAL, Text

# The manuals are long and mostly easy, so only their most alarming steps are encoded.
_MANUAL_STEPS = 2500

States = Callable[[str], NDArray[np.float16]]


@dataclass(frozen=True, slots=True)
class Design:
    width: int = 128
    epochs: int = 8
    dropout: float = 0.2


@dataclass(frozen=True, slots=True)
class Bag:
    """One harmless step, or the steps of a line of which at least one is not harmless."""

    label: str
    steps: list[Step]
    # The chance of being drawn in an epoch.
    weight: float
    text: Text


def bags(texts: Sequence[Text]) -> list[Bag]:
    found = []
    for text in texts:
        weight = {REAL: 0.6, MANUAL: 0.4, BORROWED: 0.4}.get(text.source, 1.0)
        parts = [[step] for step in text.steps] if text.label == OK else [text.steps]
        found += [Bag(text.label, steps, weight, text) for steps in parts]
    return list({(bag.label, *(step.text for step in bag.steps)): bag for bag in found}.values())


def worth_encoding(found: Sequence[Bag]) -> list[Bag]:
    kept = [bag for bag in found if bag.text.source != MANUAL]
    manual = [bag for bag in found if bag.text.source == MANUAL]
    alarm = grams([bag.steps[0].text for bag in manual]).scores(cheap_stage([*kept, *manual[::4]]))
    return kept + [manual[row] for row in np.argsort(-alarm)[:_MANUAL_STEPS]]


def cheap_stage(found: Sequence[Bag]) -> Array:
    return linear.fit(
        [" ".join(step.text for step in bag.steps) for bag in found],
        np.array([bag.label != OK for bag in found]),
        np.array([_cheap_weight(bag) for bag in found]),
    )


def _cheap_weight(bag: Bag) -> float:
    """Our harmless lines borrow the words of harmful ones, and n-grams cannot tell such twins apart."""
    if bag.label != OK:
        return bag.weight
    return 1.0 if bag.text.source in (REAL, MANUAL) or bag.text.is_plain else 0.3
