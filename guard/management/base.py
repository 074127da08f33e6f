"""What the commands share: subcommands, the workspace option, refusals and tables."""

from argparse import ArgumentParser
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from rich.console import Console
from rich.table import Table
from rich.text import Text

from guard.errors import Refusal
from guard.screening.classes import NEEDS_GRANT, DataClass
from guard.screening.policy import PolicyError
from guard.workspaces import tenants
from guard.workspaces.access import Caller

Options = dict[str, Any]


def add_class_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--class",
        dest="classes",
        action="append",
        default=[],
        type=DataClass,
        choices=[one.value for one in sorted(NEEDS_GRANT)],
        help="allow reading this class of data; may be repeated",
    )


class Subcommands(BaseCommand):
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: CommandParser) -> None:
        self._subparsers = parser.add_subparsers(required=True, metavar="ACTION")
        self.add_subcommands()

    def add_subcommands(self) -> None:
        raise NotImplementedError

    def subcommand(self, run: Callable[[Options], None], *, in_workspace: bool = True) -> ArgumentParser:
        """Offer a method as a subcommand, under its name and with its docstring as help."""
        parser: ArgumentParser = self._subparsers.add_parser(
            run.__name__.rstrip("_"), help=run.__doc__, description=run.__doc__
        )
        parser.set_defaults(run=run)
        if in_workspace:
            parser.add_argument("--workspace", required=True, metavar="NAME")
        return parser

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            options["run"](options)
        except (Refusal, PolicyError) as error:
            raise CommandError(error) from None

    def operator(self, options: Options) -> Caller:
        return Caller.operator(tenants.named(options["workspace"]))

    def tell(self, message: str) -> None:
        """Say something that a script capturing standard output should not get."""
        self.stderr.write(message, style_func=str)

    def table(self, headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
        table = Table(*headings, box=None, pad_edge=False)
        for row in rows:
            table.add_row(*(Text(str(cell)) for cell in row))
        # Wide enough that no id is ever cut.
        console = Console(width=1000, color_system=None)
        with console.capture() as captured:
            console.print(table)
        self.stdout.write("\n".join(line.rstrip() for line in captured.get().splitlines()))
