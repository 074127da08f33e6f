"""What the gates report about a skill."""

from dataclasses import dataclass
from enum import StrEnum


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
