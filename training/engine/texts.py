"""Read the training text. training/README.md gives its formats."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from benchmarks.engine.rows import labelled
from classifier.vocabulary import LABELS, EntityKind, Relation

ROOT = Path(__file__).parents[1]

_NAME = re.compile(r"\[\[([polt]):(.+?)\]\]")
_KINDS = dict(zip("polt", EntityKind, strict=True))
_MARKS = {"=": Relation.DUPLICATE, "!": Relation.CONFLICT, "+": Relation.NEW}


@dataclass(frozen=True)
class Message:
    text: str
    label: str
    previous: str = ""
    family: str = ""
    names: list[tuple[int, int, EntityKind]] = field(default_factory=list)


@dataclass(frozen=True)
class Pair:
    old: str
    new: str
    label: Relation


# Statements by how they stand to the group's point, which its duplicates state.
Group = dict[Relation, list[str]]


def messages() -> Iterator[Message]:
    for path in sorted((ROOT / "messages").glob("*.tsv")):
        family = ""
        for line in filter(None, path.read_text(encoding="utf-8").splitlines()):
            if line.startswith("#"):
                family = f"{path.stem} {line}"
                continue
            label, marked, *previous = line.split("\t")
            if label not in LABELS:
                raise ValueError(f"{path.name}: unknown label {label!r}")
            text, names = _unmarked(marked)
            yield Message(text, label, "".join(previous), family, names)


def groups() -> Iterator[Group]:
    for path in sorted((ROOT / "pairs").glob("*.txt")):
        for block in path.read_text(encoding="utf-8").strip().split("\n\n"):
            lines = block.strip().splitlines()
            yield {label: [line[2:] for line in lines if line[0] == mark] for mark, label in _MARKS.items()}


def development_messages() -> list[Message]:
    rows = labelled("dev", "messages")
    return [Message(row["text"], row["label"], row.get("previous_assistant") or "") for row in rows]


def development_pairs() -> list[Pair]:
    return [Pair(row["old"], row["new"], Relation(row["label"])) for row in labelled("dev", "pairs")]


def _unmarked(marked: str) -> tuple[str, list[tuple[int, int, EntityKind]]]:
    text, names, position = "", [], 0
    for name in _NAME.finditer(marked):
        text += marked[position : name.start()]
        names.append((len(text), len(text) + len(name[2]), _KINDS[name[1]]))
        text, position = text + name[2], name.end()
    return text + marked[position:], names
