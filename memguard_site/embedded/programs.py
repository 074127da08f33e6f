"""Where the Postgres and Redis programs are, and whether they are there yet."""

import os
from pathlib import Path

from memguard_site.embedded import python
from memguard_site.embedded.errors import StartError
from memguard_site.home import Home

# A data folder opens only with the major version that made it.
POSTGRES_MAJOR = 18
PACKAGES = (f"postgresql {POSTGRES_MAJOR}.*", "pgvector >=0.8.1,<1", "redis-server >=7.2,<9")
STAMP = "installed-at"

# The room that conda packages leave in a program for its own path.
LONGEST_PREFIX = 255


def prefix(home: Home) -> Path:
    return home.programs_dir / f"postgres{POSTGRES_MAJOR}-redis"


def path(home: Home, program: str) -> str:
    return str(prefix(home) / "bin" / program)


def environment() -> dict[str, str]:
    """The servers inherit no secrets, and no PGDATA or PGPORT meant for another Postgres."""
    return {"PATH": os.defpath, "LC_ALL": "C", "TZ": "UTC"}


def is_installed(home: Home) -> bool:
    """The programs have their own path built in, so a moved copy does not count."""
    stamp = prefix(home) / STAMP
    return stamp.exists() and stamp.read_bytes() == os.fsencode(prefix(home))


def ensure_installed(home: Home) -> None:
    if is_installed(home):
        return
    if len(os.fsencode(prefix(home))) > LONGEST_PREFIX:
        raise StartError(
            "The programs folder's path is too long. Set MEMGUARD_PROGRAMS_DIR to a shorter one."
        )
    # In a child, since the installer's threads cannot be interrupted and its memory is never returned.
    if not python.run(home, "installer", python.command("memguard_site.embedded.installer")):
        raise StartError(
            "Could not install Postgres and Redis from conda-forge. Check the network, HTTPS_PROXY and "
            "SSL_CERT_FILE, or set DATABASE_URL and REDIS_URL to use your own servers."
        )
