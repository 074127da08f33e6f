"""Checks of Redis, the web server, the worker and the scheduler."""

import os
from collections.abc import Iterator
from contextlib import suppress

import psutil
import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from guard.outbox.broker import WORKER_MARK, WORKER_MARK_LIFE_SECONDS
from memguard_site.doctor.database import is_ambiguous
from memguard_site.doctor.patient import MissingSecret, Patient
from memguard_site.doctor.results import Result, failed, ok, skipped
from memguard_site.embedded import connections, logs, processes, startup

CHILDREN = ("web", "worker", "scheduler")


def broker(home: Patient) -> Iterator[Result]:
    if home.embeds_redis and not _find(home, "redis"):
        is_needed = any(_find(home, name) for name in CHILDREN)
        yield _absent(home, "redis") if is_needed else skipped("redis", "the embedded one is stopped")
        return
    try:
        with _client(home) as client:
            client.ping()
            # Hosted services often refuse INFO.
            info = {}
            with suppress(redis.ResponseError):
                info = client.info()
    except (ValueError, TypeError):  # TypeError: an unknown option in the URL
        found = "REDIS_URL must look like redis://:PASSWORD@HOST:PORT/0."
        yield failed("redis", found, "Correct it. Percent-encode special characters in the password.")
        return
    except (MissingSecret, redis.RedisError) as error:
        outside = "Check that the server runs, and the host, port and password in REDIS_URL."
        fix = _restart(home, "redis") if home.embeds_redis else outside
        yield failed("redis", f"Cannot connect: {home.quote(error)}.", fix)
        return
    if info.get("role") == "slave":
        yield failed("redis", "It is a read-only replica.", "Point REDIS_URL at the primary.")
    else:
        yield ok("redis", f"Redis {info.get('redis_version', 'of an unknown version')} answers.")


def application(home: Patient) -> Iterator[Result]:
    found = {name: _find(home, name) for name in CHILDREN}
    if not any(found.values()) and not home.embeds_postgres and not home.embeds_redis:
        yield from _elsewhere(home)
        return
    if not any(found.values()):
        yield failed("web", "MemGuard is not running in this home.", "Run `memguard up`.")
        yield from (skipped(name, "MemGuard is not running") for name in CHILDREN[1:])
        return
    for name, process in found.items():
        if process is None:
            yield _absent(home, name)
        elif process.status() == psutil.STATUS_STOPPED:
            yield failed(name, "Its process is suspended.", f"kill -CONT {process.pid}")
        elif name == "web":
            yield _web(home)
        elif name == "worker" and _is_silent(home):
            silence = f"It runs, but has finished no scheduled task in {WORKER_MARK_LIFE_SECONDS} s."
            yield failed(name, silence, f"Check the scheduler and Redis. {_restart(home, name)}")
        else:
            yield ok(name, f"Running as process {process.pid}.")


def _elsewhere(home: Patient) -> Iterator[Result]:
    """Separate commands may run on any machine, and show only in Redis."""
    yield skipped("web", "`memguard up` is not running here; ask each web server's /readyz")
    if _is_silent(home):
        silence = f"None has finished a scheduled task in {WORKER_MARK_LIFE_SECONDS} s."
        yield failed("worker", silence, "Run `memguard worker` and `memguard scheduler`, or `memguard up`.")
    else:
        yield skipped("worker", "it runs elsewhere, and is not known to be silent")


def _web(home: Patient) -> Result:
    url = (home.run_dir / "url").read_text()
    if problem := startup.readiness_problem(url):
        fix = f"Mend the other failures first. {_restart(home, 'web')}"
        return failed("web", f"It is not ready: {home.quote(problem)}.", fix)
    return ok("web", f"Ready at {url}.")


def _is_silent(home: Patient) -> bool:
    """Without Redis nobody can tell, and its own check says so."""
    with suppress(MissingSecret, redis.RedisError, ValueError, TypeError), _client(home) as client:
        return not client.exists(WORKER_MARK)
    return False


def _client(home: Patient) -> redis.Redis:
    if is_ambiguous(home.redis_url):
        raise ValueError
    seconds = connections.TIMEOUT_SECONDS
    return redis.Redis.from_url(
        home.redis_url, socket_connect_timeout=seconds, socket_timeout=seconds, retry=Retry(NoBackoff(), 0)
    )


def _find(home: Patient, name: str) -> psutil.Process | None:
    return processes.find(home, name) if os.access(home.run_dir, os.R_OK | os.X_OK) else None


def _absent(home: Patient, name: str) -> Result:
    return failed(name, "It is not running, though the rest of MemGuard is.", _restart(home, name))


def _restart(home: Patient, name: str) -> str:
    return f"Read {logs.path(home, name)}, and restart `memguard up`."
