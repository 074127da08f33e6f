"""The `memguard` command."""

import argparse
import io
import os
import sys
from collections.abc import Callable, Sequence
from importlib.metadata import version

from memguard_site.backup import commands as backups
from memguard_site.doctor import commands as doctor
from memguard_site.embedded import StartError, management
from memguard_site.embedded.terminal import say
from memguard_site.home import Home
from memguard_site.review import commands as review
from memguard_site.scan import commands as scan
from memguard_site.serving import commands as serving

DJANGO_COMMANDS = {
    "workspace": "create and list workspaces",
    "member": "manage who can sign in to a workspace",
    "key": "create, list and revoke API keys",
    "policy": "show and change a workspace's policy",
    "incident": "trace a poisoning, isolate it and roll it back",
    "skill": "submit, list and export skills",
    "alert": "run the monitors, and manage alerts and their channels",
    "audit": "check the audit chain; make reports and signed packs",
    "subject": "export or erase everything about a subject",
    "export": "write memories, a rules file or the entity graph to files",
    "import": "import memories from CSV, Mem0, Markdown or an export",
    "secrets": "rotate the encryption key",
}


def main(argv: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if argv is None else argv)
    if arguments[:2] == ["audit", "verify-pack"]:
        # An auditor runs this on a machine that has no home, and must not get one.
        from guard.reports import offline

        return offline.main(arguments[2:])
    # Django parses these itself, --help included.
    if arguments and arguments[0] in (*DJANGO_COMMANDS, "manage"):
        command = arguments[1:] if arguments[0] == "manage" else arguments
        return _exit_status(lambda home: management.run(home, ["memguard", *command], migrate=True))
    # Django's errors suggest `memguard help`.
    options = _parser().parse_args(["--help"] if arguments == ["help"] else arguments)
    if "run_without_home" in options:
        return _run_without_home(options)
    if "run" in options:
        return _exit_status(lambda home: options.run(home, options))
    # Late, like all that imports Django, which `memguard audit verify-pack` does without.
    from memguard_site.embedded import startup

    return _exit_status(lambda home: startup.up(home, options.port, options.web_workers, demo=options.demo))


def manage(argv: Sequence[str]) -> int:
    """The entry point of manage.py, which leaves migrating to its user as in any Django project."""
    return _exit_status(lambda home: management.run(home, argv, migrate=False))


def _exit_status(action: Callable[[Home], None]) -> int:
    from memguard_site import configuration

    try:
        home = _created_home()
        configuration.require_sound(home)
        action(home)
    except StartError as error:
        say(f"memguard: {error}")
        return 1
    except KeyboardInterrupt:
        return 130
    return 0


def _run_without_home(options: argparse.Namespace) -> int:
    """For commands that work on any machine, and so must not leave a home behind on it."""
    # What they show is in any script, whatever the terminal's encoding.
    for stream, errors in ((sys.stdin, "replace"), (sys.stdout, "backslashreplace")):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors=errors)
    try:
        status: int = options.run_without_home(options)
        sys.stdout.flush()
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        # Or the flush at exit would fail again, aloud.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    return status


def _created_home() -> Home:
    home = Home.from_environment()
    try:
        home.create()
    except OSError as error:
        raise StartError(
            f"Cannot use {home.path} as the home: {error.strerror}. Set MEMGUARD_HOME."
        ) from None
    return home


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="memguard",
        description="The memory server that an AI agent can trust.",
        epilog="State lives in $MEMGUARD_HOME (default ~/.local/share/memguard). "
        "DATABASE_URL and REDIS_URL replace the embedded Postgres and Redis.",
    )
    parser.add_argument("--version", action="version", version=f"memguard {version('memguard')}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    up = commands.add_parser("up", help="run MemGuard until Ctrl-C", description="Run MemGuard until Ctrl-C.")
    serving.add_web_options(up)
    up.add_argument("--demo", action="store_true", help="add a demo workspace filled with examples")
    for module in (serving, doctor, scan, review, backups):
        module.add_parsers(commands)
    for name, summary in {**DJANGO_COMMANDS, "manage": "run any Django management command"}.items():
        commands.add_parser(name, help=summary)
    return parser
