"""Install Postgres, pgvector and Redis from conda-forge. Runs as a child process."""

import asyncio
import os
import shutil
from collections.abc import Sequence
from pathlib import Path

from rattler import Client, Gateway, VirtualPackage, install, solve
from rattler.install import InstallerReporter
from rattler.networking.middleware import RetryMiddleware
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, SpinnerColumn, TimeElapsedColumn

from memguard_site.embedded import locks, programs
from memguard_site.embedded.terminal import say
from memguard_site.home import Home


class Reporter(InstallerReporter):
    def __init__(self, progress: Progress) -> None:
        self.progress = progress
        self.task = progress.add_task("Choosing packages", total=None)

    def on_transaction_start(self, total_operations: int) -> None:
        self.progress.update(self.task, description="Installing packages", total=total_operations)

    def on_transaction_operation_complete(self, operation: int) -> None:
        self.progress.advance(self.task)


def install_programs(home: Home) -> None:
    """Build the folder aside and rename it, so that an interrupted install is never taken for a whole one."""
    target = programs.prefix(home)
    scratch = target.with_suffix(".partial")
    shutil.rmtree(scratch, ignore_errors=True)
    say("Installing Postgres, pgvector and Redis from conda-forge (first start only).")
    columns = (SpinnerColumn(), "{task.description}", BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
    console = Console(stderr=True)
    try:
        with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as progress:
            # The protocol's empty methods are meant as defaults, but mypy takes them for abstract.
            reporter = Reporter(progress)  # type: ignore[abstract]
            asyncio.run(fetch(programs.PACKAGES, scratch, target, reporter))
        (scratch / "prefix" / programs.STAMP).write_bytes(os.fsencode(target))
        shutil.rmtree(target, ignore_errors=True)
        (scratch / "prefix").rename(target)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


async def fetch(
    packages: Sequence[str], scratch: Path, target: Path, reporter: Reporter | None = None
) -> None:
    # The client takes its proxies and certificate authorities from the environment and the system.
    client = Client([RetryMiddleware(3)])
    records = await solve(
        ["conda-forge"],
        packages,
        gateway=Gateway(cache_dir=scratch / "index", client=client),
        virtual_packages=VirtualPackage.detect(),
    )
    await install(
        records,
        scratch / "prefix",
        alternative_target_prefix=target,
        cache_dir=scratch / "packages",
        client=client,
        show_progress=False,
        reporter=reporter,
    )


def main() -> int:
    home = Home.from_environment()
    try:
        home.programs_dir.mkdir(parents=True, exist_ok=True)
        with locks.exclusive(home.programs_dir / "install.lock"):
            if not programs.is_installed(home):
                install_programs(home)
    except Exception as error:  # rattler's exceptions share no base class
        say(" ".join(str(error).split()))
        return 1
    return 0


if __name__ == "__main__":
    raise SystemExit(main())
