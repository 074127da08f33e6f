from argparse import ArgumentParser
from dataclasses import asdict
from datetime import date
from pathlib import Path

from django.core.management.base import CommandError

from guard.audit import anchors, chain, checkpoints, signing
from guard.audit.categories import Category
from guard.management.base import Options, Subcommands
from guard.management.progress import working
from guard.reports import building, exports, log, offline, packs, periods, sheet


class Command(Subcommands):
    help = "Check the audit chain, and make reports, exports and signed packs."

    def add_subcommands(self) -> None:
        verify = self.subcommand(self.verify)
        verify.add_argument(
            "--checkpoint",
            type=Path,
            metavar="FILE",
            action="append",
            default=[],
            help="your own copy of one",
        )
        verify.add_argument("--public-key", type=Path, metavar="FILE", help="if an earlier key signed it")
        self.subcommand(self.checkpoint)
        _add_period(self.subcommand(self.pack))
        report = _add_period(self.subcommand(self.report))
        report.add_argument("--format", choices=("json", "csv"), default="json")
        export = _add_period(self.subcommand(self.export))
        export.add_argument("--format", choices=exports.FORMATS, default="jsonl")
        export.add_argument("--category", choices=Category.values, default="")
        export.add_argument("--after", type=int, default=0, metavar="NUMBER", help="the last event you have")
        key = self._subparsers.add_parser("public-key", help=self.public_key.__doc__)
        key.set_defaults(run=self.public_key)
        # The memguard command runs this one itself, before any home is made.
        verify_pack = self._subparsers.add_parser("verify-pack", help=offline.HELP)
        verify_pack.set_defaults(run=self.verify_pack)
        offline.add_arguments(verify_pack)

    def verify(self, options: Options) -> None:
        """Check every event and checkpoint of a workspace. Exits with 1 if the chain is broken."""
        workspace_id = self.operator(options).workspace_id
        key = signing.from_pem(offline.contents(options["public_key"])) if options["public_key"] else None
        own = [anchors.read(workspace_id, offline.contents(file), key) for file in options["checkpoint"]]
        with working("Checking the audit chain"):
            result = chain.verify(workspace_id, also=own)
        if not result.ok:
            raise CommandError(result.summary)
        self.stdout.write(result.summary)
        for anchor in own:
            self.stdout.write(f"It agrees with your checkpoint of event {anchor.number}.")

    def checkpoint(self, options: Options) -> None:
        """Sign the chain's end, and print the checkpoint."""
        self.stdout.write(checkpoints.take(self.operator(options).actor).document)

    def pack(self, options: Options) -> None:
        """Freeze and sign an audit pack for a period, and print it."""
        frozen = packs.freeze(self.operator(options), _period(options))
        self.stdout.write(frozen.document)
        self.tell(f"Pack {frozen.id}: {frozen.events:,} events, SHA-256 {frozen.sha256}.")

    def report(self, options: Options) -> None:
        """Print the report for a period."""
        report = building.build(self.operator(options), _period(options))
        if options["format"] == "csv":
            self._print(sheet.of(report))
        else:
            self.stdout.write(signing.line(asdict(report)))

    def export(self, options: Options) -> None:
        """Print the log, oldest first."""
        since, until = (str(options[name] or "") for name in ("since", "until"))
        given = {name: options[name] for name in ("category", "after", "time_zone")}
        search = log.Search(since=since, until=until, **given)
        self._print(exports.of_log(self.operator(options), search, options["format"]))

    def public_key(self, options: Options) -> None:
        """Print the public key that verifies packs and checkpoints."""
        self._print(packs.public_key_file())

    def verify_pack(self, options: Options) -> None:
        self.stdout.write(offline.verify(options["file"], options["public_key"]))

    def _print(self, download: exports.Download) -> None:
        for chunk in download.chunks:
            self.stdout.write(chunk, ending="")


def _add_period(parser: ArgumentParser) -> ArgumentParser:
    parser.add_argument("--since", type=date.fromisoformat, metavar="DATE", help="the first day")
    parser.add_argument("--until", type=date.fromisoformat, metavar="DATE", help="the last day")
    parser.add_argument("--time-zone", default="UTC", metavar="NAME", help="such as Europe/Berlin")
    return parser


def _period(options: Options) -> periods.Period:
    return periods.of(options["since"], options["until"], options["time_zone"])
