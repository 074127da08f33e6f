"""The designs of the second stage that training can fit."""

from dataclasses import dataclass
from typing import Literal

from guard.screening.learned.scoring import Settings


@dataclass(frozen=True, slots=True)
class Design:
    # The encoder layer whose states it reads, and how many of the layers above that it tunes.
    layer: int
    tuned: int = 0
    # Only "tokens" with no tuned layer can be shipped. The others are there to be compared with it.
    head: Literal["linear", "mlp", "tokens"] = "tokens"
    context: bool = True
    epochs: int = 5
    tuning_rate: float = 2e-4


SHIPPED = Design(layer=6)
# Training sets the threshold and the band of doubt.
STACK = Settings(
    SHIPPED.layer, ngram_weight=0.2, rule_weight=1.0, length_weight=0.5, threshold=0, doubt=0, veto=-1
)
COMPARED = {
    "Linear head on the sentence embedding": Design(layer=12, head="linear"),
    "Two-layer head on the sentence embedding": Design(layer=12, head="mlp"),
    "Token head on layer 12": Design(layer=12),
    "Token head on layer 6, without the key and neighbours": Design(layer=6, context=False),
    "Token head on layers 9 and 10, tuned": Design(layer=8, tuned=2, epochs=3),
}
