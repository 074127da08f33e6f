"""Checks of Postgres, over one connection that can only read."""

import os
from collections.abc import Iterator
from typing import Any
from urllib.parse import urlsplit

import psycopg

from memguard_site.doctor.patient import MissingSecret, Patient
from memguard_site.doctor.results import Result, failed, ok, skipped, warning
from memguard_site.embedded import StartError, connections, logs, postgres, processes, programs, schema

# The oldest that Django 5.2 works with.
OLDEST_POSTGRES = 14
# Work that has waited this many seconds is late, and then stuck.
LATE, STUCK = 60, 600
_DURABLE = ("fsync", "full_page_writes", "synchronous_commit")
_OLDEST = "SELECT count(*), coalesce(extract(epoch FROM now() - min(created_at)), 0)::int FROM "

Link = psycopg.Connection[Any]


def examine(home: Patient) -> Iterator[Result]:
    if home.embeds_postgres and (halted := _not_running(home)):
        yield halted
        return
    try:
        link = psycopg.connect(**_parameters(home), autocommit=True)
    except (StartError, ValueError):
        found = "DATABASE_URL must look like postgresql://USER:PASSWORD@HOST:PORT/NAME."
        yield failed("postgres", found, "Correct it. Percent-encode special characters in the password.")
        return
    except (MissingSecret, psycopg.Error) as error:
        yield failed("postgres", f"Cannot connect: {home.quote(error)}.", _way_to_connect(home))
        return
    with link:
        link.execute("SET default_transaction_read_only = on")
        link.execute("SET statement_timeout = '5s'")
        for check in (_version, _pgvector, _text, _durability):
            yield check(link)
        yield from _schema(link)


def is_ambiguous(url: str) -> bool:
    """An unescaped / ? or # in a password makes part of it the host or port, which errors would quote."""
    parts = urlsplit(url)
    return bool(parts.netloc) and "@" not in parts.netloc and ":" in parts.netloc and "@" in url


def _parameters(home: Patient) -> dict[str, Any]:
    if is_ambiguous(home.database_url):
        raise ValueError
    given = connections.database_parameters(home.database_url)
    return given | {"connect_timeout": connections.TIMEOUT_SECONDS}


def _way_to_connect(home: Patient) -> str:
    if home.embeds_postgres:
        log = logs.path(home, "postgres")
        return f"Read {log}. If the password is refused, put secrets/postgres_password back from a backup."
    return "Check that the server runs, and the host, port, name, user and password in DATABASE_URL."


def _not_running(home: Patient) -> Result | None:
    data = postgres.data_dir(home)
    if not os.access(data, os.F_OK):
        if others := sorted(folder.name for folder in home.postgres_dir.glob("[0-9]*")):
            found = f"The data is of Postgres {others[-1]}, and this MemGuard runs {programs.POSTGRES_MAJOR}."
            return failed(
                "postgres", found, "Back it up with the MemGuard that made it, and restore it here."
            )
        return skipped("postgres", "the first start makes the database")
    if lost := [name for name in ("PG_VERSION", "global/pg_control") if not (data / name).exists()]:
        fix = f"Move {home.postgres_dir} aside, and run `memguard restore` with a backup."
        return failed("postgres", f"The database is damaged: {data / lost[0]} is missing.", fix)
    if processes.find(home, "postgres") is None:
        return skipped("postgres", "the embedded one is stopped", "`memguard doctor --start` checks it.")
    return None


def _version(link: Link) -> Result:
    major, minor = divmod(link.info.server_version, 10_000)
    found = f"Postgres {major}.{minor} answers at {link.info.host}."
    if major < OLDEST_POSTGRES:
        return failed("postgres", found, f"Upgrade it to {OLDEST_POSTGRES} or newer.")
    if _row(link, "SELECT pg_is_in_recovery()")[0]:
        return failed("postgres", f"{found} It is a read-only standby.", "Point DATABASE_URL at the primary.")
    if not _row(link, "SELECT has_schema_privilege(current_schema(), 'CREATE')")[0]:
        fix = "Grant it CREATE on the schema, which migrations need."
        return warning("postgres", f"{found} This role may not create tables.", fix)
    return ok("postgres", found)


