"""Write a backup."""

from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import psycopg
from django.db import Error, ProgrammingError, connection, transaction

from guard.errors import Refusal
from memguard_site.backup import database, keys
from memguard_site.backup.archive import CHECKPOINTS, Archive, Manifest
from memguard_site.embedded import StartError, postgres, schema
from memguard_site.embedded.terminal import say
from memguard_site.home import Home, replacing


def save(home: Home, path: Path, *, with_keys: bool) -> None:
    if path.exists() and not path.is_file():
        raise StartError(f"{path} is not an ordinary file. Name the file to write.")
    if home.embeds_postgres and not postgres.data_dir(home).exists():
        raise StartError(f"There is no database in {home.path}. Set MEMGUARD_HOME or DATABASE_URL.")
    manifest = Manifest(datetime.now(UTC).isoformat(timespec="seconds"))
    try:
        with (
            database.opened(home),
            replacing(path) as file,
            ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as zipped,
        ):
            _fill(Archive(zipped, manifest), home, with_keys=with_keys)
    except OSError as error:
        raise StartError(f"Cannot write {path}: {error.strerror}.") from None
    except (Refusal, Error, psycopg.Error) as error:
        raise StartError(f"No backup was written. {str(error).splitlines()[0]}") from None
    say(f"Wrote {path} ({path.stat().st_size / 1e6:,.1f} MB).")
    say(
        "It holds these keys, so guard it as you do them:"
        if with_keys
        else "Keep these keys, which it needs:"
    )
    for name, marks in manifest.keys.items():
        say(f"  {name} {' '.join(marks)}")


def checkpoints_of(home: Home) -> dict[str, bytes]:
    folder = home.path / CHECKPOINTS
    files = (file for file in folder.rglob("[!.]*") if file.is_file())
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}


def _fill(archive: Archive, home: Home, *, with_keys: bool) -> None:
    # These need Django to be set up.
    from guard.audit.actions import Action
    from guard.upkeep import resealing, rotation

    if not (applied := database.applied()):
        raise StartError("The database holds nothing to back up.")
    # Today's code may not fit a database that has yet to be migrated.
    is_current = not schema.pending(applied)
    if not is_current:
        # The release that made the data refuses a backup from a later one, and is the one to go back to.
        archive.manifest.version = "of an unknown version"
    with rotation.keys_held_still():
        with suppress(ProgrammingError):
            _require_the_right_keys()
        if is_current:
            rotation.record_everywhere(Action.BACKUP_BEGUN, with_keys=with_keys)
        # Before the snapshot, so that no checkpoint is ahead of its chain.
        for name, data in checkpoints_of(home).items():
            archive.add(CHECKPOINTS + name, [data])
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            database.dump(archive)
            current, *old = home.encryption_keys()
            if old and is_current:
                old = list(filter(resealing.census().get, old))
        keys.describe(archive, home, [current, *old], with_keys=with_keys)
    archive.finish()


def _require_the_right_keys() -> None:
    """Run without the server's variables, this would name and carry keys that open nothing."""
    from guard.audit import chain
    from guard.audit.models import ChainHead

    heads = list(ChainHead.objects.all())
    if heads and not any(map(chain.is_sealed, heads)):
        raise StartError(
            "This home's audit_key did not sign this database. Run this with the server's variables."
        )
