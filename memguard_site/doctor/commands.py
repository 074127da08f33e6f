"""The command's arguments. Its work is imported late, which keeps it out of `memguard up`."""

import argparse
from typing import Any


def add_parsers(commands: Any) -> None:
    doctor = commands.add_parser(
        "doctor",
        help="say what is wrong with this installation",
        description="Say what is wrong with this installation, and how to mend it. It changes nothing. "
        "Run it as the server's user, with the server's variables.",
        epilog="Exits with 0 if no check failed, and with 1 if one did.",
    )
    doctor.add_argument("--json", action="store_true", help="print JSON")
    doctor.add_argument("--strict", action="store_true", help="exit with 1 for a warning too")
    doctor.add_argument(
        "--start",
        action="store_true",
        help="if the embedded Postgres and Redis are stopped, run them for the length of the checks",
    )
    doctor.set_defaults(run_without_home=_doctor)


def _doctor(options: argparse.Namespace) -> int:
    from memguard_site.doctor import examining, report

    results = examining.examine(start=options.start)
    passed = report.passes(results, strict=options.strict)
    print(report.as_json(results, passed=passed) if options.json else report.as_text(results))
    return 0 if passed else 1
