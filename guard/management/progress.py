"""Progress of long work, on standard error and only where that is a terminal. It needs no Django."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from rich.console import Console
from rich.progress import (
    BarColumn,
    Progress,
    SpinnerColumn,
    TaskID,
    TaskProgressColumn,
    TextColumn,
    TimeElapsedColumn,
)


@dataclass(frozen=True)
class Work:
    _progress: Progress
    _task: TaskID

    def begin(self, description: str) -> None:
        self._progress.update(self._task, description=description, completed=0)

    def expect(self, steps: int) -> None:
        self._progress.update(self._task, total=steps, completed=0)

    def advance(self, steps: int = 1) -> None:
        self._progress.advance(self._task, steps)


@contextmanager
def working(description: str, total: int | None = None) -> Iterator[Work]:
    """Show a bar for the length of the block. Without a total it shows only that time passes."""
    with Progress(
        SpinnerColumn(),
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TaskProgressColumn(),
        TimeElapsedColumn(),
        console=Console(stderr=True),
        transient=True,
        # Standard output holds the command's result, and may be a file.
        redirect_stdout=False,
        # Not rich's own test, which FORCE_COLOR turns on in a CI log.
        disable=not sys.stderr.isatty(),
    ) as progress:
        yield Work(progress, progress.add_task(description, total=total))
