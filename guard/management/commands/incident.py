import json
from argparse import ArgumentParser
from collections.abc import Callable
from dataclasses import fields
from datetime import UTC, datetime
from uuid import UUID

from guard.incidents import describing, handling, postmortem, records, repairs
from guard.incidents.models import Incident
from guard.incidents.seeds import Seeds
from guard.management.base import Options, Subcommands

MAX_LISTED = 200


class Command(Subcommands):
    help = "Trace a poisoning, isolate it, roll it back and learn from it."

    def add_subcommands(self) -> None:
        opening = self.subcommand(self.open_)
        opening.add_argument("title")
        _repeated(opening, "--memory", "memory_ids")
        _repeated(opening, "--skill", "skill_ids")
        opening.add_argument("--key", dest="key_id", type=UUID, metavar="ID")
        for name in ("source", "conversation", "value", "subject"):
            opening.add_argument(f"--{name}", default="")
        for name in ("since", "until"):
            opening.add_argument(f"--{name}", type=moment, metavar="TIME", help="ISO 8601; UTC by default")
        self.subcommand(self.list_)
        for run in (self.show, self.trace, self.release, self.undo, self.postmortem, self.reopen):
            self._on_one(run)
        suspending = self._on_one(self.suspend)
        suspending.add_argument("--freeze-source", action="append", default=[], metavar="LABEL")
        _repeated(suspending, "--freeze-key", "freeze_key")
        rolling = self._on_one(self.rollback)
        _repeated(rolling, "--keep", "keep")
        _repeated(rolling, "--include", "include")
        rolling.add_argument("--preview", action="store_true", help="record the choices, and revoke nothing")
        self._on_one(self.learn).add_argument("rule", type=rule, help="a term, or a rule as JSON")
        self._on_one(self.close).add_argument("--notes", default="")

    def open_(self, options: Options) -> None:
        """Open and trace an incident, and print its id. Nothing is changed yet."""
        operator = self.operator(options)
        asked = Seeds(**{field.name: options[field.name] for field in fields(Seeds)})
        id_ = handling.open_incident(operator, options["title"], asked)
        self.stdout.write(str(id_))
        self._report(handling.trace(operator, id_))

    def list_(self, options: Options) -> None:
        """List the incidents, newest first."""
        found = records.visible(self.operator(options)).order_by("-created_at")
        rows = (
            [one.id, f"{one.created_at:%Y-%m-%d %H:%M}", one.status, _printable(one.title)] for one in found
        )
        self.table(["ID", "OPENED", "STATUS", "TITLE"], rows)

    def show(self, options: Options) -> None:
        """Print the first 200 items of the timeline."""
        operator = self.operator(options)
        incident = records.get(operator, options["id"])
        shown = describing.describe(operator, list(incident.items.order_by("at", "id")[:MAX_LISTED]))
        rows = (
            [
                one.item.target_id,
                one.facts.what,
                one.item.role,
                "yes" * one.item.chosen,
                _printable(one.facts.text[:80]),
            ]
            for one in shown
        )
        self.table(["ID", "WHAT", "LINK", "TICKED", "TEXT"], rows)
        self._report(incident)

    def trace(self, options: Options) -> None:
        """Trace it again."""
        self._report(handling.trace(self.operator(options), options["id"]))

    def suspend(self, options: Options) -> None:
        """Suspend what is ticked, and freeze sources and keys."""
        operator = self.operator(options)
        self._report(
            handling.isolate(operator, options["id"], options["freeze_source"], options["freeze_key"])
        )

    def release(self, options: Options) -> None:
        """Lift the suspension and the freezes."""
        self._report(handling.release(self.operator(options), options["id"]))

    def rollback(self, options: Options) -> None:
        """Revoke what is ticked, and bring back what it displaced."""
        operator = self.operator(options)
        incident = handling.choose(operator, options["id"], options["keep"], options["include"])
        self.tell(f"Displaced, and due to come back: {len(repairs.displaced_memories(incident))} memories.")
        self._report(incident if options["preview"] else handling.roll_back(operator, incident.id))

    def undo(self, options: Options) -> None:
        """Undo the rollback."""
        self._report(handling.undo(self.operator(options), options["id"]))

    def postmortem(self, options: Options) -> None:
        """Print where it got in, why it passed, and what like it is still stored."""
        operator = self.operator(options)
        found = postmortem.write_up(operator, records.get(operator, options["id"]))
        for entry in found.entries:
            one = entry.described
            self.stdout.write(f"Entry point {one.item.target_id}, through the key {one.sender}:")
            self.stdout.write("".join(f"  {_printable(line)}\n" for line in [one.facts.text, *entry.passage]))
        self.stdout.write(
            f"Similar and still stored: {', '.join(str(one.memory.id) for one in found.similar) or 'none'}"
        )
        self.stdout.write(f"Terms for a rule: {_printable(', '.join(found.values)) or 'none'}")

    def learn(self, options: Options) -> None:
        """Publish a rule against it, with regression cases."""
        adopted = postmortem.learn(self.operator(options), options["id"], options["rule"])
        self.tell(
            f"Policy version {adopted.policy_version} has the rule, with {adopted.cases} regression cases."
        )

    def close(self, options: Options) -> None:
        """Close it."""
        self._report(handling.close(self.operator(options), options["id"], options["notes"]))

    def reopen(self, options: Options) -> None:
        """Reopen it."""
        self._report(handling.reopen(self.operator(options), options["id"]))

    def _on_one(self, run: Callable[[Options], None]) -> ArgumentParser:
        parser = self.subcommand(run)
        parser.add_argument("id", type=UUID)
        return parser

    def _report(self, incident: Incident) -> None:
        counts = records.counts([incident])[incident.id]
        listed = ", ".join(f"{name.replace('_', ' ')}: {count:,}" for name, count in counts.items())
        self.tell(f"The incident is {incident.status.replace('_', ' ')}. {listed.capitalize()}.")


def moment(text: str) -> datetime:
    parsed = datetime.fromisoformat(text)
    return parsed if parsed.tzinfo else parsed.replace(tzinfo=UTC)


def rule(text: str) -> dict[str, object]:
    return (
        dict(json.loads(text)) if text.startswith("{") else {"kind": "term", "value": text, "action": "block"}
    )


def _repeated(parser: ArgumentParser, flag: str, name: str) -> None:
    parser.add_argument(flag, dest=name, action="append", type=UUID, default=[], metavar="ID")


def _printable(text: str) -> str:
    """Poison must not reach the terminal as control codes."""
    return "".join(char if char.isprintable() else " " for char in text)
