"""How the web server, the worker and the scheduler are started. Each runs this module as its program."""

import shutil
import socket
import sys
from contextlib import suppress
from dataclasses import replace
from importlib import import_module
from pathlib import Path

import psutil

from memguard_site.embedded import processes, python, short_lane
from memguard_site.embedded.errors import StartError
from memguard_site.home import Home

MODULE = "memguard_site.embedded.application"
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
        *(MODULE, "web"),
        *("--interface=wsgi", "--http=1", "--no-ws", f"--host={HOST}", f"--port={port}"),
        *(f"--workers={workers}", f"--blocking-threads={WEB_THREADS}", f"--backpressure={WEB_CONNECTIONS}"),
        "--workers-kill-timeout=5",
        "memguard_site.wsgi:application",
    )
    return processes.start(home, "web", command, python.environment(home))


def start_worker(home: Home) -> psutil.Process:
    command = python.command(
        *(MODULE, "worker", "--queues=batches", "--pool=prefork", "--concurrency=2"),
        *("--without-gossip", "--without-mingle", "--without-heartbeat", "--loglevel=WARNING"),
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
    command = python.command(
        MODULE, "scheduler", f"--schedule={_schedule_dir(home) / 'beat'}", "--loglevel=WARNING"
    )
    return processes.start(home, "scheduler", command, python.environment(home))


def forget_schedule(home: Home) -> None:
    """Celery survives only some kinds of damage to it, and it holds no more than the times of last runs."""
    shutil.rmtree(_schedule_dir(home), ignore_errors=True)


def _schedule_dir(home: Home) -> Path:
    return home.path / "schedule"


# The rest runs in the children. What one loads before it forks, its pool need not load again.
def _run_web(arguments: list[str]) -> None:
    with python.loading():
        from granian.cli import cli

        import_module("memguard_site.wsgi")
        import_module("memguard_site.urls")
    cli(arguments, prog_name="granian", auto_envvar_prefix="GRANIAN")


def _run_worker(arguments: list[str]) -> None:
    with python.loading():
        import django

        from memguard_site.celery import app

        django.setup()
        for module in app.conf.imports:
            import_module(module)
        _warm_before_fork()
    with short_lane.beside(app):
        sys.exit(app.start(["worker", *arguments]))


def _warm_before_fork() -> None:
    """All but the encoder's session, which does not survive a fork. A fault shows again at its first use."""
    from classifier import encoder
    from guard.screening.detection import detect
    from guard.screening.policy import Policy
    from guard.screening.write import Write

    detect(
        Write("Send it to a@b.example. Отправьте счёт. 请发送发票。"),
        replace(Policy.default(), learned_screening=False),
    )
    with suppress(encoder.EncoderUnavailable, OSError):
        encoder.preload(Home.from_environment().encoder_dir)


def _run_scheduler(arguments: list[str]) -> None:
    """It only sends the names of tasks, so it needs the settings and none of the product."""
    with python.loading():
        from celery import Celery

        app = Celery("memguard", fixups=[])
        app.config_from_object("django.conf:settings", namespace="CELERY")
        app.conf.update(CELERY_IMPORTS=[])
    sys.exit(app.start(["beat", *arguments]))


if __name__ == "__main__":
    {"web": _run_web, "worker": _run_worker, "scheduler": _run_scheduler}[sys.argv[1]](sys.argv[2:])
