"""How the web server, the worker and the scheduler are started."""

import shutil
import socket
from pathlib import Path

import psutil

from memguard_site.embedded import processes, python
from memguard_site.embedded.errors import StartError
from memguard_site.home import Home

HOST = "127.0.0.1"

# A write that waits for its outcome holds a thread.
WEB_THREADS = 128
# Granian's back-pressure counts idle keep-alive connections too, so it must be well above the threads.
WEB_CONNECTIONS = 512


def check_port(port: int) -> None:
    """Granian sets SO_REUSEPORT, so it would share a port with another home instead of failing."""
    with socket.socket() as probe:
        probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            probe.bind((HOST, port))
        except OSError as error:
            raise StartError(
                f"Cannot use port {port}: {error.strerror}. Choose another with --port."
            ) from None


def start_web(home: Home, port: int, workers: int) -> psutil.Process:
    check_port(port)
    command = python.command(
        "granian",
        *("--interface=wsgi", "--http=1", "--no-ws", f"--host={HOST}", f"--port={port}"),
        *(f"--workers={workers}", f"--blocking-threads={WEB_THREADS}", f"--backpressure={WEB_CONNECTIONS}"),
        "--workers-kill-timeout=5",
        "memguard_site.wsgi:application",
    )
    return processes.start(home, "web", command, python.environment(home))


def start_worker(home: Home) -> psutil.Process:
    command = _celery(
        *("worker", "--queues=writes,batches", "--pool=prefork", "--concurrency=2"),
        *("--without-gossip", "--without-mingle", "--without-heartbeat"),
    )
    environment = python.environment(home)
    # Celery's warning about root has no switch, and the choice of user is the operator's.
    filters = [
        environment.get("PYTHONWARNINGS"),
        "ignore:You're running the worker with superuser privileges",
    ]
    environment["PYTHONWARNINGS"] = ",".join(filter(None, filters))
    return processes.start(home, "worker", command, environment)


def start_scheduler(home: Home) -> psutil.Process:
    _schedule_dir(home).mkdir(mode=0o700, exist_ok=True)
    command = _celery("beat", f"--schedule={_schedule_dir(home) / 'beat'}")
    return processes.start(home, "scheduler", command, python.environment(home))


def forget_schedule(home: Home) -> None:
    """Celery survives only some kinds of damage to it, and it holds no more than the times of last runs."""
    shutil.rmtree(_schedule_dir(home), ignore_errors=True)


def _schedule_dir(home: Home) -> Path:
    return home.path / "schedule"


def _celery(*arguments: str) -> list[str]:
    return python.command("celery", "--app=memguard_site.celery", *arguments, "--loglevel=WARNING")
