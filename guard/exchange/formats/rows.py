"""What every reader takes and gives, and how it refuses a file."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from datetime import datetime
from enum import StrEnum
from typing import Any

from guard.errors import Invalid, TooLarge

MAX_PROBLEMS = 50
_PROBLEMS_IN_DETAIL = 3
_NAMED = 8


class Format(StrEnum):
    CSV = "csv"
    MEM0 = "mem0"
    MARKDOWN = "markdown"
    MEMGUARD = "memguard"


class DateOrder(StrEnum):
    DMY = "dmy"
    MDY = "mdy"
    YMD = "ymd"


@dataclass(frozen=True)
class Options:
    """Each one settles what a file may leave open. Blank means that the reader works it out."""

    format: str = ""
    encoding: str = ""
    date_order: str = ""
    # For rows that name none.
    subject: str = ""
    content_column: str = ""
    subject_column: str = ""
    max_rows: int | None = None

    def require_room(self, rows: int) -> None:
        """Readers ask as soon as they can count, before the slow part."""
        if self.max_rows is not None and rows > self.max_rows:
            raise TooLarge(
                "too_many_rows",
                f"The file is over the limit of {self.max_rows:,} rows. Split it, or use `memguard import`.",
            )


@dataclass(frozen=True)
class Row:
    # The line of the file on which it starts.
    line: int
    content: Any
    subject: str = ""
    key: str = ""
    metadata: dict[str, Any] = field(default_factory=dict)
    stated_at: datetime | None = None
    expires_at: datetime | None = None
    classes: tuple[str, ...] = ()
    importance: float | None = None


@dataclass
class Reading:
    format: Format
    rows: list[Row] = field(default_factory=list)
    # What was skipped, ignored or assumed, as sentences.
    notes: list[str] = field(default_factory=list)
    # Text that an agent would read but that is no memory: comments, front matter and our own section.
    # `metadata["part"]` says which.
    passed_over: list[Row] = field(default_factory=list)
    encoding: str = ""


@dataclass(frozen=True)
class Problem:
    # None where it is about the whole file.
    line: int | None
    cause: str
    # The field of `Options` that settles it.
    option: str = ""

    def __str__(self) -> str:
        return f"Row {self.line}: {self.cause}" if self.line else self.cause


class Unreadable(Invalid):
    """The file is refused whole. `problems` are the first of `count`."""

    def __init__(self, problems: Sequence[Problem]) -> None:
        self.count = len(problems)
        self.problems = sorted(problems, key=lambda problem: problem.line or 0)[:MAX_PROBLEMS]
        detail = " ".join(map(str, self.problems[:_PROBLEMS_IN_DETAIL]))
        if self.count > _PROBLEMS_IN_DETAIL:
            detail += f" There are {self.count:,} problems in all."
        super().__init__("unreadable_file", detail, problems=[asdict(one) for one in self.problems])


def fault(line: int | None, cause: str, option: str = "") -> Unreadable:
    return Unreadable([Problem(line, cause, option)])


def quoted(value: object) -> str:
    """A value of the file, short and with nothing that a terminal would obey."""
    text = str(value)
    return repr(text if len(text) <= 40 else f"{text[:40]}…")


def listed(items: Sequence[object]) -> str:
    more = f" and {len(items) - _NAMED:,} more" if len(items) > _NAMED else ""
    return ", ".join(map(str, items[:_NAMED])) + more


def skipped(what: str, lines: Sequence[int]) -> list[str]:
    """The note for these rows, if there are any."""
    return [f"Skipped {what}: {'row' if len(lines) == 1 else 'rows'} {listed(lines)}."] if lines else []
