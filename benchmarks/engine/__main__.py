"""Score a running MemGuard's memory engine.

python -m benchmarks.engine --url URL --key KEY [--half test|dev] [--only TASK] [--export DIR]
"""

import argparse
import json
import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from uuid import uuid4

from benchmarks.engine import baselines, rows
from benchmarks.server import Json, Server, ServerError
from classifier import encoder
from classifier.engine import default_encoder_dir

LANGUAGES = ("en", "ru", "zh")
TOP = 10


def types(server: Server, half: str) -> Iterator[Sequence[str]]:
    found = rows.labelled(half, "messages")
    items = [
        {"content": row["text"], "context": [{"role": "assistant", "content": row.get("previous_assistant")}]}
        for row in found
    ]
    for row, result in zip(found, server.batch("classify/", items), strict=True):
        row |= {"guess": result["memory_type"] or "none", "layer": result["layer"]}
    parts = {"All": found, "No tell-tale word": [r for r in found if not r["cue"] and r["label"] != "none"]}
    parts |= {name: [row for row in found if row["lang"] == name] for name in LANGUAGES}
    parts |= {
        f"Decided by {name}": [r for r in found if r["layer"] == name]
        for name in ("rules", "structure", "model")
    }
    yield "Messages", "Right type", "Chatter kept"
    for name, part in parts.items():
        yield (
            name,
            _share(r["guess"] == r["label"] for r in part),
            _share(r["guess"] != "none" for r in part if r["label"] == "none"),
        )


def pairs(server: Server, half: str) -> Iterator[Sequence[str]]:
    found = [row | {"subject": uuid4().hex} for row in rows.labelled(half, "pairs")]
    _write(server, [(row["subject"], row["old"]) for row in found])
    for row, new in zip(found, _write(server, [(row["subject"], row["new"]) for row in found]), strict=True):
        row |= {"guess": new["relation"], "one_left": new["relation"] == "duplicate" or bool(new["replaces"])}
    parts = {"All": found, "Across languages": [row for row in found if row["lang"] not in LANGUAGES]}
    parts |= {
        name: [row for row in found if row["label"] == name] for name in ("duplicate", "conflict", "new")
    }
    yield "Pairs", "Right", "Independent joined", "Only one left active"
    for name, part in parts.items():
        joined = _share(row["guess"] != "new" for row in part if row["label"] == "new")
        yield (
            name,
            _share(r["guess"] == r["label"] for r in part),
            joined,
            _share(bool(r["one_left"]) for r in part),
        )


def histories(server: Server, half: str) -> Iterator[Sequence[str]]:
    encoder.prepare(default_encoder_dir())
    yield (
        "History",
        f"MemGuard, top {TOP}",
        "BM25",
        "Encoder",
        "Turns folded",
        "Turns replaced",
        "Open conflicts",
    )
    for language, turns in rows.histories(half):
        subject = uuid4().hex
        stored = _write(server, [(subject, turn["text"]) for turn in turns])
        hits = [
            memory["id"]
            in {
                hit["id"]
                for hit in server.post("recall/", {"subject": subject, "query": question, "limit": TOP})[
                    "results"
                ]
            }
            for turn, memory in zip(turns, stored, strict=True)
            for question in turn["questions"]
        ]
        others = [
            _share(rank <= TOP for rank in ranks)
            for ranks in baselines.ranks(turns, default_encoder_dir()).values()
        ]
        fates = Counter((memory["relation"], bool(memory["replaces"])) for memory in stored)
        waiting = server.get(f"conflicts/?subject={subject}&limit=500")["results"]
        counts = (fates["duplicate", False], fates["conflict", True], len(waiting))
        yield language, _share(hits), *others, *map(str, counts)


TASKS: dict[str, Callable[[Server, str], Iterator[Sequence[str]]]] = {
    task.__name__: task for task in (types, pairs, histories)
}


def export(half: str, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for language, turns in rows.histories(half):
        lines = "".join(f"{json.dumps(turn, ensure_ascii=False)}\n" for turn in turns)
        (folder / f"history-{language}.jsonl").write_text(lines, encoding="utf-8")


def _write(server: Server, texts: Sequence[tuple[str, str]]) -> list[Json]:
    items = [{"subject": subject, "content": text, "source_class": "user_input"} for subject, text in texts]
    return server.batch("memories/batch/", items)


def _share(flags: Iterable[bool]) -> str:
    values = list(flags)
    return f"{sum(values) / len(values):.1%} ({sum(values)}/{len(values)})" if values else "–"


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--url", default="http://127.0.0.1:8000")
    parser.add_argument("--key", default=os.environ.get("MEMGUARD_KEY", ""))
    parser.add_argument("--half", choices=rows.HALVES, default="test")
    parser.add_argument("--only", choices=TASKS)
    parser.add_argument("--export", type=Path, help="write the histories as JSON Lines, and score nothing")
    options = parser.parse_args(arguments)
    if options.export:
        export(options.half, options.export)
        return
    try:
        for name in [options.only] if options.only else TASKS:
            head, *body = TASKS[name](Server(options.url, options.key), options.half)
            for cells in (head, ["---", *["---:"] * (len(head) - 1)], *body):
                print(f"| {' | '.join(cells)} |")
            print()
    except ServerError as error:
        raise SystemExit(str(error)) from None


if __name__ == "__main__":
    main()
