"""Run SQL that Postgres parses and plans once for each connection."""

from collections.abc import Sequence
from typing import Any

from django.db import InterfaceError, OperationalError, connection
from psycopg import RawCursor

# What a query raises when Postgres is gone or cannot take it now.
OUTAGES = (OperationalError, InterfaceError)

# In a statement that commits by itself, this spares the wait for the disk. A crash of Postgres may undo it.
WITHOUT_FLUSH = "set_config('synchronous_commit', 'off', true) IS NOT NULL"


def run(sql: str, *values: Any) -> list[tuple[Any, ...]]:
    """`sql` names its values as $1, $2 and so on. Return its rows, if it has any."""
    connection.close_if_health_check_failed()
    connection.ensure_connection()
    with connection.wrap_database_errors:
        raw: Any = RawCursor(connection.connection)
    # Through Django's wrapper, so that errors and query logs are as for any other query.
    wrap = connection.make_debug_cursor if connection.queries_logged else connection.make_cursor
    with wrap(raw) as cursor:
        cursor.execute(sql, values)
        return cursor.fetchall() if raw.rownumber is not None else []


def column_list(columns: Sequence[str]) -> str:
    return ", ".join(map(connection.ops.quote_name, columns))
