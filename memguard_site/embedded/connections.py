"""Try the database and the broker once, so that a bad URL is one clear line and not a traceback."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import dj_database_url
import psycopg
import redis

from memguard_site.embedded.errors import StartError
from memguard_site.home import Home

TIMEOUT_SECONDS = 5
OLDEST_PGVECTOR = (0, 7)  # the first with halfvec


def check_database(home: Home) -> None:
    parameters = database_parameters(home.database_url)
    label = "the embedded Postgres" if home.embeds_postgres else "DATABASE_URL"
    try:
        with psycopg.connect(**parameters) as connection:
            if not home.embeds_postgres:
                _check_pgvector(connection)
    except psycopg.Error as error:
        raise StartError(f"Cannot use {label}: {_one_line(error, parameters['password'])}") from None


def check_redis(home: Home) -> None:
    label = "the embedded Redis" if home.embeds_redis else "REDIS_URL"
    try:
        client = redis.Redis.from_url(
            home.redis_url, socket_connect_timeout=TIMEOUT_SECONDS, socket_timeout=TIMEOUT_SECONDS
        )
    except ValueError:
        raise StartError("REDIS_URL must look like redis://:PASSWORD@HOST:PORT/0.") from None
    try:
        with client:
            client.ping()
    except (redis.RedisError, TypeError) as error:  # TypeError: an unknown option in the URL
        password = client.get_connection_kwargs().get("password")
        raise StartError(f"Cannot use {label}: {_one_line(error, password)}") from None


@contextmanager
def connect(home: Home) -> Iterator[psycopg.Connection]:
    parameters = database_parameters(home.database_url)
    try:
        with psycopg.connect(**parameters, autocommit=True) as connection:
            yield connection
    except psycopg.Error as error:
        raise StartError(f"Cannot use the database: {_one_line(error, parameters['password'])}") from None


def applied_migrations(home: Home) -> set[tuple[str, str]]:
    """Return each one's app and name, or nothing if the database is new."""
    with connect(home) as connection, suppress(psycopg.errors.UndefinedTable):
        return set(connection.execute("SELECT app, name FROM django_migrations"))
    return set()


def database_parameters(url: str) -> dict[str, Any]:
    """Read the URL as the settings do, which differs from libpq's reading in the corners."""
    try:
        parsed = dj_database_url.parse(url)
    except ValueError:
        parsed = {}
    if parsed.get("ENGINE") != "django.db.backends.postgresql":
        raise StartError("DATABASE_URL must look like postgresql://USER:PASSWORD@HOST:PORT/NAME.")
    return {
        "dbname": parsed["NAME"] or None,
        "user": parsed["USER"] or None,
        "password": parsed["PASSWORD"] or None,
        "host": parsed["HOST"] or None,
        "port": parsed["PORT"] or None,
        "connect_timeout": TIMEOUT_SECONDS,
        **parsed.get("OPTIONS", {}),
    }


def _check_pgvector(connection: psycopg.Connection) -> None:
    row = connection.execute(
        "SELECT installed_version, default_version FROM pg_available_extensions WHERE name = 'vector'"
    ).fetchone()
    if row is None:
        raise StartError("The server at DATABASE_URL lacks the pgvector extension. Install it there.")
    installed, available = row
    version = installed or available
    if tuple(int(part) for part in version.split(".")[:2]) < OLDEST_PGVECTOR:
        raise StartError(f"The database at DATABASE_URL has pgvector {version}. MemGuard needs 0.7 or newer.")
    if not installed and not _may_enable_pgvector(connection):
        raise StartError(
            "The role in DATABASE_URL may not enable pgvector. Run CREATE EXTENSION vector there."
        )


def _may_enable_pgvector(connection: psycopg.Connection) -> bool:
    """Only trying tells, since hosted services grant this without making the role a superuser."""
    try:
        with suppress(psycopg.errors.UniqueViolation):  # a migration enabled it this moment
            connection.execute("CREATE EXTENSION IF NOT EXISTS vector")
    except psycopg.errors.InsufficientPrivilege:
        return False
    finally:
        connection.rollback()
    return True


def _one_line(error: Exception, password: object) -> str:
    line = str(error).strip().partition("\n")[0]
    return line.replace(str(password), "***") if password else line
