"""Run `memguard review`: the prompt, or one action for a script."""

import argparse
from contextlib import closing

from rich.text import Text

from memguard_site import display
from memguard_site.embedded.terminal import say
from memguard_site.review import deciding, showing
from memguard_site.review.commands import LISTS
from memguard_site.review.prompting import Sitting
from memguard_site.review.server import PAGE, Filters, Json, Refused, Server, is_conflict, path_of
from memguard_site.review.worklist import STAKES, TITLES, Worklist

_FIELDS = ("reason", "whole_group", "replace_more_trusted", "take_over")


def run(options: argparse.Namespace) -> int:
    lists = [name for name in LISTS if name in (options.only or LISTS)]
    filters = Filters(options.subject, options.source)
    try:
        with closing(Server(options.url)) as server:
            if not options.action:
                Sitting(server, Worklist(server, lists, filters), display.console()).run()
            elif options.action == "list":
                _list(server, lists, filters, as_json=options.json)
            else:
                _show(_act(server, options), options)
    except Refused as refusal:
        if options.json:
            display.print_json({"error": {"code": refusal.code, "detail": refusal.detail}})
        hint = " Pass --replace-more-trusted." if refusal.code == "would_replace" else ""
        say(f"memguard: {display.plain(refusal.detail)}{hint}")
        return 1
    return 0


def _list(server: Server, lists: list[str], filters: Filters, *, as_json: bool) -> None:
    found = {
        name: server.groups(STAKES[name], filters) if name in STAKES else server.conflicts(filters)
        for name in lists
    }
    if any(name in STAKES and len(items) == PAGE for name, items in found.items()):
        say(f"Only the top {PAGE} groups of a list are shown.")
    if as_json:
        display.print_json({name.replace("-", "_"): items for name, items in found.items()})
        return
    console = display.console()
    for name, items in found.items():
        console.print(Text(f"{TITLES[name]}: {len(items) or 'nothing waits'}", "cyan"))
        for item in items:
            console.print(showing.row(item))


def _act(server: Server, options: argparse.Namespace) -> Json:
    action, item = options.action, server.find(options.id)
    if action == "show":
        return item
    if action != "undo" and is_conflict(item) != (action == "settle"):
        kind = "a conflict: use settle" if is_conflict(item) else "a case: use approve, keep or reject"
        raise Refused("wrong_kind", f"That is {kind}.")
    body = {name: value for name in _FIELDS if (value := getattr(options, name, None))}
    if action == "settle":
        body = {"resolution": options.resolution, "content": options.content}
    elif action == "approve" and options.content is not None:
        body["content"] = deciding.edited(item, options.content)
    elif action == "second":
        action, repeated = deciding.seconding(item)
        body |= repeated
    return server.post(f"{path_of(item)}{action}/", **body)


def _show(item: Json, options: argparse.Namespace) -> None:
    if options.json:
        display.print_json(item)
    elif options.action == "show":
        display.console().print(showing.whole(item))
    else:
        print(showing.news(item))
