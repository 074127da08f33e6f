from pathlib import Path

from django.core.management.base import CommandError

from guard.errors import Invalid
from guard.intake import waiting
from guard.management.base import Options, Subcommands
from guard.screening.skill import archives
from guard.screening.vocabulary import SourceClass
from guard.skills import history, records, submitting
from guard.skills.models import SkillStatus

WAIT_SECONDS = 120


class Command(Subcommands):
    help = "Submit, list and export skills."

    def add_subcommands(self) -> None:
        submit = self.subcommand(self.submit)
        submit.add_argument("path", type=Path, help="a folder, a zip or a SKILL.md")
        submit.add_argument(
            "--source-class",
            choices=[source.value for source in SourceClass],
            default=SourceClass.UNKNOWN.value,
            help="system for a skill that you vouch for (default: unknown, which always needs a review)",
        )
        submit.add_argument("--no-wait", action="store_true", help="do not wait for the gates")
        self.subcommand(self.list_)
        self.subcommand(self.export).add_argument("file", type=Path)

    def submit(self, options: Options) -> None:
        """Send a skill through the gates, and print the id of its version. Fails if it is rejected."""
        operator = self.operator(options)
        submission = submitting.Submission(
            archives.from_path(options["path"]), SourceClass(options["source_class"])
        )
        id_ = submitting.submit(operator, submission)
        self.stdout.write(str(id_))
        if not options["no_wait"]:
            self.tell("Waiting for the gates, which the running server's worker applies.")
            waiting.wait_for(records.pending([id_]), WAIT_SECONDS)
        version = records.get(operator, id_)
        for result in version.gates.all():
            self.tell(f"{result.gate}. {result.get_gate_display()}: {result.get_status_display()}")
            for remark in result.objections:
                self.tell(f"   {f'{remark.file}:{remark.line} ' if remark.file else ''}{remark.explanation}")
        if version.status == SkillStatus.REJECTED:
            raise CommandError(f"{version.title} is rejected.")
        self.tell(f"{version.title}: {version.get_status_display()}.")

    def list_(self, options: Options) -> None:
        """List every version."""
        versions = records.visible(self.operator(options)).order_by("name", "-number")
        self.table(
            ["Id", "Name", "Version", "Status", "Trust", "Author"],
            ([one.id, one.name, one.number, one.status, one.trust, one.author_name] for one in versions),
        )

    def export(self, options: Options) -> None:
        """Write the registry's history as a git bundle."""
        try:
            options["file"].write_bytes(history.export(self.operator(options)))
        except OSError as error:
            raise Invalid("file", f"Cannot write {options['file']}: {error.strerror}.") from None
        self.tell(f"Open it with: git clone {options['file']}")
