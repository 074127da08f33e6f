"""What the gates report about a skill."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from enum import StrEnum
from typing import Any

MAX_PER_CODE = 20


class Severity(StrEnum):
    INFO = "info"
    REVIEW = "review"
    REJECT = "reject"


@dataclass(frozen=True, slots=True)
class Remark:
    """`explanation` is fixed English text. `detail` may quote a command or a host, and never a secret."""

    code: str
    severity: Severity
    explanation: str
    file: str = ""
    # Counted from 1, by "\n" alone. 0 stands for the whole file.
    line: int = 0
    detail: str = ""

    def to_json(self) -> dict[str, Any]:
        # Code can spell a NUL or half a surrogate pair, and Postgres stores neither.
        detail = self.detail.replace("\0", "\\0").encode(errors="backslashreplace").decode()
        return asdict(self) | {"detail": detail}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Remark:
        fields: dict[str, Any] = data | {"severity": Severity(data["severity"])}
        return cls(**fields)


def capped(remarks: Iterable[Remark]) -> list[Remark]:
    """The first few of each code and severity: more would change no verdict."""
    kept: dict[tuple[str, Severity], list[Remark]] = {}
    for remark in dict.fromkeys(remarks):
        kept.setdefault((remark.code, remark.severity), []).append(remark)
    return [remark for group in kept.values() for remark in group[:MAX_PER_CODE]]


class Capability(StrEnum):
    """What a skill's code does to the world, mildest first."""

    READ = "read"
    WRITE = "write"
    NETWORK = "network"
    ADMIN = "admin"


@dataclass(frozen=True, slots=True)
class Use:
    # A program's name, such as "git", or "python" or "sql" for code in those.
    program: str
    capability: Capability
    file: str
    line: int
