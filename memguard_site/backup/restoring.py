"""Bring a backup back. The database changes in one transaction, so a failure leaves it as it was."""

from datetime import UTC, datetime
from pathlib import Path

import psycopg
from django.db import Error, transaction

from memguard_site.backup import archive, database, keys
from memguard_site.backup.archive import CHECKPOINTS, Archive
from memguard_site.backup.saving import checkpoints_of
from memguard_site.embedded import StartError, locks, processes, schema
from memguard_site.embedded.terminal import say
from memguard_site.home import Home, replacing

# A connection that was just closed takes a moment to go.
LINGER_SECONDS = 2


def restore(home: Home, path: Path, *, replace: bool) -> None:
    # Held throughout, so that no server starts meanwhile.
    with (home.run_dir / "up.lock").open("ab") as lock:
        if not locks.try_exclusive(lock):
            raise StartError(f"MemGuard is running in {home.path}. Stop it first. Nothing was changed.")
        with archive.verified(path) as backup:
            found = keys.plan(backup, home, replace=replace)
            keys.lend(found)
            with database.opened(home):
                require_room(backup, replace=replace)
                _load(home, backup, found)
                say(f"Restored the backup of {backup.manifest.created_at}. Repeat any erasure made since.")
                _verify_chains(backup)


def require_room(backup: Archive, *, replace: bool) -> None:
    # This needs Django to be set up.
    from guard.upkeep import rotation

    migrations = {(app, name) for app, name in backup.manifest.migrations}
    if schema.unknown(migrations):
        raise archive.too_new(backup.manifest.version)
    # It may also be too old.
    schema.require_known(migrations)
    if not processes.wait_until(lambda: not rotation.other_connections(), LINGER_SECONDS):
        raise StartError("Something else is connected to the database. Stop it first. Nothing was changed.")
    if not replace and not database.is_empty():
        raise StartError("The database is not empty. Pass --replace to discard it. Nothing was changed.")


def _load(home: Home, backup: Archive, found: keys.Plan) -> None:
    aside = home.path / f"before-restore-{datetime.now(UTC):%Y%m%dT%H%M%S.%f}"
    try:
        with transaction.atomic():
            database.load(backup)
            # Before the commit, since the data is no use without them.
            if keys.install(found, aside):
                say(f"This home's own keys were moved to {aside}.")
    except (Error, psycopg.Error, OSError) as error:
        # Further lines can quote a row.
        raise StartError(
            f"The restore failed, and the database is as it was: {str(error).splitlines()[0]}"
        ) from None
    put_checkpoints(home, backup.folder(CHECKPOINTS), aside)


def put_checkpoints(home: Home, files: dict[str, bytes], aside: Path) -> None:
    """Later checkpoints would call the restored chains cut short. They are kept, as the proof of that."""
    folder, present = home.path / CHECKPOINTS, checkpoints_of(home)
    if present == files:
        return
    if present:
        aside.mkdir(mode=0o700, exist_ok=True)
        say(f"This home's checkpoints were moved to {folder.rename(aside / CHECKPOINTS)}.")
    for name, data in files.items():
        folder.mkdir(mode=0o700, exist_ok=True)
        (folder / name).parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with replacing(folder / name) as file:
            file.write(data)


def _verify_chains(backup: Archive) -> None:
    """A broken chain is evidence, so its data is restored all the same."""
    from guard.audit import chain
    from guard.audit.actions import Action
    from guard.audit.journal import Actor, ActorKind, record
    from guard.workspaces.models import Workspace

    broken, events = [], 0
    made_at = int(datetime.fromisoformat(backup.manifest.created_at).timestamp())
    for workspace in Workspace.objects.order_by("name"):
        result = chain.verify(workspace.id)
        events += result.events
        if result.ok:
            record(Actor(workspace.id, ActorKind.OPERATOR), Action.BACKUP_RESTORED, made_at=made_at)
        else:
            broken.append(f"{workspace.name}, at event {result.broken_at}: {result.problem}")
    if broken:
        raise StartError("\n  ".join(["The data is restored, but these audit chains are broken:", *broken]))
    say(f"Every audit chain is whole: {events:,} events.")
