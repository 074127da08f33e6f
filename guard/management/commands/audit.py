from django.core.management.base import CommandError

from guard.audit import chain
from guard.management.base import Options, Subcommands


class Command(Subcommands):
    help = "Check the audit chain."

    def add_subcommands(self) -> None:
        self.subcommand(self.verify)

    def verify(self, options: Options) -> None:
        """Check every event of a workspace. Exits with 1 if the chain is broken."""
        result = chain.verify(self.operator(options).workspace_id)
        if not result.ok:
            raise CommandError(f"The chain is broken at event {result.broken_at}. {result.problem}")
        self.stdout.write(f"The chain is whole: {result.events:,} events.")
