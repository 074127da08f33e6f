"""Run a Django management command, with the services that it needs."""

import os
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path

from memguard_site.embedded import locks, programs, python, signals
from memguard_site.embedded.sharing import services
from memguard_site.embedded.terminal import say
from memguard_site.home import Home

NEEDS_NO_SERVICES = {
    "check",
    "collectstatic",
    "compilemessages",
    "diffsettings",
    "findstatic",
    "makemessages",
    "spectacular",
    "startapp",
}
# These must see the schema as it is, and are the way to repair a migration that fails.
LEAVES_SCHEMA_ALONE = {"dbshell", "makemigrations", "showmigrations", "sqlmigrate", "squashmigrations"}
# The libraries' apps that are installed and have migrations.
LIBRARY_APPS = {
    "django": ("contrib/auth", "contrib/contenttypes", "contrib/sessions"),
    "allauth": ("account",),
}


def run(home: Home, argv: Sequence[str], *, migrate: bool) -> None:
    # Not setdefault: the shell may be set up for another Django project.
    os.environ["DJANGO_SETTINGS_MODULE"] = "memguard_site.settings"
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as for the children
    if not _needs_services(argv[1:]):
        _execute(argv)
        return
    signals.exit_on_termination()
    with services(home):
        if argv[1] == "migrate":
            with locks.exclusive(home.run_dir / "migrate.lock"):
                _execute(argv)
            return
        if migrate and argv[1] not in LEAVES_SCHEMA_ALONE:
            _migrate_if_needed(home)
        if argv[1] == "dbshell" and home.embeds_postgres:
            os.environ["PATH"] = f"{programs.prefix(home) / 'bin'}{os.pathsep}{os.environ.get('PATH', '')}"
        _execute(argv)


def may_need_migration(home: Home) -> bool:
    """Compare the migrations' files with the database's record, which spares most starts a boot of Django."""
    from memguard_site.embedded import connections

    return not shipped_migrations() <= connections.applied_migrations(home)


def shipped_migrations() -> set[tuple[str, str]]:
    borrowed = (_folder(package) / app for package, apps in LIBRARY_APPS.items() for app in apps)
    apps = [*_folder("guard").iterdir(), *borrowed]
    return {(app.name, file.stem) for app in apps for file in app.glob("migrations/[!_]*.py")}


def _folder(package: str) -> Path:
    return Path(str(files(package)))


def _needs_services(arguments: Sequence[str]) -> bool:
    if not arguments or {"-h", "--help", "--version"} & set(arguments):
        return False
    if arguments[0] in NEEDS_NO_SERVICES:
        return any(argument.startswith("--database") for argument in arguments)
    return arguments[0] in _known_commands()


# Django is imported late throughout, which keeps it out of `memguard up`.
def _known_commands() -> set[str]:
    with python.loading():
        import django
        from django.core.management import get_commands

        django.setup()
    return set(get_commands())


def _execute(argv: Sequence[str]) -> None:
    from django.core.management import execute_from_command_line

    execute_from_command_line(list(argv))


def _migrate_if_needed(home: Home) -> None:
    from django.core.management import call_command
    from django.db import connection
    from django.db.migrations.executor import MigrationExecutor

    with locks.exclusive(home.run_dir / "migrate.lock"):
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            say("Migrating the database.")
            call_command("migrate", interactive=False, verbosity=0)
