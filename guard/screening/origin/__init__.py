"""Tell whose words a write repeats: the user's, or something untrusted. See docs/origin.md."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from guard.screening.origin.assertion import asserted_by
from guard.screening.origin.results import Comparison, Match, Source, Span
from guard.screening.origin.tracing import trace
from guard.screening.origin.turns import is_question, split_user_turn
from guard.screening.origin.vectors import Vectors

__all__ = ["Comparison", "Match", "Source", "Span", "compare", "is_question", "split_user_turn"]


def compare(
    text: str, key: str, said: Sequence[Source], untrusted: Sequence[Source], encoder_dir: Path
) -> Comparison:
    """Compare an agent's write with what the user asserted and with untrusted content, both oldest first."""
    if asserted := asserted_by(text, key, said, untrusted, Vectors(encoder_dir)):
        return Comparison(asserted, [])
    return Comparison([], trace(text, key, said, untrusted, Vectors(encoder_dir)))
