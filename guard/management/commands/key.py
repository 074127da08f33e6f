from argparse import ArgumentTypeError
from datetime import UTC, datetime, timedelta

from django.utils import timezone

from guard.errors import Conflict, NotFound
from guard.management.base import Options, Subcommands, add_class_option
from guard.screening.vocabulary import SourceClass
from guard.workspaces import keys
from guard.workspaces.models import DEFAULT_RATE_PER_MINUTE, ApiKey, Grant, Role


class Command(Subcommands):
    help = "Create, list and revoke API keys."

    def add_subcommands(self) -> None:
        create = self.subcommand(self.create)
        create.add_argument("--name", required=True)
        create.add_argument(
            "--max-source",
            required=True,
            choices=[source.value for source in SourceClass],
            help="the highest source class that the key may write as",
        )
        create.add_argument("--role", choices=Role.values, default=Role.AGENT.value)
        create.add_argument(
            "--subject", action="append", default=[], help="limit the key to this subject; may be repeated"
        )
        create.add_argument("--grant", action="append", default=[], choices=Grant.values)
        create.add_argument(
            "--verified-field",
            action="append",
            default=[],
            help="make the key a system of record for this field, such as bank.iban; may be repeated",
        )
        create.add_argument(
            "--expires", type=_moment, help="days from now (30d), or an ISO date or time (UTC)"
        )
        create.add_argument("--rate", type=int, default=DEFAULT_RATE_PER_MINUTE, help="requests a minute")
        self.subcommand(self.list_)
        classes = self.subcommand(self.classes)
        for parser in (classes, self.subcommand(self.revoke)):
            parser.add_argument("key", help="the key's id, prefix or name")
        for parser in (create, classes):
            add_class_option(parser)

    def create(self, options: Options) -> None:
        """Create a key and print it. It cannot be shown again."""
        request = keys.KeyRequest(
            name=options["name"],
            max_source=SourceClass(options["max_source"]),
            role=Role(options["role"]),
            subjects=options["subject"],
            grants=[Grant(grant) for grant in options["grant"]],
            verified_fields=options["verified_field"],
            expires_at=options["expires"],
            rate_per_minute=options["rate"],
            classes=options["classes"],
        )
        _, secret = keys.create(self.operator(options), request)
        self.stdout.write(secret)

    def list_(self, options: Options) -> None:
        """List a workspace's keys."""
        now = timezone.now()
        self.table(
            ["ID", "PREFIX", "NAME", "ROLE", "MAX SOURCE", "SUBJECTS", "STATE", "CLASSES"],
            (
                (
                    key.id,
                    key.prefix,
                    key.name,
                    key.role,
                    key.max_source,
                    ", ".join(key.subjects) or "all",
                    key.state(now),
                    ", ".join(key.classes),
                )
                for key in self._keys(options)
            ),
        )

    def revoke(self, options: Options) -> None:
        """Revoke a key. Its next request is refused."""
        self.tell(f"Revoked {keys.revoke(self.operator(options), self._named(options).id).name}.")

    def classes(self, options: Options) -> None:
        """Set the classes of data that a key may read. With no --class it may read none."""
        keys.set_classes(self.operator(options), self._named(options).id, options["classes"])

    def _named(self, options: Options) -> ApiKey:
        wanted = options["key"]
        found = [key for key in self._keys(options) if wanted in (str(key.id), key.prefix, key.name)]
        found = [key for key in found if not key.revoked_at] or found[:1]
        if not found:
            raise NotFound("key")
        if len(found) > 1:
            raise Conflict(
                "ambiguous", f"{len(found)} keys have that name. Give the id or prefix from `key list`."
            )
        return found[0]

    def _keys(self, options: Options) -> list[ApiKey]:
        return list(
            ApiKey.objects.filter(workspace_id=self.operator(options).workspace_id).order_by("created_at")
        )


def _moment(text: str) -> datetime:
    try:
        if text.endswith("d"):
            return timezone.now() + timedelta(days=int(text[:-1]))
        moment = datetime.fromisoformat(text)
    except (ValueError, OverflowError):
        raise ArgumentTypeError("give a number of days, such as 30d, or a date, such as 2030-01-31") from None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
