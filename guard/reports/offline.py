"""Verify an audit pack with nothing but the file and a public key: no Django, database or home."""

import argparse
import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from guard.audit import signing
from guard.errors import Invalid, Refusal

FORMAT = "memguard.audit-pack/1"
HELP = "Check a pack's signature and totals. It needs no server, database or home."

Record = dict[str, Any]


def main(argv: Sequence[str]) -> int:
    parser = argparse.ArgumentParser(prog="memguard audit verify-pack", description=HELP)
    add_arguments(parser)
    options = parser.parse_args(argv)
    try:
        print(verify(options.file, options.public_key))
    except Refusal as refusal:
        print(f"memguard: {refusal.detail}", file=sys.stderr)
        return 1
    return 0


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE")
    parser.add_argument("--public-key", type=Path, metavar="FILE", required=True)


def verify(file: Path, public_key: Path) -> str:
    """Say what a genuine pack holds, and refuse any other."""
    key = signing.from_pem(contents(public_key))
    head, *events = signing.read(key, contents(file), FORMAT)
    report = head["report"]
    if found := differences(report, events):
        raise Invalid("not_reconciled", f"The totals do not match the events: {', '.join(found)}.")
    chain = report["chain"]
    lines = [
        f"The pack is genuine: signed by key {signing.key_id(key)}.",
        f"Workspace {report['workspace']}, {report['since']} to {report['until']}, {report['time_zone']}.",
        f"Its totals match its {len(events):,} events.",
        "The chain was whole when it was frozen."
        if chain["ok"]
        else f"WARNING: the chain was broken when it was frozen. {chain['problem']}",
    ]
    if not report["complete"]:
        lines.append(f"It was frozen at {report['made_at']}, before the period ended.")
    if stretches := len(report["observe_periods"]):
        lines.append(f"Observe-only periods, in which the policy was not enforced: {stretches}.")
    return "\n".join(lines)


def contents(file: Path) -> bytes:
    try:
        return file.read_bytes()
    except OSError as error:
        raise Invalid("file", f"Cannot read {file}: {error.strerror}.") from None


def differences(report: Record, events: Sequence[Record]) -> list[str]:
    """The figures that come out otherwise when they are counted again from the events."""
    writes = [event["facts"] for event in events if event["action"] == "write.settled"]
    stated, numbered = report["writes"], {event["number"]: event for event in events}
    unbroken = list(range(report["first_event"], report["last_event"] + 1))
    checks = {
        "events": report["events"] == len(events),
        "event numbers": not report["chain"]["ok"] or [event["number"] for event in events] == unbroken,
        "actions": report["actions"] == dict(Counter(event["action"] for event in events)),
        "writes": stated["total"] == len(writes) == sum(day["total"] for day in stated["by_day"]),
        "verdicts": +Counter(stated["verdicts"])
        == Counter(filter(None, (one.get("verdict") for one in writes))),
        "sources": _agrees(stated["by_source"], writes, "source_class"),
        "keys": _agrees(stated["by_key"], writes, "key_id"),
        "rules": _agrees(stated["by_rule"], writes, "rule"),
        "redactions": all(
            one["count"] == sum(one["code"] in facts.get("reasons", ()) for facts in writes)
            for one in stated["redactions"]
        ),
        "decisions": all(_is_recorded(one, numbered.get(one["number"], {})) for one in report["decisions"]),
        **{
            name: report[name] == [event for event in events if event["category"] == category]
            for name, category in (("access_changes", "access"), ("policy_changes", "settings"))
        },
    }
    return [name for name, agrees in checks.items() if not agrees]


def _agrees(tallies: list[Record], writes: list[Record], fact: str) -> bool:
    stated = Counter(
        {(one["name"], name): count for one in tallies for name, count in one["verdicts"].items()}
    )
    return stated == Counter(
        (one.get(fact) or "unrecorded", one["verdict"]) for one in writes if one.get("verdict")
    )


def _is_recorded(decision: Record, event: Record) -> bool:
    return (decision["action"], decision["decider_id"]) == (event.get("action"), event.get("actor_id"))
