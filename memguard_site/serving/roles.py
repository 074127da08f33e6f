"""Check, upgrade, and then become the server, so that signals and the exit status are its own."""

import os
import shutil
from argparse import Namespace
from collections.abc import Collection
from contextlib import nullcontext
from typing import NoReturn

from memguard_site.embedded import (
    StartError,
    application,
    bubblewrap,
    connections,
    encoder,
    programs,
    python,
    schema,
    services,
    signals,
)
from memguard_site.embedded.terminal import say
from memguard_site.home import SHARED_KEYS, Home
from memguard_site.serving import shared_keys, upgrade


def web(home: Home, options: Namespace) -> NoReturn:
    application.check_port(options.port)
    _join(home)
    _prepare_encoder()
    say(f"Serving at {application.announce(home, options.port)}.")
    _become(home, application.web_command(options.port, options.web_workers))


def worker(home: Home, options: Namespace) -> NoReturn:
    _join(home)
    _prepare_encoder()
    if not shutil.which("bwrap"):
        bubblewrap.ensure_installed(home)
    _become(home, application.worker_command(options.concurrency))


def scheduler(home: Home, _options: Namespace) -> NoReturn:
    _join(home)
    _become(home, application.scheduler_command("Stateless"))


def migrate(home: Home, options: Namespace) -> None:
    signals.exit_on_termination()
    if not home.embeds_postgres:
        shared_keys.require_present(home)
        connections.check_database(home)
    with services(home) if home.embeds_postgres else nullcontext():
        _upgrade(home, backup=not options.no_backup, accept=options.accept_key)
    say("The database is up to date.")


def download(home: Home, _options: Namespace) -> None:
    signals.exit_on_termination()
    if home.embeds_postgres or home.embeds_redis:
        programs.ensure_installed(home)
    _prepare_encoder()
    bubblewrap.ensure_installed(home)
    say(f"The programs are in {home.programs_dir}, and the encoder is in {home.encoder_dir}.")


def _join(home: Home) -> None:
    signals.exit_on_termination()
    if home.embeds_postgres or home.embeds_redis:
        raise StartError(
            "This command shares an external Postgres and Redis. Set DATABASE_URL and REDIS_URL, or run "
            "`memguard up` for the embedded ones."
        )
    shared_keys.require_present(home)
    connections.check_database(home)
    connections.check_redis(home)
    _upgrade(home)


def _upgrade(home: Home, *, backup: bool = True, accept: Collection[str] = ()) -> None:
    is_behind = schema.needs_upgrade(home)
    shared_keys.require_same(home, SHARED_KEYS, accept=accept)
    if is_behind:
        upgrade.run(home, backup=backup)
        # A new database had nowhere to keep the record.
        shared_keys.require_same(home, SHARED_KEYS)


def _prepare_encoder() -> None:
    if encoder.main() != 0:
        raise StartError("Could not prepare the encoder.")


def _become(home: Home, command: list[str]) -> NoReturn:
    environment = python.environment(home)
    # Celery and Granian import from the current folder.
    os.chdir(home.run_dir)
    os.execve(command[0], command, environment)  # noqa: S606 - our own interpreter
