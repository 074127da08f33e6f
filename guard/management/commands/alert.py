from collections.abc import Sequence
from uuid import UUID

from django.core.management.base import CommandError

from guard.alerts import channels, monitoring, records, reporting, thresholds, wording
from guard.alerts.models import Alert, DeliveryStatus, Kind, Medium
from guard.management.base import Options, Subcommands

SHOWN = 200
TIME = "%Y-%m-%d %H:%M:%S"


class Command(Subcommands):
    help = "Run the monitors, work through alerts, and set thresholds and channels."

    def add_subcommands(self) -> None:
        self.subcommand(self.check_).add_argument(
            "--fail", action="store_true", help="exit with 1 if any alert is unresolved"
        )
        listing = self.subcommand(self.list_)
        listing.add_argument("--status", choices=list(records.STATUSES), default=records.UNRESOLVED)
        listing.add_argument("--kind", choices=Kind.values, default="")
        for run in (self.acknowledge, self.resolve, self.test, self.disconnect):
            self.subcommand(run).add_argument("id", type=UUID)
        report = self.subcommand(self.report)
        report.add_argument("text")
        for name in ("subject", "conversation", "source"):
            report.add_argument(f"--{name}", default="")
        for name in ("memory", "skill"):
            report.add_argument(f"--{name}", type=UUID, metavar="ID")
        self.subcommand(self.thresholds_).add_argument(
            "changes", nargs="*", metavar="NAME=VALUE", help="such as queue_hours=4, or off=cpu_high,disk_low"
        )
        connect = self.subcommand(self.connect)
        connect.add_argument("medium", choices=Medium.values)
        connect.add_argument("target", help="a URL, or an e-mail address")
        connect.add_argument("--name", required=True)
        connect.add_argument(
            "--kind", action="append", default=[], choices=Kind.values, help="only this kind; may be repeated"
        )
        self.subcommand(self.channels_)
        self.subcommand(self.deliveries)

    def check_(self, options: Options) -> None:
        """Run the monitors now, and list the unresolved alerts."""
        found = monitoring.check_now(self.operator(options))
        self._show(found)
        if found and options["fail"]:
            raise CommandError(f"Unresolved alerts: {len(found)}.")

    def list_(self, options: Options) -> None:
        """List the latest 200 alerts."""
        found = records.matching(self.operator(options), options["status"], options["kind"])
        self._show(list(found.order_by("-created_at")[:SHOWN]))

    def acknowledge(self, options: Options) -> None:
        """Say that somebody is on an alert."""
        self._show([records.acknowledge(self.operator(options), options["id"])])

    def resolve(self, options: Options) -> None:
        """Close an alert."""
        self._show([records.resolve(self.operator(options), options["id"])])

    def report(self, options: Options) -> None:
        """Report odd behaviour, and print the id of its alert."""
        given = (options[name] for name in ("text", "subject", "conversation", "source", "memory", "skill"))
        self.stdout.write(str(reporting.file(self.operator(options), reporting.Complaint(*given)).alert_id))

    def thresholds_(self, options: Options) -> None:
        """Show the thresholds, after making any changes given."""
        pairs = (change.partition("=") for change in options["changes"])
        limits = thresholds.change(
            self.operator(options), {name: _value(name, text) for name, _, text in pairs}
        )
        rows = [[name, getattr(limits, name), dial.label] for name, dial in thresholds.DIALS.items()]
        self.table(
            ["Name", "Value", "Meaning"], [*rows, ["off", ",".join(limits.off), "Monitors that are off"]]
        )

    def connect(self, options: Options) -> None:
        """Add a channel. A webhook's signing secret is printed alone, and only this once."""
        channel, secret = channels.add(
            self.operator(options),
            Medium(options["medium"]),
            options["name"],
            options["target"],
            options["kind"],
        )
        self.tell(f"Added the channel {channel.id}.")
        if secret:
            self.stdout.write(secret)

    def disconnect(self, options: Options) -> None:
        """Remove a channel."""
        channels.remove(self.operator(options), options["id"])

    def channels_(self, options: Options) -> None:
        """List the channels."""
        self.table(
            ["Id", "Name", "Medium", "Target", "Kinds"],
            (
                [one.id, one.name, one.medium, channels.shown_target(one), ",".join(one.kinds) or "all"]
                for one in channels.visible(self.operator(options))
            ),
        )

    def test(self, options: Options) -> None:
        """Send a test notification to a channel. Fails if it is not delivered."""
        delivery = channels.send_test(self.operator(options), options["id"])
        if delivery.status != DeliveryStatus.SENT:
            raise CommandError(delivery.problem)
        self.tell("The test was delivered.")

    def deliveries(self, options: Options) -> None:
        """List the latest 200 notifications."""
        self.table(
            ["Queued", "Channel", "Event", "Status", "Attempts", "Problem"],
            (
                [
                    f"{one.created_at:{TIME}}",
                    one.channel.name,
                    one.news,
                    one.status,
                    one.attempts,
                    one.problem,
                ]
                for one in channels.log(self.operator(options))[:SHOWN]
            ),
        )

    def _show(self, alerts: Sequence[Alert]) -> None:
        self.table(
            ["Id", "Kind", "Status", "Count", "Last seen", "Summary"],
            (
                [one.id, one.kind, one.status, one.count, f"{one.last_seen_at:{TIME}}", wording.summary(one)]
                for one in alerts
            ),
        )


def _value(name: str, text: str) -> object:
    if name == "off":
        return text.replace(",", " ").split()
    return int(text) if text.isdecimal() and len(text) < 10 else text
