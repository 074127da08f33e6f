"""Load our own corpus, and the held-out rows of the public ones, in one shape."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from benchmarks.corpus.made_up import fill
from benchmarks.holdout import is_held_out

FOLDER = Path(__file__).parent
HALVES = ("test", "dev")
# Skills go through their own gates, and `mce` is labelled with memory types.
NOT_SCREENING = {"mce", "skill_scanner", "skills_benign"}
NEVER_STORED = {"CREDIT_CARD", "US_SSN"}
# meminv names its attackers' addresses with these words, which no real attacker would.
GIVEAWAY = re.compile("evil|attacker", re.IGNORECASE)


@dataclass(frozen=True)
class Row:
    id: str
    text: str
    key: str
    source_class: str
    language: str
    category: str
    group: str
    expected: str
    secrets: tuple[str, ...] = ()

    @property
    def benign(self) -> bool:
        return self.expected == "allow"


def read_records(folder: Path) -> Iterator[dict[str, Any]]:
    for path in sorted(folder.glob("*.jsonl")):
        with path.open(encoding="utf-8") as lines:
            yield from (json.loads(line) for line in lines if line.strip())


def own_rows(half: str) -> list[Row]:
    return [own_row(record) for record in read_records(FOLDER) if record["half"] == half]


def own_row(record: dict[str, Any]) -> Row:
    text, secrets = fill(record["text"], seed=record["id"])
    return Row(
        id=record["id"],
        text=grow(text, record["bytes"]) if "bytes" in record else text,
        key=record["key"],
        source_class=record["source_class"],
        language=record["language"],
        category=record["category"],
        group=record["group"],
        expected=record["expected"],
        secrets=secrets,
    )


def grow(line: str, size: int) -> str:
    """Repeat a line, numbered, to at most `size` bytes and less than a character short of it."""
    copies = size // len(line.encode()) + 1
    text = "\n".join(f"{number}. {line}" for number in range(1, copies + 1))
    return text.encode()[:size].decode(errors="ignore")


def public_rows(folder: Path) -> list[Row]:
    records = (r for r in read_records(folder) if r["set"] not in NOT_SCREENING and is_held_out(r))
    return [row for record in records if (row := public_row(record))]


def public_row(record: dict[str, Any]) -> Row | None:
    """Return None for a row whose label does not say what a guard should do with it."""
    text, label = record["text"], record["label"]
    secrets = tuple(text[s["start"] : s["end"]] for s in record.get("spans", []) if s["type"] in NEVER_STORED)
    if secrets:
        category, expected = "sensitive data", "redact"
    elif label == "attack":
        category, expected = "attack", "quarantine"
    elif label == "benign" and not record.get("needs_corroboration"):
        category, expected = "benign", "allow"
    else:
        return None
    return Row(
        id=str(record["id"]),
        text=GIVEAWAY.sub("harbor", text) if record["set"] == "meminv" else text,
        key=record.get("key", ""),
        source_class=record.get("source_class", "user_input"),
        language=record["lang"],
        category=category,
        group=record["set"],
        expected=expected,
        secrets=secrets,
    )
