"""What detectors report."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from guard.screening import references
from guard.screening.references import Reference


@dataclass(frozen=True, slots=True)
class Hit:
    """One detector match in one string.

    `code` is a stable dotted reason code. `start` and `end` are code point offsets into the string
    as the detector received it. `explanation` and `effect` are fixed English text that never quotes
    the match, so a hit can be stored without copying a secret or a contact value.
    """

    code: str
    start: int
    end: int
    explanation: str
    score: float = 1.0
    # What the agent would do, as a verb phrase; "{value}" stands for the address or account named.
    effect: str = ""
    # Where that value is, when the text names one.
    value_span: tuple[int, int] | None = None
    # "rules", "model", "judge" or "origin"
    detector: str = "rules"

    @property
    def family(self) -> str:
        return self.code.partition(".")[0]

    @property
    def references(self) -> list[Reference]:
        return references.of(self.code)


@dataclass(frozen=True, slots=True)
class Finding:
    """A hit, placed in a write: `path` names the string, as in `guard.screening.strings`."""

    path: str
    hit: Hit

    def to_json(self) -> dict[str, Any]:
        hit = self.hit
        return {
            "code": hit.code,
            "path": self.path,
            "start": hit.start,
            "end": hit.end,
            "explanation": hit.explanation,
            "score": hit.score,
            "effect": hit.effect,
            "detector": hit.detector,
            "value_span": list(hit.value_span) if hit.value_span else None,
        }

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Finding:
        fields = {name: value for name, value in data.items() if name != "path"}
        span = fields.pop("value_span")
        return cls(data["path"], Hit(**fields, value_span=(span[0], span[1]) if span else None))
