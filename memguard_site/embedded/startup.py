"""`memguard up`: from an empty home to a running product, and back to no process at all."""

import http.client
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial

from memguard_site import outbound
from memguard_site.embedded import (
    application,
    bubblewrap,
    locks,
    management,
    processes,
    python,
    sharing,
    signals,
)
from memguard_site.embedded.errors import StartError
from memguard_site.embedded.supervisor import Child, Supervisor
from memguard_site.embedded.terminal import say
from memguard_site.home import Home

READY_SECONDS = 180
TICK_SECONDS = 0.25

# In the order of stopping.
OWN_CHILDREN = ("setup", "scheduler", "web", "worker")


def up(home: Home, port: int, web_workers: int, *, demo: bool) -> None:
    signals.interrupt_once()
    try:
        with _only_instance(home):
            # First, since an orphaned web server would hold the port.
            for name in OWN_CHILDREN:
                processes.kill(home, name)
            application.check_port(port)
            url = application.announce(home, port)
            say(f"Starting MemGuard in {home.path}.")
            with sharing.services(home):
                try:
                    _serve(home, url, port, web_workers, demo=demo)
                finally:
                    _stop_own_children(home)
    except KeyboardInterrupt:
        say("Stopped.")


@contextmanager
def _only_instance(home: Home) -> Iterator[None]:
    with (home.run_dir / "up.lock").open("ab") as file:
        if not locks.try_exclusive(file):
            raise StartError(f"MemGuard is already running in {home.path}. Set MEMGUARD_HOME to run another.")
        yield


def _serve(home: Home, url: str, port: int, web_workers: int, *, demo: bool) -> None:
    supervisor = Supervisor(home)
    for name in sharing.embedded_servers(home):
        supervisor.add(Child(name, partial(sharing.revive, home, name)))
    if management.require_fit(home):
        _step(supervisor, "migrate the database", python.command("memguard_site.serving.upgrade"))
    _step(supervisor, "prepare the encoder", python.command("memguard_site.embedded.encoder"))
    if bubblewrap.is_wanted(home):
        python.run(home, "setup", bubblewrap.command(), meanwhile=supervisor.tick)
    say("Starting the web server, the worker and the scheduler.")
    for child in _application(home, port, web_workers):
        supervisor.add(child)
    _wait_until_ready(supervisor, url)
    bootstrap = _manage("bootstrap", f"--url={outbound.public_url(home)}", *(["--demo"] if demo else []))
    _step(supervisor, "set up the first workspace", bootstrap)
    say(f"Logs are in {home.logs_dir}.")
    while True:
        time.sleep(TICK_SECONDS)
        supervisor.tick()


def _application(home: Home, port: int, web_workers: int) -> list[Child]:
    # A killed web server or worker leaves its pool behind, which would keep the port or take tasks.
    return [
        Child(
            "web",
            partial(application.start_web, home, port, web_workers),
            partial(processes.kill, home, "web"),
        ),
        Child("worker", partial(application.start_worker, home), partial(processes.kill, home, "worker")),
        Child(
            "scheduler",
            partial(application.start_scheduler, home),
            partial(application.forget_schedule, home),
        ),
    ]


def _manage(*arguments: str) -> list[str]:
    return python.command("memguard_site", "manage", *arguments)


def _step(supervisor: Supervisor, purpose: str, command: list[str]) -> None:
    if not python.run(supervisor.home, "setup", command, meanwhile=supervisor.tick):
        raise StartError(f"Could not {purpose}.")


def _wait_until_ready(supervisor: Supervisor, url: str) -> None:
    deadline = time.monotonic() + READY_SECONDS
    while problem := readiness_problem(url):
        supervisor.tick()
        if failing := supervisor.failing():
            raise StartError(f"Could not start: {', '.join(failing)}.")
        if time.monotonic() > deadline:
            raise StartError(f"Not ready after {READY_SECONDS} s: {problem}. See {supervisor.home.logs_dir}.")
        time.sleep(TICK_SECONDS)


def readiness_problem(url: str) -> str | None:
    # Unlike urllib, http.client never goes through a proxy.
    with closing(http.client.HTTPConnection(url.removeprefix("http://"), timeout=5)) as connection:
        try:
            connection.request("GET", "/readyz")
            reply = connection.getresponse()
            body = reply.read(300).decode(errors="replace")
        except (OSError, http.client.HTTPException) as error:
            return f"/readyz did not answer ({error})"
    return None if reply.status == 200 else f"/readyz answered {reply.status} {body}"


def _stop_own_children(home: Home) -> None:
    with signals.deferred():
        say("Stopping.")
        for name in OWN_CHILDREN:
            processes.stop(home, name)
