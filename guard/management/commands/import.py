import json
import os
import sys
import time
from dataclasses import fields, replace
from pathlib import Path
from typing import Any
from uuid import UUID

from django.core.management.base import CommandError, CommandParser
from redis import RedisError
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

from classifier.encoder import EncoderUnavailable
from guard.errors import Invalid, Refusal
from guard.exchange import importing, imports, outcomes, planning
from guard.exchange.formats import rows as reader
from guard.exchange.models import Import, ImportRow
from guard.management.base import Options, Subcommands
from guard.memories import indexing
from guard.outbox import broker
from guard.outbox.delivery import Busy
from guard.screening.vocabulary import SourceClass
from guard.workspaces.access import Caller

REFUSED, WAITS, HELD = 1, 3, 4
POLL_SECONDS = 0.3
LISTED = 20
_HOLDS = ("quarantine", "block")
_OPTIONS = [one.name for one in fields(reader.Options) if one.name != "max_rows"]


class Command(Subcommands):
    help = (
        "Import memories from CSV, Mem0's export, a Markdown memory file or MemGuard's own export. "
        f"Exits with {REFUSED} if nothing was imported, and with {WAITS} if the import waits for a worker."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        add, workspace = parser.add_argument, os.environ.get("MEMGUARD_WORKSPACE")
        add("file", metavar="FILE", help="or - for standard input")
        add("--workspace", metavar="NAME", default=workspace, required=not workspace)
        add("--subject", default="", help="for rows that name none")
        add("--source-class", default="unknown", choices=[one.value for one in SourceClass])
        add("--source", default="", metavar="LABEL", help="default: a new label for this import")
        add("--restore", action="store_true", help="keep the trust and status that our own export records")
        add("--format", default="", choices=[one.value for one in reader.Format])
        add("--encoding", default="", help="such as windows-1251 or gbk")
        add("--date-order", default="", choices=[one.value for one in reader.DateOrder])
        add("--content-column", default="", metavar="NAME")
        add("--subject-column", default="", metavar="NAME")
        add("--dry-run", action="store_true", help="predict each row's verdict, and store nothing")
        add("--strict", action="store_true", help=f"exit with {HELD} if a row is held or blocked")
        add("--json", action="store_true", help="print one JSON object")

    def handle(self, *args: Any, **options: Any) -> None:
        console = Console(stderr=True)
        columns = (TextColumn("{task.description}"), BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
        self.bar = Progress(*columns, console=console, transient=True, disable=not console.is_terminal)
        self.task = self.bar.add_task("Reading", total=None)
        try:
            with self.bar:
                report = self._import(self.operator(options), options)
        except Refusal as refusal:
            if options["json"]:
                self._json(
                    {"status": "refused", "code": refusal.code, "detail": refusal.detail, **refusal.extra}
                )
            raise CommandError(f"Nothing was imported.\n{_explained(refusal)}", returncode=REFUSED) from None
        self._json(report) if options["json"] else self._print(report)
        if report["status"] == Import.Status.RUNNING:
            raise CommandError(
                "The import is stored, and waits for a worker: this machine has not fetched the encoder yet. "
                "It goes on once `memguard up` runs.",
                returncode=WAITS,
            )
        if report["status"] in (Import.Status.FAILED, Import.Status.CANCELLED):
            raise CommandError(report["failure"] or "The import was cancelled.", returncode=REFUSED)
        if options["strict"] and report["held"]:
            raise CommandError(f"Rows held or blocked: {len(report['held']):,}.", returncode=HELD)

    def _import(self, caller: Caller, options: Options) -> dict[str, Any]:
        upload = planning.Upload(
            _read(options["file"]),
            "" if options["file"] == "-" else Path(options["file"]).name,
            reader.Options(**{name: options[name] for name in _OPTIONS}),
            SourceClass(options["source_class"]),
            options["source"],
            options["restore"],
        )
        if options["dry_run"]:
            plan = planning.plan(caller, upload, planning.COMMAND, self._show)
            held = [row for row in plan.rows if row.predicted in _HOLDS]
            return _report(plan.job, outcomes.of_plan(plan.job, plan.rows), held) | {"id": None}
        plan = planning.plan(caller, upload, replace(planning.COMMAND, sample=0), self._show)
        imports.confirm(caller, import_id := imports.store(caller, plan))
        try:
            self._follow(caller, import_id)
        except KeyboardInterrupt:
            self.tell("The import is stored. A worker finishes it while `memguard up` runs.")
            raise
        job = imports.get(caller, import_id)
        held = list(outcomes.rows_of(job).filter(repeated=False, memory__verdict__in=_HOLDS))
        return _report(job, outcomes.tally(job), held)

    def _follow(self, caller: Caller, import_id: UUID) -> None:
        """Watch the server's worker, or do the work here while there is none."""
        while (job := imports.get(caller, import_id)).status == Import.Status.RUNNING:
            self._show("Importing", outcomes.tally(job).done, job.row_count)
            if _worker_is_alive():
                time.sleep(POLL_SECONDS)
                continue
            try:
                # Without it, every write would be held as a failure.
                indexing.load_encoder()
                while not importing.work(import_id, 1, lambda *done: self._show("Restoring", *done)):
                    self._show("Importing", outcomes.tally(job).done, job.row_count)
            except EncoderUnavailable:
                return
            except Busy:
                time.sleep(POLL_SECONDS)

    def _show(self, doing: str, done: int, total: int) -> None:
        self.bar.update(self.task, description=doing, completed=done, total=total)

    def _json(self, report: dict[str, Any]) -> None:
        self.stdout.write(json.dumps(report, indent=2, default=str))

    def _print(self, report: dict[str, Any]) -> None:
        say, dry = self.stdout.write, report["status"] == Import.Status.PREVIEW
        say("Rows: {rows:,}. Subjects: {subjects:,}. Read as {format}, in {encoding}.".format_map(report))
        restore = report["restore"] or {}
        for note in (*report["notes"], *restore.get("notes", ())):
            say(note)
        counts = report["counts"] | (report["predicted"] | {outcomes.WAITING: 0} if dry else {})
        if restore and report["status"] in (Import.Status.PREVIEW, Import.Status.DONE):
            counts = restore["statuses"] | {name: restore[name] for name in ("already_here", "left_out")}
        self.table(
            ["Predicted" if dry else "Outcome", "Rows"],
            ([name.replace("_", " "), f"{count:,}"] for name, count in counts.items() if count),
        )
        for row in report["held"][:LISTED]:
            say(f"Row {row['line']}: {row['verdict']} ({', '.join(row['reasons'])})")
        if len(report["held"]) > LISTED:
            say(f"And {len(report['held']) - LISTED:,} more, which --json lists.")
        if dry:
            say("This was a dry run. Nothing was stored.")
        elif not restore and report["counts"][outcomes.ALREADY] < report["rows"]:
            say(f"Source label: {report['source']}. An incident can roll the import back by it.")


def _report(job: Import, counted: outcomes.Tally, held: list[ImportRow]) -> dict[str, Any]:
    return outcomes.report(job, counted) | {"held": [outcomes.of_row(job, row) for row in held]}


def _read(path: str) -> bytes:
    try:
        if path == "-":
            return sys.stdin.buffer.read(planning.COMMAND.megabytes * 2**20 + 1)
        planning.COMMAND.require_size(Path(path).stat().st_size)
        return Path(path).read_bytes()
    except OSError as error:
        raise Invalid("file", f"Cannot read {path}: {error.strerror}.") from None


def _explained(refusal: Refusal) -> str:
    if not isinstance(refusal, reader.Unreadable):
        return refusal.detail
    lines = [
        f"{one} (--{one.option.replace('_', '-')})" if one.option else str(one) for one in refusal.problems
    ]
    more = refusal.count - len(lines)
    return "\n".join([*lines, f"And {more:,} more."] if more else lines)


def _worker_is_alive() -> bool:
    try:
        return broker.worker_is_alive()
    except RedisError:
        return False
