from argparse import ArgumentParser
from dataclasses import replace
from pathlib import Path
from uuid import UUID

from django.utils import timezone

from guard.errors import Invalid
from guard.learning import regressions, runs, scanning, shadows
from guard.learning.models import Change, Effect, RegressionCase, Run
from guard.management.base import Options, Subcommands
from guard.policy import versions
from guard.screening.policy import Mode, Policy

_SIGNS = {"added": "+", "removed": "-", "same": " "}


class Command(Subcommands):
    help = "Show, test and publish a workspace's policy."

    def add_subcommands(self) -> None:
        self.subcommand(self.show).add_argument("--number", type=int, help="an earlier version")
        _overridable(self.subcommand(self.publish)).add_argument("file", type=Path)
        _overridable(self.subcommand(self.mode)).add_argument("mode", choices=[mode.value for mode in Mode])
        _overridable(self.subcommand(self.revert)).add_argument("number", type=int)
        diff = self.subcommand(self.diff)
        diff.add_argument("old", type=int)
        diff.add_argument("new", type=int, nargs="?", help="by default, the version in force")
        backtest = self.subcommand(self.backtest)
        backtest.add_argument("file", type=Path)
        backtest.add_argument("--limit", type=int, default=runs.DEFAULT_LIMIT, help="the newest this many")
        for action in (self.result, self.forget):
            self.subcommand(action).add_argument("id", type=UUID)
        for action in (self.versions_, self.rescan, self.runs_, self.shadow, self.regressions_):
            self.subcommand(action)

    def show(self, options: Options) -> None:
        """Print the policy in force as YAML."""
        found = self._version(options, options["number"])
        self.stdout.write(f"# version {found.number}\n{found.policy.to_yaml()}")

    def publish(self, options: Options) -> None:
        """Publish a YAML file as the next version."""
        self._publish(options, _read(options["file"]))

    def mode(self, options: Options) -> None:
        """Switch between enforcing and observing."""
        self._publish(options, replace(self._version(options).policy, mode=Mode(options["mode"])))

    def versions_(self, options: Options) -> None:
        """List the published versions."""
        found = versions.history(self.operator(options).workspace_id)
        rows = ((one.number, f"{one.created_at:%Y-%m-%d %H:%M}", one.author_name) for one in found)
        self.table(["VERSION", "PUBLISHED", "BY"], rows)

    def diff(self, options: Options) -> None:
        """Print how two versions differ. Version 0 is the default policy."""
        old, new = (self._version(options, options[name]).policy for name in ("old", "new"))
        for kind, line in versions.changes(old, new):
            self.stdout.write(_SIGNS[kind] + line)

    def revert(self, options: Options) -> None:
        """Publish an earlier version again, as the next one."""
        self._announce(
            versions.revert(self.operator(options), options["number"], override=options["override"])
        )

    def backtest(self, options: Options) -> None:
        """List the stored verdicts that a YAML file would change. Nothing is published."""
        self._follow(runs.backtest(self.operator(options), _read(options["file"]), options["limit"]))

    def rescan(self, options: Options) -> None:
        """Screen all that is in use again, and send what the policy holds to review."""
        self._follow(runs.rescan(self.operator(options)))

    def runs_(self, options: Options) -> None:
        """List recent backtests and rescans."""
        rows = (
            (run.id, run.kind, run.policy_version, run.state, f"{run.examined}/{run.stored}", run.changed)
            for run in runs.visible(self.operator(options))
        )
        self.table(["ID", "KIND", "VERSION", "STATE", "EXAMINED", "CHANGED"], rows)

    def result(self, options: Options) -> None:
        """Print what a backtest or rescan found, once it has ended."""
        self._follow(runs.get(self.operator(options), options["id"]))

    def shadow(self, options: Options) -> None:
        """List what shadow rules would have held or blocked lately."""
        recent = shadows.recent(self.operator(options), timezone.now())
        rows = ((f"{one.at:%Y-%m-%d %H:%M}", one.rule, one.action, _item(one)) for one in recent.found)
        self.table(["WHEN", "RULE", "WOULD", "ITEM"], rows)
        if not recent.complete:
            self.tell("These are only the newest.")

    def regressions_(self, options: Options) -> None:
        """List the regression cases, and replay each under the policy in force."""
        cases = list(regressions.visible(self.operator(options)))
        held = regressions.passing(cases, self._version(options).policy)
        rows = (
            (one.id, _item(one), one.rule_name, one.incident_id, "held" if one.id in held else "let through")
            for one in cases
        )
        self.table(["ID", "ITEM", "RULE", "INCIDENT", "NOW"], rows)

    def forget(self, options: Options) -> None:
        """Remove a regression case."""
        regressions.remove(self.operator(options), options["id"])
        self.tell("The case is no longer replayed.")

    def _version(self, options: Options, number: int | None = None) -> versions.Current:
        workspace_id = self.operator(options).workspace_id
        return versions.current(workspace_id) if number is None else versions.get(workspace_id, number)

    def _publish(self, options: Options, policy: Policy) -> None:
        self._announce(versions.publish(self.operator(options), policy, override=options["override"]))

    def _announce(self, published: versions.Current) -> None:
        self.tell(f"Version {published.number} is in force, in {published.policy.mode} mode.")

    def _follow(self, run: Run) -> None:
        for examined in scanning.follow(run):
            self.tell(f"{examined:,} of {run.planned:,}…")
        rows = (
            (_item(one), one.effect, one.before, one.after, one.reason, ", ".join(one.rules))
            for one in run.changes.order_by("id")
        )
        self.table(["ITEM", "EFFECT", "BEFORE", "AFTER", "REASON", "RULES"], rows)
        found = "; ".join(f"{Effect(effect).label}: {count:,}" for effect, count in run.tally.items())
        self.tell(
            f"The {run.kind} {run.state}. It examined {run.examined:,} of {run.stored:,} items, "
            f"and could not judge {run.failed:,}. Found: {found or 'no change'}."
        )


def _overridable(parser: ArgumentParser) -> ArgumentParser:
    parser.add_argument("--override", action="store_true", help="even if a regression case is let through")
    return parser


def _read(file: Path) -> Policy:
    try:
        return Policy.from_yaml(file.read_bytes())
    except OSError as error:
        raise Invalid("policy", f"Cannot read {file}: {error.strerror}.") from None


def _item(row: Change | RegressionCase | shadows.Sighting) -> str:
    return f"memory {row.memory_id}" if row.memory_id else f"skill {row.skill_id}"
