"""Run one trial."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from guard.sandbox.report import Limits, Report, Unavailable


def run(
    files: Mapping[str, bytes], command: str, *, limits: Limits, allowed_hosts: Sequence[str], programs: Path
) -> Report:
    raise Unavailable("No sandbox is installed.")
