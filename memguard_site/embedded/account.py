"""Whom Postgres runs as. It refuses to run as root, and wants to own its data folder."""

import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from memguard_site.embedded import drop_root, programs
from memguard_site.embedded.errors import StartError
from memguard_site.home import Home


@dataclass(frozen=True)
class Account:
    launcher: tuple[str, ...] = ()
    owner: int | None = None

    def take(self, folder: Path) -> None:
        """Checks every file, since the last start may have gone the other way or stopped half-way."""
        if self.owner is None:
            return
        for entry in (folder, *folder.rglob("*")):
            if entry.lstat().st_uid != self.owner:
                os.lchown(entry, self.owner, self.owner)


def choose(home: Home) -> Account:
    if os.geteuid() != 0:
        return Account()
    refusals = []
    for way in _allowed_ways():
        launcher = (sys.executable, "-I", "-S", drop_root.__file__, way)
        probe = [*launcher, programs.path(home, "postgres"), "--version"]
        result = subprocess.run(probe, capture_output=True, text=True, errors="replace", check=False)
        if result.returncode == 0:
            return Account(launcher, drop_root.NOBODY if way == "setuid" else 0)
        refusals.append(f"{way}: {result.stderr.strip()}")
    raise StartError(
        f"Postgres refuses to run as root, and root cannot be dropped here ({'; '.join(refusals)}). "
        "Run as an ordinary user, or set DATABASE_URL."
    )


def _allowed_ways() -> list[str]:
    wanted = os.environ.get("MEMGUARD_DROP_ROOT")
    if wanted and wanted not in drop_root.WAYS:
        raise StartError(f"MEMGUARD_DROP_ROOT must be one of: {', '.join(drop_root.WAYS)}.")
    return [wanted] if wanted else list(drop_root.WAYS)
