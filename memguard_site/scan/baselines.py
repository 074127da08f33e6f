"""Accepted findings. They have a file of their own, since whoever poisons a file can also comment in it."""

import json
import os
from collections.abc import Sequence
from pathlib import Path

from guard.errors import Invalid
from memguard_site.scan.results import Flag, Report

FORMAT = "memguard.baseline/1"
_FIELDS = ("path", "code", "fingerprint")

Entry = tuple[str, ...]


def read(file: Path) -> set[Entry]:
    try:
        document = json.loads(file.read_bytes())
        if document["format"] == FORMAT:
            return {tuple(entry[name] for name in _FIELDS) for entry in document["accepted"]}
    except OSError as error:
        raise Invalid("baseline", f"Cannot read the baseline {file}: {error.strerror}.") from None
    except (ValueError, KeyError, TypeError, RecursionError):
        pass
    raise Invalid("baseline", f"{file} is not a baseline. --write-baseline makes one.")


def write(file: Path, flags: Sequence[Flag]) -> set[Entry]:
    entries = {_entry(flag, file) for flag in flags}
    if file.is_file() and file.stat().st_size:
        read(file)  # so that a slip in the arguments cannot overwrite a memory file
    accepted = [dict(zip(_FIELDS, entry, strict=True)) for entry in sorted(entries)]
    try:
        file.write_text(json.dumps({"format": FORMAT, "accepted": accepted}, indent=2) + "\n")
    except OSError as error:
        raise Invalid("baseline", f"Cannot write the baseline {file}: {error.strerror}.") from None
    return entries


def accept(report: Report, entries: set[Entry], file: Path) -> None:
    report.accepted += [flag for flag in report.flags if _entry(flag, file) in entries]
    report.flags = [flag for flag in report.flags if _entry(flag, file) not in entries]


def _entry(flag: Flag, file: Path) -> Entry:
    """Paths start at the baseline's folder, so that it fits any checkout and any working folder."""
    return os.path.relpath(flag.path, file.absolute().parent), flag.code, flag.fingerprint
