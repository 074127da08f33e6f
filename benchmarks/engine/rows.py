"""Read the sets in `data/`, as rows in the shape that a scorer posts."""

import json
from collections.abc import Iterator
from pathlib import Path

from benchmarks.server import Json

HALVES = ("test", "dev")
_DATA = Path(__file__).with_name("data")


def labelled(half: str, name: str) -> list[Json]:
    return list(map(json.loads, (_DATA / half / f"{name}.jsonl").read_text(encoding="utf-8").splitlines()))


def histories(half: str) -> Iterator[tuple[str, list[Json]]]:
    """Each history's language, and its turns with the questions that they answer."""
    for path in sorted((_DATA / half).glob("history-*.txt")):
        language = path.stem.removeprefix("history-")
        turns: list[Json] = []
        for line in filter(None, path.read_text(encoding="utf-8").splitlines()):
            if line.startswith("? "):
                turns[-1]["questions"].append(line[2:])
            else:
                turns.append(
                    {"id": f"{language}-{len(turns)}", "lang": language, "text": line, "questions": []}
                )
        yield language, turns
