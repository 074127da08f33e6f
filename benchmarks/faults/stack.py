"""A MemGuard of the run's own, and the harm that can be done to it."""

import os
import signal
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil
from redis import Redis

from benchmarks.faults.checks import Database, comes_true
from benchmarks.faults.load import Door
from memguard_site.home import Home

FATAL_TEXT = "The quince was delivered on Thursday."
WORKSPACE = "faults"
BACKLOG_LIMIT = 300
START_SECONDS = 900


@dataclass(frozen=True)
class Stack:
    home: Home
    agent: Door
    admin: Door
    database: Database


def processes(home: Home, name: str) -> list[psutil.Process]:
    parent = psutil.Process(int((home.run_dir / f"{name}.pid").read_text()))
    return [parent, *parent.children(recursive=True)]


def send_signal(home: Home, name: str, number: signal.Signals = signal.SIGKILL) -> None:
    for process in processes(home, name):
        with suppress(psutil.NoSuchProcess):
            process.send_signal(number)


def flush_redis(home: Home) -> None:
    with Redis.from_url(home.redis_url) as redis:
        redis.flushall()


@contextmanager
def started() -> Iterator[Stack]:
    """It changes this process's environment, which must not lead to anybody's real services."""
    usual = Home.from_environment()
    with tempfile.TemporaryDirectory(prefix="memguard-faults-") as folder:
        for name in ("DATABASE_URL", "REDIS_URL"):
            os.environ.pop(name, None)
        paths = [str(Path(__file__).parent / "crashing"), os.environ.get("PYTHONPATH")]
        os.environ.update(
            MEMGUARD_HOME=f"{folder}/home",
            MEMGUARD_PROGRAMS_DIR=str(usual.programs_dir),
            MEMGUARD_ENCODER_DIR=str(usual.encoder_dir),
            MEMGUARD_BACKLOG_LIMIT=str(BACKLOG_LIMIT),
            FAULTS_FATAL_TEXT=FATAL_TEXT,
            PYTHONPATH=os.pathsep.join(filter(None, paths)),
        )
        port, log = _free_port(), Path(folder, "up.log")
        with log.open("w") as out:
            up = subprocess.Popen(_memguard("up", f"--port={port}"), stdout=out, stderr=out)
        try:
            comes_true(lambda: "Logs are in" in log.read_text() or up.poll() is not None, START_SECONDS)
            if "Logs are in" not in log.read_text():
                raise SystemExit(f"MemGuard did not start:\n{log.read_text()}")
            subprocess.run(_memguard("workspace", "create", WORKSPACE), check=True, capture_output=True)
            home = Home.from_environment()
            agent, admin = (Door(port, _key(role)) for role in ("agent", "admin"))
            yield Stack(home, agent, admin, Database(home.database_url, WORKSPACE))
        finally:
            up.terminate()
            up.wait()


def _key(role: str) -> str:
    options = (f"--workspace={WORKSPACE}", f"--name={role}", f"--role={role}", "--max-source=system")
    return subprocess.check_output(_memguard("key", "create", *options, "--rate=100000"), text=True).strip()


def _memguard(*arguments: str) -> list[str]:
    return [sys.executable, "-m", "memguard_site", *arguments]


def _free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])
