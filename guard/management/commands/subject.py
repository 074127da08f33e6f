import os
import shutil
import sys
from dataclasses import replace
from pathlib import Path

from django.core.management.base import CommandError

from guard.erasure import export, subjects
from guard.errors import Invalid
from guard.management.base import Options, Subcommands, add_class_option


class Command(Subcommands):
    help = "Export or erase everything about a subject."

    def add_subcommands(self) -> None:
        exporting = self.subcommand(self.export)
        exporting.add_argument("subject")
        exporting.add_argument("--output", type=Path, metavar="FILE", help="default: standard output")
        add_class_option(exporting)
        erasing = self.subcommand(self.erase)
        erasing.add_argument("subject")
        erasing.add_argument("--yes", action="store_true", help="do not ask")
        erasing.add_argument("--dry-run", action="store_true", help="only count what would go")

    def export(self, options: Options) -> None:
        """Write one JSON document. Its `withheld` list names the texts that a data class keeps out."""
        caller = replace(self.operator(options), classes=frozenset(options["classes"]))
        with export.export(caller, options["subject"]) as document:
            if not (path := options["output"]):
                for line in document:
                    self.stdout.write(line.decode(), ending="")
                return
            try:
                with os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "wb") as file:
                    shutil.copyfileobj(document, file)
            except OSError as error:
                raise Invalid("file", f"Cannot write {path}: {error.strerror}.") from None

    def erase(self, options: Options) -> None:
        """Erase a subject for good. If this is cut short, the server's worker finishes it."""
        caller, subject = self.operator(options), options["subject"]
        if options["dry_run"] or not options["yes"]:
            self._counts(subjects.preview(caller, subject))
            if options["dry_run"]:
                return
            if not sys.stdin.isatty() or input("This cannot be undone. Type the subject again: ") != subject:
                raise CommandError("Nothing was erased. Confirm at a terminal, or pass --yes.")
        id_ = subjects.begin(caller, subject)
        while not subjects.step(id_):
            pass
        self._counts(subjects.get(caller, id_).counts)
        self.tell("Erased. Backups made before now still hold the subject.")

    def _counts(self, counts: dict[str, int]) -> None:
        self.table(["Kind", "Rows"], ([name, f"{count:,}"] for name, count in counts.items() if count))
