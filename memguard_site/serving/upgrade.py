"""Back up, then migrate, once for all machines. `memguard up` runs this module as a program."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime

from memguard_site.embedded import StartError, locks, python, schema, signals
from memguard_site.embedded.terminal import say
from memguard_site.home import Home

# Beside the spaces in guard.memories.locks.
LOCK = (0x4D47_0000, 0)


def run(home: Home, *, backup: bool = True) -> bool:
    """Return whether there was anything to migrate."""
    if not schema.needs_upgrade(home):
        return False
    with guarded(home, backup=backup) as is_needed:
        if is_needed:
            from django.core.management import call_command

            say("Migrating the database.")
            call_command("migrate", interactive=False, skip_checks=True, verbosity=0)
    return is_needed


@contextmanager
def guarded(home: Home, *, backup: bool = True) -> Iterator[bool]:
    """Be the only one to change the schema, with a backup made. Yield whether migrations are pending."""
    with _turn(home):
        if is_needed := schema.needs_upgrade(home):
            python.load_django()
            if backup:
                _back_up(home)
        # A backup or restore of this home holds it.
        with locks.exclusive(home.run_dir / "migrate.lock"):
            yield is_needed


@contextmanager
def _turn(home: Home) -> Iterator[None]:
    from memguard_site.embedded import connections

    with connections.connect(home) as link:

        def take() -> bool:
            return link.execute("SELECT pg_try_advisory_lock(%s, %s)", LOCK).fetchone() == (True,)

        if not take():
            say("Waiting for another MemGuard to finish migrating the database.")
            # A statement that waited for the lock would deadlock with CREATE INDEX CONCURRENTLY.
            while not take():
                time.sleep(0.2)
        yield


def _back_up(home: Home) -> None:
    from memguard_site.backup import database, saving

    if database.is_empty():
        return
    # An upgrade that keeps failing overwrites its own backup, and so cannot fill the disk.
    name = f"before-upgrade-{datetime.now(UTC):%Y%m%d}-{len(database.applied())}.zip"
    say("Backing up the database before the upgrade.")
    try:
        home.backups_dir.mkdir(mode=0o700, exist_ok=True)
        saving.save(home, home.backups_dir / name, with_keys=False)
    except (StartError, OSError) as error:
        raise StartError(
            f"Nothing was migrated, because the backup failed: {error}\n"
            "If you have a backup of your own, run `memguard migrate --no-backup`."
        ) from None


def main() -> int:
    signals.exit_on_termination()
    try:
        run(Home.from_environment())
    except StartError as error:
        say(f"memguard: {error}")
        return 1
    return 0


if __name__ == "__main__":
    raise SystemExit(main())
