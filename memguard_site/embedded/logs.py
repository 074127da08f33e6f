"""One bounded log file for each child."""

import os
from pathlib import Path

from memguard_site.home import Home

MAX_BYTES = 5 * 1024 * 1024


def path(home: Home, name: str) -> Path:
    return home.logs_dir / f"{name}.log"


def rotate(home: Home, name: str) -> None:
    """Copy and truncate: a child appends straight to its file, which outlives whoever started it."""
    log = path(home, name)
    if log.exists() and log.stat().st_size > MAX_BYTES:
        log.with_suffix(".log.1").write_bytes(_last_bytes(log, MAX_BYTES))
        os.truncate(log, 0)


def excerpt(home: Home, name: str) -> str:
    log = path(home, name)
    lines = _last_bytes(log, 8192).decode(errors="replace").splitlines() if log.exists() else []
    return "\n    ".join([f"The end of {log}:", *lines[-15:]])


def _last_bytes(log: Path, count: int) -> bytes:
    with log.open("rb") as file:
        file.seek(max(0, log.stat().st_size - count))
        return file.read(count)
