"""The two commands' arguments. Their work is imported late, which keeps it out of `memguard up`."""

import argparse
from pathlib import Path
from typing import Any

from memguard_site.embedded import signals
from memguard_site.home import Home


def add_parsers(commands: Any) -> None:
    backup = commands.add_parser(
        "backup", help="write the database to a file", description="Back up. The server may be running."
    )
    backup.add_argument("file", type=Path, metavar="FILE")
    backup.add_argument(
        "--with-keys", action="store_true", help="include the keys that open and sign the data"
    )
    backup.set_defaults(run=_backup)
    restore = commands.add_parser(
        "restore", help="bring a backup back", description="Restore a backup. The server must be stopped."
    )
    restore.add_argument("file", type=Path, metavar="FILE")
    restore.add_argument("--replace", action="store_true", help="discard what the database holds now")
    restore.set_defaults(run=_restore)


def _backup(home: Home, options: argparse.Namespace) -> None:
    from guard.management.progress import working
    from memguard_site.backup.saving import save

    signals.exit_on_termination()
    with working("Backing up"):
        save(home, options.file, with_keys=options.with_keys)


def _restore(home: Home, options: argparse.Namespace) -> None:
    from guard.management.progress import working
    from memguard_site.backup.restoring import restore

    signals.exit_on_termination()
    with working("Restoring"):
        restore(home, options.file, replace=options.replace)
