"""The commands' arguments. Their work is imported late, which keeps it out of `memguard up`."""

import argparse
import os
from collections.abc import Callable
from importlib import import_module
from typing import Any

from memguard_site.home import BIND_VARIABLE, SHARED_KEYS, Home

NEEDS = (
    "It needs DATABASE_URL, REDIS_URL and the installation's five keys, and upgrades the database if need be."
)


def add_parsers(commands: Any) -> None:
    def add(name: str, summary: str, more: str = NEEDS) -> argparse.ArgumentParser:
        description = f"{summary[0].upper()}{summary[1:]}. {more}"
        parser: argparse.ArgumentParser = commands.add_parser(name, help=summary, description=description)
        parser.set_defaults(run=_late(name))
        return parser

    add_web_options(add("web", "run only the web server"))
    add("worker", "run only a worker").add_argument(
        "--concurrency",
        type=_number_up_to(64),
        default=2,
        metavar="N",
        help="for each lane (default 2)",
    )
    add("scheduler", "run only a scheduler of periodic work")
    migrate = add("migrate", "back up and upgrade the database", "Stop the older version first.")
    migrate.add_argument("--no-backup", action="store_true", help="you have made a backup of your own")
    migrate.add_argument(
        "--accept-key",
        action="append",
        default=[],
        choices=SHARED_KEYS,
        metavar="NAME",
        help=f"this key was replaced on purpose: {', '.join(SHARED_KEYS)}",
    )
    add("download", "fetch all that a first start would", "Afterwards no start needs the network.")


def add_web_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--host",
        action=_Bind,
        metavar="ADDRESS",
        help=f"to listen on (default ${BIND_VARIABLE} or 127.0.0.1)",
    )
    parser.add_argument("--port", type=_number_up_to(65535), default=8000, help="to listen on (default 8000)")
    parser.add_argument(
        "--web-workers", type=_number_up_to(8), default=1, metavar="N", help="web processes (default 1)"
    )


class _Bind(argparse.Action):
    """The settings need the address too, in this process and in its children."""

    def __call__(self, _parser: Any, _options: Any, address: Any, _name: Any = None) -> None:
        os.environ[BIND_VARIABLE] = address


def _late(name: str) -> Callable[[Home, argparse.Namespace], None]:
    return lambda home, options: getattr(import_module("memguard_site.serving.roles"), name)(home, options)


def _number_up_to(highest: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not (text.isdecimal() and 1 <= int(text) <= highest):
            raise argparse.ArgumentTypeError(f"must be a number from 1 to {highest}")
        return int(text)

    return parse
