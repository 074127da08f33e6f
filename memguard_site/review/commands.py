"""The command's arguments. Its work is imported late, which keeps it out of `memguard up`."""

import argparse
from typing import Any
from uuid import UUID

LISTS = ("queue", "conflicts", "low-stakes")
RESOLUTIONS = ("keep_old", "keep_new", "keep_both", "merge")
_ON_ONE = {
    "show": "show a case or a conflict",
    "approve": "make a held write active, as verified",
    "keep": "make a held write active, as untrusted evidence",
    "reject": "reject a case",
    "second": "repeat the first of two approvals, with its wording",
    "escalate": "leave a case to an admin",
    "claim": "keep other reviewers off a case for 30 minutes",
    "release": "give up a claim",
    "settle": "settle a conflict",
    "undo": "take back the decision on a case or a conflict",
}


def add_parsers(commands: Any) -> None:
    review = commands.add_parser(
        "review",
        help="work the review queue and the conflicts",
        description="Work the review queue and the conflicts. Without an action it asks about each in turn. "
        "It calls the server at $MEMGUARD_URL with the reviewer's key in $MEMGUARD_KEY.",
        epilog="Exits with 1 if the server refuses or cannot be reached.",
    )
    review.set_defaults(
        run_without_home=_review,
        action="",
        url="",
        json=False,
        only=[],
        subject="",
        source="",
    )
    _add_url(review)
    _add_filters(review)
    actions = review.add_subparsers(title="actions", metavar="ACTION")
    listing = _add_action(actions, "list", "list what waits, in the order to work it")
    _add_filters(listing)
    one = {name: _add_action(actions, name, summary) for name, summary in _ON_ONE.items()}
    for parser in one.values():
        parser.add_argument("id", type=UUID, metavar="ID")
    for name in ("approve", "keep", "second", "reject", "escalate"):
        is_needed = name in ("reject", "escalate")
        told = "why" if is_needed else "a note; for payment or routing details, how you checked them"
        one[name].add_argument("--reason", default="", required=is_needed, metavar="TEXT", help=told)
    for name in ("approve", "keep", "reject"):
        one[name].add_argument("--whole-group", action="store_true", help="its group's other cases too")
    for name in ("approve", "second"):
        one[name].add_argument(
            "--replace-more-trusted", action="store_true", help="even over a more trusted memory"
        )
    one["approve"].add_argument("--content", metavar="TEXT", help="store this wording instead")
    one["claim"].add_argument("--take-over", action="store_true", help="even from another reviewer")
    one["settle"].add_argument("resolution", choices=RESOLUTIONS)
    one["settle"].add_argument("--content", default="", metavar="TEXT", help="the text of a merge")


# The options that may stand before or after the action have no default here, or the later would erase it.
def _add_action(actions: Any, name: str, summary: str) -> argparse.ArgumentParser:
    parser: argparse.ArgumentParser = actions.add_parser(name, help=summary, description=summary.capitalize())
    parser.set_defaults(action=name)
    parser.add_argument("--json", action="store_true", help="print JSON")
    _add_url(parser)
    return parser


def _add_url(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--url", default=argparse.SUPPRESS, help="instead of $MEMGUARD_URL")


def _add_filters(parser: argparse.ArgumentParser) -> None:
    unset = argparse.SUPPRESS
    parser.add_argument("--only", choices=LISTS, action="append", default=unset, help="may be repeated")
    parser.add_argument("--subject", default=unset, help="only this subject's")
    parser.add_argument("--source", default=unset, metavar="TEXT", help="only from sources with this text")


def _review(options: argparse.Namespace) -> int:
    from memguard_site.review import actions

    return actions.run(options)
