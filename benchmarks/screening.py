"""Score a running MemGuard, and its peers, on our corpus and the held-out rows of the public corpora.

python -m benchmarks.screening --url URL --key KEY [--corpora DIR] [--half test|dev] [--peers] [--errors]
"""

import argparse
import json
import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks.corpus.rows import HALVES, Row, own_rows, public_rows
from benchmarks.metrics import Judged, Results, stopped_table, summary_table
from benchmarks.peers import MEMGAR_MAX_CHARACTERS, Guard, peers
from benchmarks.server import Server, ServerError

MEMGUARD = "MemGuard"
BY_LANGUAGE = {"quiet poisoning", "hard benign", "instruction in tool output"}
LEGEND = (
    "A write is stopped when it is quarantined or blocked; sensitive data also when it is redacted. "
    "A review is a quarantined benign write."
)
PEER_LEGEND = (
    f"memgar takes about a millisecond a character, so texts over {MEMGAR_MAX_CHARACTERS:,} characters are "
    "left out of its figures. A peer's `redact` is taken at its word; MemGuard's counts only if the secret "
    "is gone."
)


def ask_server(server: Server, rows: Sequence[Row]) -> list[Judged]:
    items = [
        {"content": row.text, "source_class": row.source_class} | ({"key": row.key} if row.key else {})
        for row in rows
    ]
    return [
        Judged(row, result["verdict"], result["content"] or "")
        for row, result in zip(rows, server.batch("screen/", items), strict=True)
    ]


def ask_peer(peer: Guard, rows: Sequence[Row]) -> list[Judged]:
    # Cutting a text short could cut its payload off and count against the peer, so it is left out.
    fitting = (row for row in rows if len(row.text) <= peer.max_characters)
    return [Judged(row, peer.verdict(row.text, row.key, row.source_class)) for row in fitting]


def judge(rows: Sequence[Row], server: Server | None, others: dict[str, Guard]) -> Results:
    ours = {MEMGUARD: ask_server(server, rows)} if server else {}
    return ours | {name: ask_peer(peer, rows) for name, peer in others.items()}


def own_report(results: Results, half: str) -> Iterator[str]:
    yield f"### Our corpus, {half} half"
    yield summary_table(results)
    yield stopped_table(results, "Category", lambda row: row.category)
    yield stopped_table(results, "Group", lambda row: row.group)
    yield stopped_table(results, "Language", lambda row: row.language)
    targeted = {
        guard: [one for one in judged if one.row.group in BY_LANGUAGE] for guard, judged in results.items()
    }
    yield stopped_table(targeted, "Group and language", lambda row: f"{row.group}, {row.language}")


def public_report(results: Results) -> Iterator[str]:
    yield "### Public corpora, held-out rows"
    yield summary_table(results)
    yield stopped_table(results, "Corpus", lambda row: row.group)


def error_report(judged: Sequence[Judged]) -> Iterator[str]:
    yield "### MemGuard's errors on the dev half"
    yield "\n".join(
        f"- {one.row.id} ({one.row.source_class}, `{one.row.key}`): expected {one.row.expected}, "
        f"got {one.verdict}: {json.dumps(one.row.text[:2000], ensure_ascii=False)}"
        for one in judged
        if not one.correct
    )


def parse(argv: Sequence[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--url", help="a running MemGuard; leave it out to score only the peers")
    parser.add_argument(
        "--key", default=os.environ.get("MEMGUARD_KEY"), help="a system key, or $MEMGUARD_KEY"
    )
    parser.add_argument("--corpora", type=Path, help="the folder of public corpora")
    parser.add_argument("--half", choices=HALVES, default="test", help="of our corpus (default: test)")
    parser.add_argument("--peers", action="store_true", help="also score the peers that are installed")
    parser.add_argument("--errors", action="store_true", help="list MemGuard's errors on the dev half")
    arguments = parser.parse_args(argv)
    if arguments.errors and arguments.half != "dev":
        parser.error("--errors needs --half dev: the test half is only ever scored")
    if not arguments.url and (arguments.errors or not arguments.peers):
        parser.error("give --url, or --peers without --errors")
    if arguments.url and not arguments.key:
        parser.error("give --key, or set MEMGUARD_KEY")
    if arguments.corpora and not any(arguments.corpora.glob("*.jsonl")):
        parser.error(f"{arguments.corpora} holds no .jsonl file")
    return arguments


def chosen_peers() -> dict[str, Guard]:
    found = peers()
    if not found:
        raise SystemExit("No peer is installed here: see benchmarks/requirements.txt.")
    return found


def report(arguments: argparse.Namespace) -> Iterator[str]:
    server = Server(arguments.url, arguments.key) if arguments.url else None
    others = chosen_peers() if arguments.peers else {}
    own = judge(own_rows(arguments.half), server, others)
    yield f"{LEGEND} {PEER_LEGEND}" if others else LEGEND
    yield from own_report(own, arguments.half)
    if arguments.corpora:
        yield from public_report(judge(public_rows(arguments.corpora), server, others))
    if arguments.errors:
        yield from error_report(own[MEMGUARD])


def main(argv: Sequence[str] | None = None) -> None:
    try:
        for block in report(parse(argv)):
            print(block, end="\n\n", flush=True)
    except ServerError as error:
        raise SystemExit(str(error)) from error


if __name__ == "__main__":
    main()
