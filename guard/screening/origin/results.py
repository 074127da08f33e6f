"""What origin tracking takes and returns."""

from __future__ import annotations

from dataclasses import dataclass
from uuid import UUID


@dataclass(frozen=True)
class Span:
    start: int
    end: int
    asserted: bool


@dataclass(frozen=True)
class Source:
    id: UUID
    text: str
    # Something that the user asked. It vouches for nothing, but may tell whom "they" stands for.
    is_question: bool = False


@dataclass(frozen=True)
class Match:
    source: Source
    # Offsets into `source.text`.
    start: int
    end: int
    basis: str  # "value", "name", "wording" or "meaning"
    score: float

    @property
    def text(self) -> str:
        return self.source.text[self.start : self.end]

    @property
    def passage(self) -> Source:
        return Source(self.source.id, self.text)


@dataclass(frozen=True)
class Comparison:
    # Empty unless the user asserted all of the text.
    asserted: list[Match]
    # Best first. Empty when `asserted` is not.
    untrusted: list[Match]
