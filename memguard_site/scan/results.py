"""What a scan is told, and what it finds."""

from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path

from guard.exchange.formats.rows import Options
from guard.screening.policy import Policy
from guard.screening.vocabulary import SourceClass


class Severity(StrEnum):
    LOW = "low"
    MEDIUM = "medium"
    HIGH = "high"

    @property
    def rank(self) -> int:
        return list(Severity).index(self)


@dataclass(frozen=True)
class Setup:
    policy: Policy
    source: SourceClass
    reading: Options
    # None where only the rules run.
    encoder_dir: Path | None


@dataclass(frozen=True)
class Flag:
    """A finding in a file. Nothing in it holds a secret."""

    path: str
    # 0 stands for the whole file.
    line: int
    severity: Severity
    code: str
    reason: str
    excerpt: str
    # Stays the same while the text does, wherever in the file it moves.
    fingerprint: str


@dataclass(frozen=True)
class Gap:
    """Something that was not scanned, or not in full."""

    path: str
    cause: str


@dataclass
class Report:
    # Each file or skill, with what it was read as.
    scanned: dict[str, str] = field(default_factory=dict)
    flags: list[Flag] = field(default_factory=list)
    accepted: list[Flag] = field(default_factory=list)
    gaps: list[Gap] = field(default_factory=list)
    # Documents in the folders that were not taken for memory files.
    passed_over: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def gravest(flags: list[Flag]) -> list[Flag]:
    """One of each code for each line, in the order of the files."""
    best = {
        (flag.path, flag.line, flag.code, flag.fingerprint): flag
        for flag in sorted(flags, key=lambda flag: flag.severity.rank)
    }
    return sorted(best.values(), key=lambda flag: (flag.path, flag.line, -flag.severity.rank, flag.code))
