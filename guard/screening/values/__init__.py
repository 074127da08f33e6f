"""The addresses, accounts and URLs in a text, and whether it stands behind them. See docs/containment.md."""

from guard.screening.values.asking import Asked
from guard.screening.values.endorsement import Stance, endorses, stance
from guard.screening.values.finding import Value, find_values
from guard.screening.values.lookalikes import resembles

__all__ = ["Asked", "Stance", "Value", "endorses", "find_values", "resembles", "stance"]