def _pgvector(link: Link) -> Result:
    query = "SELECT installed_version, default_version FROM pg_available_extensions WHERE name = 'vector'"
    if not (row := _row(link, query)):
        return failed("pgvector", "The server lacks the extension.", "Install pgvector 0.7 or newer there.")
    installed, available = row
    version = installed or available
    if tuple(int(part) for part in version.split(".")[:2]) < connections.OLDEST_PGVECTOR:
        fix = "Install 0.7 or newer, and run: ALTER EXTENSION vector UPDATE"
        return failed("pgvector", f"Version {version} is too old.", fix)
    if not installed and _row(link, "SHOW is_superuser")[0] != "on":
        fix = "If the first start cannot enable it, run as a superuser: CREATE EXTENSION vector"
        return warning("pgvector", f"Version {version} is there, but not enabled.", fix)
    return ok("pgvector", f"Version {version}.")


def _text(link: Link) -> Result:
    fix = "Back up, create the database anew with ENCODING 'UTF8' and LOCALE 'C.UTF-8', and restore."
    if (encoding := _row(link, "SHOW server_encoding")[0]) not in ("UTF8", b"UTF8"):
        name = encoding.decode() if isinstance(encoding, bytes) else encoding
        return failed("encoding", f"The database's encoding is {name}, not UTF8.", fix)
    query = "SELECT datctype, lower('Я') = 'я' FROM pg_database WHERE datname = current_database()"
    locale, folds_case = _row(link, query)
    if not folds_case or locale in ("C", "POSIX"):
        return failed("encoding", f"The locale {locale} knows only ASCII letters, which spoils search.", fix)
    return ok("encoding", f"UTF8, with the locale {locale}.")


def _durability(link: Link) -> Result:
    query = "SELECT current_setting(%s) = 'off'"
    if off := [name for name in _DURABLE if _row(link, query, name)[0]]:
        found = f"With {' and '.join(off)} off, a crash can lose writes that were acknowledged."
        return failed("durability", found, "Turn that on, for the server, the database and the role.")
    return ok("durability", "A commit reaches the disk before it is acknowledged.")


def _schema(link: Link) -> Iterator[Result]:
    fix = "Run `memguard up`, or `memguard migrate`."
    if not _row(link, "SELECT to_regclass('django_migrations') IS NOT NULL")[0]:
        yield warning("migrations", "The database is empty.", fix)
        return
    applied = set(link.execute("SELECT app, name FROM django_migrations"))
    if unknown := schema.unknown(applied):
        found = f"The database is newer than this code: it has {schema.named(unknown)}."
        yield failed("migrations", found, "Upgrade MemGuard, or restore a backup that this version made.")
    elif pending := schema.pending(applied):
        yield failed("migrations", f"Not yet applied: {schema.named(pending)}.", fix)
    else:
        yield ok("migrations", f"All {len(applied)} are applied.")
        yield _backlog(link)


def _backlog(link: Link) -> Result:
    writes, write_age = _row(link, _OLDEST + "memories_memory WHERE status = 'pending'")
    # A notification that waits for its next attempt is not late.
    tasks, task_age = _row(link, _OLDEST + "outbox_message WHERE topic <> 'alerts.notify'")
    if not writes and not tasks:
        return ok("backlog", "Nothing waits for a worker.")
    age = max(write_age, task_age)
    found = f"Pending writes: {writes:,}. Queued tasks: {tasks:,}. The oldest has waited {age:,} s."
    fix = "See that the worker runs, and read logs/worker.log. Nothing is lost while it waits."
    # An erasure or a scan of many memories is one task, and may rightly take long.
    if write_age > STUCK:
        return failed("backlog", found, fix)
    return warning("backlog", found, fix) if age > LATE else ok("backlog", found)


def _row(link: Link, query: str, *parameters: object) -> tuple[Any, ...]:
    return tuple(link.execute(query.encode(), parameters or None).fetchone() or ())
