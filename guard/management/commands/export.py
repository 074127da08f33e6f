import io
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from guard.errors import Invalid
from guard.exchange import exporting, graph_files, rules_files, saving, selection
from guard.exchange.formats import archive_schema, managed_section
from guard.exchange.rules_files import Target
from guard.management.base import Options, Subcommands, add_class_option
from guard.workspaces.access import Caller


class Command(Subcommands):
    help = "Write memories, a subject's rules or the entity graph to files."

    def add_subcommands(self) -> None:
        memories = _of_subjects(self.subcommand(self.memories))
        memories.add_argument("--output", type=Path, metavar="FILE", help="default: standard output")
        rules = self.subcommand(self.rules)
        rules.add_argument("--subject", required=True)
        rules.add_argument(
            "--output",
            type=Path,
            metavar="FILE",
            help="such as CLAUDE.md, AGENTS.md or .cursor/rules/memguard.mdc; default: standard output",
        )
        rules.add_argument("--encoding", default="", help="the file's, where it cannot be told")
        add_class_option(rules)
        graph = _of_subjects(self.subcommand(self.graph))
        graph.add_argument("--output", type=Path, required=True, metavar="FOLDER")
        self.subcommand(self.schema, in_workspace=False)

    def memories(self, options: Options) -> None:
        """Write every version of every memory as JSON Lines, which an admin can restore."""
        caller = self._caller(options, options["subjects"])
        with _shown("Exporting memories") as progress:
            made = exporting.export(caller, options["subjects"], progress)
        with made.file:
            if options["output"]:
                saving.save(options["output"], made.file)
            else:
                for line in made.file:
                    self.stdout.write(line.decode(), ending="")
        self.tell(f"Memories exported: {made.memories:,}.")
        if made.withheld:
            self.tell(
                f"Left out: {made.withheld:,}, whose class of data needs --class or a subject's consent."
            )

    def rules(self, options: Options) -> None:
        """Add or renew the section of a rules file that holds a subject's tier 2. The rest of it stays."""
        path, subject = options["output"], options["subject"]
        caller, existing = self._caller(options, [subject]), _read(path) if path else b""
        made = rules_files.export(caller, subject, Target.of(path or Path()), existing, options["encoding"])
        if not path:
            self.stdout.write(made.data.decode(options["encoding"] or "utf-8"), ending="")
        elif made.data == existing:
            self.tell(f"{path} is up to date. Rules: {made.rules:,}.")
        else:
            saving.save(path, io.BytesIO(made.data), saving.ORDINARY)
            self.tell(f"Wrote {path}. Rules: {made.rules:,}.")

    def graph(self, options: Options) -> None:
        """Write nodes.csv and relationships.csv, for neo4j-admin database import."""
        caller = self._caller(options, options["subjects"])
        with _shown("Exporting subjects") as progress:
            made = graph_files.export(caller, options["subjects"], progress)
        for name, file in made.files.items():
            with file:
                # Neo4j reads them as a user of its own.
                saving.save(options["output"] / name, file, saving.ORDINARY)
        self.tell(f"Wrote {options['output']}. Nodes: {made.nodes:,}. Relationships: {made.relationships:,}.")

    def schema(self, _options: Options) -> None:
        """Print the JSON Schema of one line of an export."""
        self.stdout.write(archive_schema.TEXT, ending="")

    def _caller(self, options: Options, subjects: list[str]) -> Caller:
        caller = replace(self.operator(options), classes=frozenset(options["classes"]))
        for subject in selection.without_memories(selection.narrowed(caller, subjects)):
            self.tell(f"Nothing is stored about {subject!r}. An id is matched exactly.")
        return caller


def _of_subjects(parser: ArgumentParser) -> ArgumentParser:
    parser.add_argument(
        "--subject", dest="subjects", action="append", default=[], help="may be repeated; default: all"
    )
    add_class_option(parser)
    return parser


def _read(path: Path) -> bytes:
    if not path.is_file():
        return b""
    try:
        with path.open("rb") as file:
            return file.read(managed_section.MAX_BYTES + 1)
    except OSError as error:
        raise Invalid("file", f"Cannot read {path}: {error.strerror}.") from None


@contextmanager
def _shown(title: str) -> Iterator[selection.Progress]:
    console = Console(stderr=True)
    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task(title, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
