"""Share one Postgres and one Redis among all the commands of a home: first in starts, last out stops.

Each user holds a shared lock on `users.lock`, so whoever can lock it exclusively is alone. Joining, leaving
and restarting take turns under `services.lock`.
"""

import fcntl
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from typing import BinaryIO

import psutil

from memguard_site.embedded import locks, logs, postgres, processes, programs, redis, signals, sockets
from memguard_site.embedded.errors import StartError
from memguard_site.home import Home

SERVERS = {"postgres": (postgres.start, postgres.is_ready), "redis": (redis.start, redis.is_ready)}

# Replaying the write-ahead log after a crash can take minutes.
START_SECONDS = 600


@contextmanager
def services(home: Home) -> Iterator[None]:
    """Keep the embedded services running for the block. Raises StartError if any service is unusable."""
    home.create()
    # Before the embedded ones, so that a mistyped URL does not wait for a download.
    _check(home, embedded=False)
    with (home.run_dir / "users.lock").open("ab") as users, ExitStack() as stack:
        with _turn(home):
            alone = locks.try_exclusive(users)
            stack.callback(_leave, home, users)
            fcntl.flock(users, fcntl.LOCK_SH)
            if alone:  # whatever still runs is an orphan
                _end_everything(home)
            for name in embedded_servers(home):
                _ensure_running(home, name)
        _check(home, embedded=True)
        yield


def embedded_servers(home: Home) -> list[str]:
    wanted = {"postgres": home.embeds_postgres, "redis": home.embeds_redis}
    return [name for name in SERVERS if wanted[name]]


def revive(home: Home, name: str) -> psutil.Process:
    """Start a server that died, unless another command already has. Call inside `services`."""
    with _turn(home):
        return _ensure_running(home, name)


def _turn(home: Home) -> AbstractContextManager[None]:
    return locks.exclusive(home.run_dir / "services.lock")


def _check(home: Home, *, embedded: bool) -> None:
    # The clients take a third of a second to import, and many children never use them.
    from memguard_site.embedded import connections

    if home.embeds_postgres == embedded:
        connections.check_database(home)
    if home.embeds_redis == embedded:
        connections.check_redis(home)


def _ensure_running(home: Home, name: str) -> psutil.Process:
    start, is_ready = SERVERS[name]
    process = processes.find(home, name)
    if process is None:
        processes.kill(home, name)
        programs.ensure_installed(home)
        sockets.create_folder(home)
        process = start(home)
    settled = processes.wait_until(lambda: is_ready(home) or not processes.is_alive(process), START_SECONDS)
    if not settled or not processes.is_alive(process):
        raise StartError(f"{name} did not start. {logs.excerpt(home, name)}")
    return process


def _end_everything(home: Home) -> None:
    for name in processes.SHUTDOWN:
        # Only the servers gain from a clean stop. The rest may hang waiting for one that is gone.
        end = processes.stop if name in SERVERS else processes.kill
        end(home, name)


def _leave(home: Home, users: BinaryIO) -> None:
    with signals.deferred(), _turn(home):
        if locks.try_exclusive(users):
            _end_everything(home)
            sockets.remove_folder(home)
        # Within the turn, or the next to leave would count this user and nobody would stop the servers.
        fcntl.flock(users, fcntl.LOCK_UN)
