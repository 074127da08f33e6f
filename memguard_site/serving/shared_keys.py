"""Refuse a process whose keys differ from those of the others on an external database.

The first to start leaves the keys' fingerprints as the comment of the migrations' table. There they can be
read at any version of the schema, and they go with the table when a restore brings other keys.
"""

import json
from collections.abc import Collection
from contextlib import suppress

import psycopg
from psycopg import sql

from memguard_site.embedded import StartError, connections, python
from memguard_site.home import ENCRYPTION_KEY, SHARED_KEYS, Home, variable_of

# With another of these a process would damage the data. The rest only sign sessions and checkpoints.
VITAL = (ENCRYPTION_KEY, "fingerprint_key", "audit_key")

_LOCK = (0x4D47_0000, 1)
_PREFIX = "MemGuard's key fingerprints: "


def require_present(home: Home) -> None:
    if missing := [variable_of(name) for name in SHARED_KEYS if not home.existing_secret(name)]:
        raise StartError(
            f"Every process of an installation needs the same keys. Set {', '.join(missing)}, or put the "
            f"files in {home.secrets_dir}. For a new installation, make each with `openssl rand -hex 32`."
        )


def require_same(home: Home, names: Collection[str] = VITAL, *, accept: Collection[str] = ()) -> None:
    """Compare with the record, and write the record if the database is migrated and has none."""
    if home.embeds_postgres:
        return
    ours = {name: home.fingerprint(home.secret(name)) for name in names}
    with connections.connect(home) as link:
        link.execute("SELECT pg_advisory_lock(%s, %s)", _LOCK)
        if (recorded := _recorded(link)) is None:
            return
        # During a rotation the record names a key that has become an old one.
        if recorded.get(ENCRYPTION_KEY, "") in map(home.fingerprint, home.old_encryption_keys()):
            accept = [*accept, ENCRYPTION_KEY]
        checked = [name for name in names if name not in accept]
        wrong = [name for name in checked if recorded.get(name, ours[name]) != ours[name]]
        if wrong := wrong or _misfits([name for name in checked if name not in recorded]):
            raise StartError(
                f"These keys differ from the database's: {', '.join(map(variable_of, wrong))}. Use the same "
                "as its other processes. If you replaced one on purpose, run "
                f"`memguard migrate --accept-key {wrong[0]}`."
            )
        if recorded | ours != recorded:
            _record(link, recorded | ours)


def _recorded(link: psycopg.Connection) -> dict[str, str] | None:
    query = (
        "SELECT obj_description(oid, 'pg_class') FROM pg_class WHERE oid = to_regclass('django_migrations')"
    )
    if (row := link.execute(query).fetchone()) is None:
        return None
    comment = row[0] or ""
    return dict(json.loads(comment.removeprefix(_PREFIX))) if comment.startswith(_PREFIX) else {}


def _record(link: psycopg.Connection, fingerprints: dict[str, str]) -> None:
    comment = sql.Literal(_PREFIX + json.dumps(fingerprints))
    # Only the table's owner may, and so the role that migrates.
    with suppress(psycopg.errors.InsufficientPrivilege):
        link.execute(sql.SQL("COMMENT ON TABLE django_migrations IS {}").format(comment))


def _misfits(names: Collection[str]) -> list[str]:
    """Where there is no record yet, the data is the witness."""
    if not (vital := [name for name in names if name in VITAL]):
        return []
    python.load_django()
    from django.db import ProgrammingError, connection

    from memguard_site.doctor.contents import KEY_TESTS

    found = []
    for name in vital:
        # Today's models may not fit a database that has yet to be migrated.
        with suppress(ProgrammingError):
            found += [name] if KEY_TESTS[name]() is False else []
    connection.close()
    return found
