"""Django's Postgres engine, with a pool that fails at once in an outage and recovers at once after it.

Left alone, the pool keeps callers waiting for its whole time-out while it reconnects with a growing delay,
and sleeps after each stale connection that it finds. Here such a pool is dropped for a new one.
"""

import threading
from typing import Any

from django.db.backends.postgresql import base
from psycopg import OperationalError
from psycopg_pool import ConnectionPool, PoolTimeout

_retiring = threading.Lock()


class DatabaseWrapper(base.DatabaseWrapper):
    def __init__(self, settings_dict: dict[str, Any], *args: Any, **kwargs: Any) -> None:
        options = settings_dict["OPTIONS"]
        pool = {**options["pool"], "reconnect_timeout": 0, "reconnect_failed": _retire_if_empty}
        own = {**settings_dict, "OPTIONS": {**options, "pool": pool}, "CONN_HEALTH_CHECKS": False}
        super().__init__(own, *args, **kwargs)

    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        try:
            return self._checked(conn_params)
        except PoolTimeout:
            raise
        except OperationalError:
            # Postgres may be back already.
            return self._checked(conn_params)

    def _checked(self, conn_params: dict[str, Any]) -> Any:
        connection = super().get_new_connection(conn_params)
        try:
            ConnectionPool.check_connection(connection)
        except OperationalError:
            _retire(connection._pool)
            connection.close()
            raise
        return connection


def _retire_if_empty(pool: ConnectionPool[Any]) -> None:
    """One that merely cannot grow, as when Postgres has no more connections to give, still works."""
    if not pool.get_stats()["pool_size"]:
        _retire(pool)


def _retire(pool: ConnectionPool[Any]) -> None:
    pools = DatabaseWrapper._connection_pools  # type: ignore[attr-defined]
    with _retiring:
        for alias in [alias for alias, current in list(pools.items()) if current is pool]:
            del pools[alias]
            # Closing fails those who wait, and joins the pool's threads, of which this may be one.
            threading.Thread(target=pool.close, daemon=True).start()
