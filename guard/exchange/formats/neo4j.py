"""Node and relationship files for `neo4j-admin database import`, with the header in each file."""

import csv
import hashlib
import json
import re
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import IO
from uuid import UUID

from guard.exchange.formats import spreadsheets

NODES, RELATIONSHIPS = "nodes.csv", "relationships.csv"


class Tables:
    """Entities of two subjects are never one node, even under the same name."""

    def __init__(self, nodes: IO[str], relationships: IO[str]) -> None:
        self._nodes, self._relationships = csv.writer(nodes), csv.writer(relationships)
        self._nodes.writerow(["id:ID", "name", "kind", "subject", "memory_ids:string[]", ":LABEL"])
        self._relationships.writerow(
            [":START_ID", ":END_ID", ":TYPE", "subject", "memory_id", "trust", "stated_at:datetime"]
        )

    def add_node(self, subject: str, key: str, name: str, kind: str, memory_ids: Sequence[UUID]) -> None:
        ids, labels = ";".join(map(str, memory_ids)), f"Entity;{kind.title()}"
        self._nodes.writerow([_node_id(subject, key), _cell(name), kind, _cell(subject), ids, labels])

    def add_relationship(
        self, subject: str, ends: tuple[str, str], relation: str, memory_id: UUID, trust: str, at: datetime
    ) -> None:
        start, end = (_node_id(subject, key) for key in ends)
        kind, said = re.sub(r"\W+", "_", relation).upper(), f"{at.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}"
        self._relationships.writerow([start, end, kind, _cell(subject), memory_id, trust, said])


def _node_id(subject: str, key: str) -> str:
    """The same in every export. The letter keeps a spreadsheet from taking it for a number."""
    return "n" + hashlib.sha256(json.dumps([subject, key]).encode()).hexdigest()[:24]


def _cell(text: str) -> str:
    # Neo4j refuses a line break in a field unless it is told to expect one.
    return spreadsheets.as_text(" ".join(text.splitlines()))
