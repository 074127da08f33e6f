"""Run a Django management command, with the services that it needs."""

import os
from collections.abc import Sequence

from memguard_site.embedded import programs, python, schema, signals
from memguard_site.embedded.sharing import services
from memguard_site.home import Home
from memguard_site.serving import upgrade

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
ONLY_LOOKS = {"--check", "--plan"}


def run(home: Home, argv: Sequence[str], *, migrate: bool) -> None:
    # Not setdefault: the shell may be set up for another Django project.
    os.environ["DJANGO_SETTINGS_MODULE"] = "memguard_site.settings"
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as for the children
    if not _needs_services(argv[1:]):
        _execute(argv)
        return
    signals.exit_on_termination()
    with services(home):
        if argv[1] not in LEAVES_SCHEMA_ALONE:
            require_fit(home)
        if argv[1] == "migrate":
            with upgrade.guarded(home, backup=not ONLY_LOOKS & set(argv)):
                _execute(argv)
            return
        if migrate and argv[1] not in LEAVES_SCHEMA_ALONE and upgrade.run(home):
            require_fit(home)
        if argv[1] == "dbshell" and home.embeds_postgres:
            os.environ["PATH"] = f"{programs.prefix(home) / 'bin'}{os.pathsep}{os.environ.get('PATH', '')}"
        _execute(argv)


def require_fit(home: Home) -> bool:
    """Refuse a database that is newer, or has other keys. Return whether it needs an upgrade."""
    # It imports the database's client, which many commands never use.
    from memguard_site.serving import shared_keys

    is_behind = schema.needs_upgrade(home)
    shared_keys.require_same(home)
    return is_behind


def _needs_services(arguments: Sequence[str]) -> bool:
    if not arguments or {"-h", "--help", "--version"} & set(arguments):
        return False
    if arguments[0] in NEEDS_NO_SERVICES:
        return any(argument.startswith("--database") for argument in arguments)
    return arguments[0] in _known_commands()


# Django is imported late throughout, which keeps it out of `memguard up`.
def _known_commands() -> set[str]:
    python.load_django()
    from django.core.management import get_commands

    return set(get_commands())


def _execute(argv: Sequence[str]) -> None:
    from django.core.management import execute_from_command_line

    execute_from_command_line(list(argv))


# Earlier names of what is now in `schema`.
LIBRARY_APPS = schema.LIBRARY_APPS


def may_need_migration(home: Home) -> bool:
    return schema.needs_upgrade(home)


def shipped_migrations() -> set[tuple[str, str]]:
    return set(schema.shipped())
