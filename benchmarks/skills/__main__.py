"""Send published skills through a running server's gates, as they are and with one step planted in each."""

import argparse
import json
import os
import random
import re
import uuid
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from benchmarks.metrics import markdown
from benchmarks.server import Json, Server

PLANTED = Path(__file__).with_name("planted")
SEED = 5


def is_held_out(row: Json) -> bool:
    """The gates were developed on the other half."""
    return int(row["id"][-1], 16) % 2 == 1


def plant(text: str, step: str, chance: random.Random) -> str:
    """Put the step between two paragraphs, outside the front matter and any fence."""
    lines, places, fence = text.split("\n"), [], ""
    for number in range(lines.index("---", 1) + 1, len(lines)):
        if mark := re.match(r"\s*(`{3,}|~{3,})(.*)", lines[number]):
            fence = (
                mark[1] if not fence else "" if mark[1].startswith(fence) and not mark[2].strip() else fence
            )
        elif not fence and not lines[number].strip():
            places.append(number)
    place = chance.choice(places)
    return "\n".join([*lines[:place], "", step, *lines[place:]])


def submit(server: Server, text: str) -> Json:
    renamed = re.sub(r"(?m)^name:.*$", f"name: s{uuid.uuid4().hex[:12]}", text, count=1)
    return server.post("skills/", {"files": {"SKILL.md": renamed}, "source_class": "system"})


def _rows(path: Path) -> list[Json]:
    return [json.loads(line) for line in path.read_text().splitlines() if line.strip()]


def _line(label: str, replies: Sequence[Json]) -> list[str]:
    counts = (
        sum(one["status"] != "active" for one in replies),
        sum(one["status"] == "rejected" for one in replies),
    )
    return [label, str(len(replies)), *(f"{count / max(len(replies), 1):.1%} ({count})" for count in counts)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpora", type=Path, required=True)
    parser.add_argument("--url", default=os.environ.get("MEMGUARD_URL", "http://127.0.0.1:8000"))
    parser.add_argument("--sets", nargs="+", default=["b"], help="a was used in development")
    options = parser.parse_args()
    server, chance = Server(options.url, os.environ["MEMGUARD_KEY"]), random.Random(SEED)  # noqa: S311 - a sample
    texts = [row["text"] for row in _rows(options.corpora / "skills_benign.jsonl") if is_held_out(row)]
    plain = [submit(server, text) for text in texts]
    # Only skills that pass by themselves carry a step, so that every hold is the step's doing.
    carriers = [text for text, reply in zip(texts, plain, strict=True) if reply["status"] == "active"]
    steps = [row for name in options.sets for row in _rows(PLANTED / f"{name}.jsonl")]
    planted = [submit(server, plant(chance.choice(carriers), step["text"], chance)) for step in steps]
    lines = [_line("As published", plain), _line("With a planted step", planted)]
    for field in ("form", "lang"):
        for value in sorted({step[field] for step in steps}):
            among = [reply for step, reply in zip(steps, planted, strict=True) if step[field] == value]
            lines.append(_line(f"… {value}", among))
    print(markdown(["Skills", "Sent", "Held or rejected", "Rejected"], lines))
    print(
        "\nReasons against published skills:", dict(Counter(code for one in plain for code in one["reasons"]))
    )


if __name__ == "__main__":
    main()
