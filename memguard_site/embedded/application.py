"""How the web server, the worker and the scheduler are started. Each runs this module as its program."""

import errno
import logging.config
import shutil
import socket
import sys
from contextlib import suppress
from dataclasses import replace
from importlib import import_module
from pathlib import Path

import psutil

from memguard_site import heap, network, outbound
from memguard_site.embedded import processes, python, short_lane
from memguard_site.embedded.errors import StartError
from memguard_site.embedded.terminal import say
from memguard_site.home import Home
from memguard_site.monitoring import logs, options

MODULE = "memguard_site.embedded.application"
GRANIAN_LOGGING = Path(__file__).parents[1] / "monitoring" / "granian.json"

# A write that waits for its outcome holds a thread.
WEB_THREADS = 128
# Granian's back-pressure counts idle keep-alive connections too, so it must be well above the threads.
WEB_CONNECTIONS = 512
# On a busy core the worker gets a third of what the web server does, so reads stay quick under writes.
WORKER_NICENESS = 5


def check_port(port: int) -> None:
    """Granian sets SO_REUSEPORT, so it would share a port with another home instead of failing."""
    address = network.bind_address()
    try:
        with socket.socket(socket.AF_INET if address.version == 4 else socket.AF_INET6) as probe:
            probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            probe.bind((str(address), port))
    except OSError as error:
        option = "--port" if error.errno in (errno.EADDRINUSE, errno.EACCES) else "--host"
        raise StartError(
            f"Cannot use port {port} on {address}: {error.strerror}. Choose another with {option}."
        ) from None


def announce(home: Home, port: int) -> str:
    """Return the local address, having noted it for links and warned of a set-up that cannot work."""
    origin, url = network.public_origin(), network.local_url(port)
    outbound.note_local_url(home, url)
    if origin and origin.scheme == "https" and not network.trusted_proxies():
        say(f"Set MEMGUARD_TRUSTED_PROXIES, or requests for {origin} will be redirected without end.")
    return url


def web_command(port: int, workers: int) -> list[str]:
    return python.command(
        *(MODULE, "web", "--interface=wsgi", "--http=1", "--no-ws"),
        *(f"--host={network.bind_address()}", f"--port={port}"),
        *(f"--workers={workers}", f"--blocking-threads={WEB_THREADS}", f"--backpressure={WEB_CONNECTIONS}"),
        *("--workers-kill-timeout=5", f"--log-config={GRANIAN_LOGGING}"),
        f"--log-level={'info' if options.log_level() == 'DEBUG' else options.log_level().lower()}",
        "memguard_site.wsgi:application",
    )


def worker_command(concurrency: int = 2) -> list[str]:
    return python.command(
        *(MODULE, "worker", "--pool=prefork", f"--concurrency={concurrency}"),
        *("--without-gossip", "--without-mingle", "--without-heartbeat", "--loglevel=WARNING"),
    )


def scheduler_command(kind: str, *arguments: str) -> list[str]:
    return python.command(MODULE, "scheduler", f"--scheduler=memguard_site.serving.beat:{kind}", *arguments)


def start_web(home: Home, port: int, workers: int) -> psutil.Process:
    check_port(port)
    return processes.start(home, "web", web_command(port, workers), python.environment(home))


def start_worker(home: Home) -> psutil.Process:
    worker = processes.start(home, "worker", worker_command(), python.environment(home))
    with suppress(psutil.Error, OSError):
        worker.nice(niceness := min(worker.nice() + WORKER_NICENESS, 19))
        # Linux may share the CPU between sessions first, and then a process's own value counts for nothing.
        Path(f"/proc/{worker.pid}/autogroup").write_text(str(niceness))
    return worker


def start_scheduler(home: Home) -> psutil.Process:
    _schedule_dir(home).mkdir(mode=0o700, exist_ok=True)
    command = scheduler_command("Remembering", f"--schedule={_schedule_dir(home) / 'beat'}")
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
    logs.capture_the_rest()
    cli(arguments, prog_name="granian", auto_envvar_prefix="GRANIAN")


def _run_worker(arguments: list[str]) -> None:
    with python.loading():
        import django

        from memguard_site.celery import app

        django.setup()
        for module in app.conf.imports:
            import_module(module)
        _warm_before_fork()
    heap.trim()
    logs.capture_the_rest()
    with short_lane.beside(app, ["--quiet", "worker", *arguments, "--queues=writes", "--hostname=short@%h"]):
        sys.exit(app.start(["--quiet", "worker", *arguments, "--queues=batches"]))


def _warm_before_fork() -> None:
    """The pool's processes then share the patterns and the encoder. A fault shows again at its first use."""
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
        from django.conf import settings

        app = Celery("memguard", fixups=[])
        app.config_from_object("django.conf:settings", namespace="CELERY")
        app.conf.update(CELERY_IMPORTS=[])
        logging.config.dictConfig(settings.LOGGING)
        import_module("memguard_site.monitoring.tasks")
    logs.capture_the_rest()
    sys.exit(app.start(["--quiet", "beat", *arguments]))


if __name__ == "__main__":
    {"web": _run_web, "worker": _run_worker, "scheduler": _run_scheduler}[sys.argv[1]](sys.argv[2:])
