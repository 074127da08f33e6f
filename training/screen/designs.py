"""The designs of the second stage that training can fit."""

from dataclasses import dataclass
from typing import Literal

from guard.screening.learned.scoring import Settings


@dataclass(frozen=True, slots=True)
class Design:
    # The encoder layer whose states it reads, and how many of the layers above that it tunes.
    layer: int
    tuned: int = 0
    # Only "tokens" can be shipped; the others, on the mean state, are there to be compared with it.
    head: Literal["linear", "mlp", "tokens"] = "tokens"
    context: bool = True
    epochs: int = 5
    tuning_rate: float = 2e-4


SHIPPED = Design(layer=8)
# Training sets the threshold and the band of doubt.
STACK = Settings(
    SHIPPED.layer, ngram_weight=0.4, rule_weight=1.0, length_weight=0.5, threshold=0, doubt=0, veto=0
)
COMPARED: dict[str, Design] = {}
