from dataclasses import replace
from pathlib import Path

from guard.errors import Invalid
from guard.management.base import Options, Subcommands
from guard.policy import versions
from guard.screening.policy import Mode, Policy


class Command(Subcommands):
    help = "Show and publish a workspace's policy."

    def add_subcommands(self) -> None:
        self.subcommand(self.show)
        self.subcommand(self.publish).add_argument("file", type=Path)
        self.subcommand(self.mode).add_argument("mode", choices=[mode.value for mode in Mode])

    def show(self, options: Options) -> None:
        """Print the policy in force as YAML."""
        current = versions.current(self.operator(options).workspace_id)
        self.stdout.write(f"# version {current.number}\n{current.policy.to_yaml()}")

    def publish(self, options: Options) -> None:
        """Publish a YAML file as the next version."""
        try:
            source = options["file"].read_bytes()
        except OSError as error:
            raise Invalid("policy", f"Cannot read {options['file']}: {error.strerror}.") from None
        self._publish(options, Policy.from_yaml(source))

    def mode(self, options: Options) -> None:
        """Switch between enforcing and observing."""
        current = versions.current(self.operator(options).workspace_id)
        self._publish(options, replace(current.policy, mode=Mode(options["mode"])))

    def _publish(self, options: Options, policy: Policy) -> None:
        published = versions.publish(self.operator(options), policy)
        self.tell(f"Version {published.number} is in force, in {published.policy.mode} mode.")
