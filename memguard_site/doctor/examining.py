"""Run the checks side by side. One that breaks or never ends is itself a result."""

import json
import os
import subprocess
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack
from threading import Thread

from guard.management.progress import working
from memguard_site.doctor import database, machine, running, setup
from memguard_site.doctor.patient import KEYS, Patient
from memguard_site.doctor.results import Result, Status, failed, skipped, warning
from memguard_site.embedded import postgres, programs, python, services, signals
from memguard_site.home import variable_of

Check = Callable[[Patient], Iterable[Result]]

CHECK_SECONDS = 30
CONTENTS_SECONDS = 60
CHECKS: Mapping[str, Check] = {
    "platform": machine.python,
    "home": setup.folder,
    "secrets": setup.secrets,
    "settings": setup.settings,
    "disk": machine.disk,
    "programs": machine.installed_programs,
    "encoder": machine.encoder,
    "sandbox": machine.sandbox,
    "redis": running.broker,
    "web": running.application,
    "postgres": database.examine,
}
_OF_THE_DATABASE = ("pgvector", "encoding", "durability", "migrations", "backlog", "keys", "audit")


def examine(*, start: bool) -> list[Result]:
    try:
        home = Patient(Patient.from_environment().path)
    except (OSError, RuntimeError) as error:  # RuntimeError: an unknown ~user, or a loop of links
        return [failed("home", f"Cannot find the home: {error}", "Correct MEMGUARD_HOME.")]
    with working("Checking the installation") as work, ExitStack() as stack:
        results = list(_start(home, stack)) if start else []
        results += run_checks(home, CHECKS, CHECK_SECONDS)
        if any(one.check == "migrations" and one.status is Status.OK for one in results):
            work.begin("Checking the keys and the audit chains")
            results += _contents(home)
    made = {result.check for result in results}
    why = "it needs a running, migrated database"
    return results + [skipped(name, why) for name in _OF_THE_DATABASE if name not in made]


def run_checks(home: Patient, checks: Mapping[str, Check], seconds: float) -> list[Result]:
    found: dict[str, list[Result]] = {name: [] for name in checks}

    def collect(name: str) -> None:
        try:
            for result in checks[name](home):
                found[name].append(result)
        except Exception as error:
            fix = "Mend the other failures first. If this one stays, reinstall MemGuard."
            found[name].append(failed(name, f"The check broke off: {home.quote(error)}.", fix))

    # Daemons, since nothing can interrupt a name look-up or a read from a dead mount.
    threads = {name: Thread(target=collect, args=[name], daemon=True) for name in checks}
    for thread in threads.values():
        thread.start()
    deadline, results = time.monotonic() + seconds, []
    for name, thread in threads.items():
        thread.join(max(deadline - time.monotonic(), 0))
        results += found[name]
        if thread.is_alive():
            fix = "Look for a suspended process, an overloaded machine, or a dead network or mount."
            results.append(failed(name, f"No answer in {seconds:g} s.", fix))
    return results


def _start(home: Patient, stack: ExitStack) -> Iterator[Result]:
    """Only what is there already: this neither downloads programs nor makes a database."""
    try:
        has_data = home.embeds_postgres and postgres.data_dir(home).exists()
        if has_data and programs.is_installed(home):
            signals.exit_on_termination()
            stack.enter_context(services(home))
    except Exception as error:
        yield failed("start", f"{home.quote(error)}.", f"Read the logs in {home.logs_dir}.")


def _contents(home: Patient) -> list[Result]:
    environment = python.environment(home)
    for name in setup.OPTIONAL_VARIABLES:
        environment.pop(name, None)
    # The settings would make a key that is missing. This stand-in matches nothing, and is never stored.
    for name in (*KEYS, "redis_password", "socket_salt"):
        if not home.readable_secret(name):
            environment[variable_of(name)] = os.urandom(16).hex()
    command = python.command("memguard_site.doctor.contents")
    try:
        child = subprocess.run(
            command, env=environment, capture_output=True, timeout=CONTENTS_SECONDS, check=False
        )
    except subprocess.TimeoutExpired as error:
        late = warning("audit", f"Not finished in {CONTENTS_SECONDS} s.", "Run `memguard audit verify`.")
        return [*_parsed(error.stdout or b""), late]
    if child.returncode == 0:
        return _parsed(child.stdout)
    last = child.stderr.decode(errors="replace").strip().rpartition("\n")[2]
    broken = failed("keys", f"The check broke off: {home.quote(last)}.", "Mend the other failures first.")
    return [*_parsed(child.stdout), broken]


def _parsed(output: bytes) -> list[Result]:
    rows = [json.loads(line) for line in output.splitlines() if line.startswith(b"{") and line.endswith(b"}")]
    return [Result(**row | {"status": Status(row["status"])}) for row in rows]
