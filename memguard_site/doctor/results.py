"""What a check says."""

from dataclasses import dataclass
from enum import StrEnum


class Status(StrEnum):
    OK = "ok"
    WARNING = "warning"
    FAILED = "failed"
    SKIPPED = "skipped"


@dataclass(frozen=True)
class Result:
    check: str
    status: Status
    detail: str
    fix: str = ""


def ok(check: str, detail: str) -> Result:
    return Result(check, Status.OK, detail)


def warning(check: str, detail: str, fix: str) -> Result:
    return Result(check, Status.WARNING, detail, fix)


def failed(check: str, detail: str, fix: str) -> Result:
    return Result(check, Status.FAILED, detail, fix)


def skipped(check: str, why: str, fix: str = "") -> Result:
    return Result(check, Status.SKIPPED, f"Not checked: {why}.", fix)
