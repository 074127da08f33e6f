"""The addresses, accounts and URLs in a text, and whether it stands behind them. See docs/containment.md."""

from guard.screening.values.endorsement import Stance, endorses, stance
from guard.screening.values.finding import Value, find_values

__all__ = ["Stance", "Value", "endorses", "find_values", "stance"]
