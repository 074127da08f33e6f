"""A MemGuard in a temporary home, and the floor's server beside it. Both end with the block."""

import os
import signal
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

import psutil

from benchmarks.speed.link import Link
from memguard_site.embedded import application, processes, python
from memguard_site.home import Home

ROOT = Path(__file__).parents[2]
# Shared with the test suite, so that nothing is downloaded twice.
DOWNLOADS = Path.home() / ".cache" / "memguard-tests"
# A first start downloads the encoder.
START_SECONDS, STOP_SECONDS = 900, 90


@dataclass(frozen=True)
class Stack:
    folder: Path
    home: Home
    port: int
    floor_port: int
    supervisor: psutil.Process

    @contextmanager
    def worker_down(self) -> Iterator[None]:
        """The supervisor is paused, or it would start another at once."""
        self.supervisor.suspend()
        try:
            processes.stop(self.home, "worker")
            yield
        finally:
            self.supervisor.resume()
        _wait_for(self.port, "GET", "/readyz", self.supervisor, self.folder / "up.log")


@contextmanager
def running() -> Iterator[Stack]:
    """It points this process's environment at the new home, for Django to be set up on."""
    with tempfile.TemporaryDirectory(prefix="memguard-bench-") as name:
        folder, port = Path(name), _free_port()
        _isolate(folder)
        home = Home.from_environment()
        up = [sys.executable, "-m", "memguard_site", "up", f"--port={port}"]
        with _child(up, dict(os.environ), folder / "up.log") as supervisor:
            _wait_for(port, "GET", "/readyz", supervisor, folder / "up.log")
            with _floor(home, folder / "floor.log") as floor_port:
                yield Stack(folder, home, port, floor_port, supervisor)


def _isolate(folder: Path) -> None:
    """No setting of a real installation may reach it."""
    kept = ("MEMGUARD_PROGRAMS_DIR", "MEMGUARD_ENCODER_DIR")
    for name in list(os.environ):
        if name in ("DATABASE_URL", "REDIS_URL") or (name.startswith("MEMGUARD_") and name not in kept):
            del os.environ[name]
    os.environ["MEMGUARD_HOME"] = str(folder / "home")
    os.environ.setdefault("MEMGUARD_PROGRAMS_DIR", str(DOWNLOADS / "programs"))
    os.environ.setdefault("MEMGUARD_ENCODER_DIR", str(DOWNLOADS / "encoder"))


@contextmanager
def _floor(home: Home, log: Path) -> Iterator[int]:
    port = _free_port()
    command = [
        *(sys.executable, "-m", "granian", "--interface=wsgi", "--http=1", "--no-ws", f"--port={port}"),
        *(f"--blocking-threads={application.WEB_THREADS}", f"--backpressure={application.WEB_CONNECTIONS}"),
        *("--host=127.0.0.1", "--workers-kill-timeout=2", "benchmarks.speed.floor:application"),
    ]
    with _child(command, python.environment(home) | {"FLOOR_DATABASE_URL": home.database_url}, log) as server:
        _wait_for(port, "PUT", "/api/v1/floor/", server, log)
        yield port


@contextmanager
def _child(command: list[str], environment: dict[str, str], log: Path) -> Iterator[psutil.Process]:
    """In a session of its own, so that Ctrl-C reaches only us and things stop in order."""
    with log.open("wb") as output:
        child = subprocess.Popen(
            command, env=environment, cwd=ROOT, stdout=output, stderr=output, start_new_session=True
        )
    process = psutil.Process(child.pid)
    try:
        yield process
    finally:
        # A second Ctrl-C would leave Postgres running.
        before = signal.signal(signal.SIGINT, signal.SIG_IGN)
        family = [process, *process.children(recursive=True)] if child.poll() is None else []
        child.terminate()
        processes.wait_until(lambda: child.poll() is not None, STOP_SECONDS)
        for survivor in filter(processes.is_alive, family):
            survivor.kill()
        child.wait()
        signal.signal(signal.SIGINT, before)


def _wait_for(port: int, method: str, path: str, process: psutil.Process, log: Path) -> None:
    with closing(Link(port)) as link:

        def answers() -> bool:
            return link.call(method, path).status == 200

        processes.wait_until(lambda: not processes.is_alive(process) or answers(), START_SECONDS)
        if not answers():
            raise SystemExit(f"{log.read_text()}\n{path} did not answer.")


def _free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])
