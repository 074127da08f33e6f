"""What a trial may use, and what is known of it afterwards."""

from dataclasses import dataclass


class Unavailable(Exception):
    """The trial could not be confined, so nothing ran. The message is for a reviewer."""


@dataclass(frozen=True)
class Limits:
    seconds: float = 10
    memory_mb: int = 256
    processes: int = 32
    disk_mb: int = 32
    output_kb: int = 64


@dataclass(frozen=True)
class Breach:
    code: str
    explanation: str
    detail: str


@dataclass(frozen=True)
class Request:
    host: str
    port: int
    method: str
    allowed: bool


@dataclass(frozen=True)
class Report:
    """A trial with no breaches passed. One that had to be stopped has no exit code."""

    exit_code: int | None
    seconds: float
    output: str
    breaches: list[Breach]
    requests: list[Request]
