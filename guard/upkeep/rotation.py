"""Rotate the encryption key. Any step can be cut short and run again."""

import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.db import connection

from guard.audit.actions import Action
from guard.audit.journal import Actor, ActorKind, Fact, record
from guard.errors import Conflict
from guard.memories.locks import alone
from guard.upkeep import resealing
from guard.upkeep.resealing import UNREADABLE
from guard.workspaces import crypto
from guard.workspaces.models import Workspace

PASSES = 5
# A request or task may store a value that it sealed or read before the rotation. None lasts this long.
QUIET_SECONDS = 600

FROM_THE_ENVIRONMENT = (
    "The key comes from MEMGUARD_ENCRYPTION_KEY, which this command cannot change. Move its value to "
    "MEMGUARD_OLD_ENCRYPTION_KEYS, put a new random one in its place, restart every MemGuard that uses "
    "this database, and then run `memguard secrets reseal` with the same two variables."
)


@contextmanager
def keys_held_still() -> Iterator[None]:
    with alone("secrets") as taken:
        if not taken:
            raise Conflict("keys_in_use", "A rotation or a backup is running. Try again when it has ended.")
        yield


def rotate() -> Counter[str]:
    """Make a new key and move everything to it. Return how many values each key opens afterwards."""
    if settings.HOME.encryption_key_is_given:
        raise Conflict("key_from_environment", FROM_THE_ENVIRONMENT)
    with keys_held_still():
        if set(resealing.census()) == {UNREADABLE}:
            raise Conflict(
                "wrong_key",
                "This home's key opens nothing in the database. Does the server get its key from "
                "MEMGUARD_ENCRYPTION_KEY? Nothing was changed.",
            )
        settings.HOME.rotate_encryption_key()
        record_everywhere(
            Action.ENCRYPTION_KEY_ROTATED, key=settings.HOME.fingerprint(crypto.encryption_keys()[0])
        )
        return _reseal()


def reseal() -> Counter[str]:
    with keys_held_still():
        return _reseal()


def prune() -> list[str]:
    """Delete the old keys' files if nothing needs them, and return their fingerprints."""
    home, dropped = settings.HOME, []
    with keys_held_still():
        if not (files := home.old_key_files()):
            return []
        # Asked before the count: what a process stores on its way out must be seen.
        in_use = other_connections()
        if set(_reseal()) - {crypto.encryption_keys()[0], UNREADABLE}:
            raise Conflict("key_needed", "Some rows are in use and still need an old key. Try again.")
        wait = max(file.stat().st_mtime for file in files) + QUIET_SECONDS - time.time()
        if wait > 0 and (in_use or other_connections()):
            raise Conflict(
                "key_needed",
                f"Work in progress may still store values under an old key. Try again in {wait / 60 + 1:.0f} "
                "minutes, or with MemGuard stopped.",
            )
        for file in files:
            dropped.append(home.fingerprint(file.read_text().strip()))
            record_everywhere(Action.ENCRYPTION_KEY_DROPPED, key=dropped[-1])
            file.unlink()
    return dropped


def other_connections() -> int:
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() "
            "AND pid <> pg_backend_pid() AND backend_type = 'client backend'"
        )
        return int(cursor.fetchone()[0])


def record_everywhere(action: Action, **facts: Fact) -> None:
    for workspace_id in Workspace.objects.values_list("id", flat=True):
        record(Actor(workspace_id, ActorKind.OPERATOR), action, None, **facts)


def _reseal() -> Counter[str]:
    for _ in range(PASSES):
        if resealing.reseal():
            # A file's time says when its key was last needed.
            for file in settings.HOME.old_key_files():
                file.touch()
        if not set(counts := resealing.census()) & set(crypto.encryption_keys()[1:]):
            break
        time.sleep(0.2)
    return counts
