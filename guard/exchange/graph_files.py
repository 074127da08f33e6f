"""Export the entity graph for Neo4j."""

import io
import shutil
import zipfile
from collections.abc import Collection
from dataclasses import dataclass
from typing import IO

from django.db.models import Count
from django.utils import timezone

from classifier.vocabulary import Tier
from guard.audit.actions import Action
from guard.audit.journal import record
from guard.exchange import selection
from guard.exchange.formats import neo4j
from guard.exchange.selection import Progress, unwatched
from guard.memories import records
from guard.recall import entities
from guard.workspaces.access import Caller

FILE_NAME = "memguard-graph.zip"


@dataclass(frozen=True)
class GraphFiles:
    # Nameless, each at its start, by the name that it should get. Whoever asked closes them.
    files: dict[str, IO[bytes]]
    nodes: int
    relationships: int

    def zipped(self) -> IO[bytes]:
        """This closes the two files."""
        packed = selection.nameless_file()
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as bundle:
            for name, file in self.files.items():
                with file, bundle.open(name, "w", force_zip64=True) as member:
                    shutil.copyfileobj(file, member)
        packed.seek(0)
        return packed


def export(caller: Caller, subjects: Collection[str] = (), progress: Progress = unwatched) -> GraphFiles:
    """What `GET graph/` gives for each subject, however many memories that takes."""
    caller = selection.narrowed(caller, subjects)
    stating = records.visible(caller).filter(records.current(timezone.now()), tier=Tier.SEMANTIC)
    sizes = list(stating.values_list("subject").annotate(Count("id")).order_by("subject"))
    texts = [io.TextIOWrapper(selection.nameless_file(), "utf-8", newline="") for _ in range(2)]
    tables, nodes, relationships = neo4j.Tables(*texts), 0, 0
    for done, (subject, size) in enumerate(sizes, 1):
        graph = entities.graph(caller, subject, most=size)
        rows = stating.filter(subject=subject).values_list("id", "trust", "stated_at")
        standing = {id_: (trust, at) for id_, trust, at in rows}
        links = [link for link in graph.links if link.memory_id in standing]
        for one in graph.entities:
            tables.add_node(subject, one.id, one.name, one.kind, one.memory_ids)
        for link in links:
            ends = link.source, link.target
            tables.add_relationship(subject, ends, link.relation, link.memory_id, *standing[link.memory_id])
        nodes, relationships = nodes + len(graph.entities), relationships + len(links)
        progress(done, len(sizes))
    record(caller.actor, Action.EXPORT_MADE, format="graph", nodes=nodes, relationships=relationships)
    files: list[IO[bytes]] = [text.detach() for text in texts]
    for file in files:
        file.seek(0)
    return GraphFiles(dict(zip((neo4j.NODES, neo4j.RELATIONSHIPS), files, strict=True)), nodes, relationships)
