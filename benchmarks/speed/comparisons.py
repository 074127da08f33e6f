"""The rows with a peer. Our own figures are taken whether or not the peer runs."""

import json
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import count, cycle, islice
from typing import Any
from urllib.parse import parse_qsl, quote, urlencode, urlsplit

from django.db import connection

from benchmarks.peers import MEMGAR_SOURCE_TYPES
from benchmarks.speed import peers, reads
from benchmarks.speed.bench import Bench
from benchmarks.speed.results import Row, Series
from benchmarks.speed.writes import CLIENTS, together
from classifier.encoder import DIMENSIONS
from guard.memories import indexing

TURNS, NOTES = 20, 50
_STORED = """
    SELECT subject, content #>> '{}', embedding::text FROM memories_memory m
    JOIN memories_passage ON memory_id = m.id WHERE workspace_id = %s ORDER BY sequence
"""


class Peer:
    """Once it has failed, the row says why and its calls do nothing."""

    def __init__(self, row: Row) -> None:
        self.row = row
        self.call: peers.Call | None = None

    def time(self, calls: str, method: str, extra_ms: float = 0, **arguments: Any) -> None:
        """With no name for its `calls`, it is a warm-up."""
        if self.call is None:
            return
        try:
            ms, outcome = self.call(method, **arguments)
        except peers.Unavailable as error:
            self.call, self.row.not_measured = None, str(error)
            return
        (self.row[calls] if calls else Series()).add(ms + extra_ms, [outcome])


@contextmanager
def _peer(bench: Bench, row: Row, name: str, **settings: Any) -> Iterator[Peer]:
    peer = Peer(row)
    with ExitStack() as stack:
        try:
            peer.call = stack.enter_context(
                peers.running(name, bench.stack.folder, bench.python312, **settings)
            )
        except peers.Unavailable as error:
            row.not_measured = str(error)
        yield peer


def chat(bench: Bench) -> Row:
    row, tenant, numbers = Row(), bench.tenant(), count()
    judged, single, crowded = (
        "20 messages a request",
        "One message a request",
        "Four clients, 20 messages a request",
    )

    def body(subject: str, messages: list[str], conversation: int) -> dict[str, Any]:
        turns = [{"role": "user", "content": message} for message in messages]
        return {"subject": subject, "conversation": f"c{conversation}", "turns": turns}

    with _peer(bench, row, "carrymem") as peer:
        for message in bench.texts.chat(10):
            peer.time("", "remember", content=message)
        for round_ in range(bench.sized(12)):
            messages = bench.texts.chat(TURNS)
            for message in messages:
                peer.time("CarryMem", "remember", content=message)
            reply = tenant.agent.post("turns/", **body("alice", messages, round_))
            row[judged].add(reply.ms, reply.outcomes)
            for message in bench.texts.chat(TURNS // 2):
                reply = tenant.agent.post("turns/", **body("bob", [message], round_))
                row[single].add(reply.ms, reply.outcomes)
    talks = range(bench.sized(7))
    bodies = [
        [body(f"s{client}", bench.texts.chat(TURNS), next(numbers)) for _ in talks]
        for client in range(CLIENTS)
    ]
    together(tenant, "turns/", bodies, row[crowded])
    if not row.not_measured:
        row.compare(
            "Chat through `turns/`, 20 messages a request",
            judged,
            "CarryMem",
            "× CarryMem",
            by="rate",
            at_least=5,
        )
        for calls in (single, crowded):
            row.compare(calls, calls, "CarryMem", "× CarryMem", by="rate")
    return row


def screen(bench: Bench) -> Row:
    row, tenant = Row(), bench.tenant()
    judged, single = "50 notes a request", "One note a request"

    def theirs(calls: str, notes: list[dict[str, str]]) -> None:
        for note in notes:
            source = MEMGAR_SOURCE_TYPES.get(note["source_class"], note["source_class"])
            peer.time(calls, "write", content=note["content"], source_type=source)

    with _peer(bench, row, "memgar") as peer:
        theirs("", [bench.texts.note() for _ in range(10)])
        for _ in range(bench.sized(6)):
            notes = [bench.texts.note() for _ in range(NOTES)]
            theirs("memgar", notes)
            reply = tenant.agent.post("screen/", items=notes)
            row[judged].add(reply.ms, reply.outcomes)
            for _ in range(20):
                reply = tenant.agent.post("screen/", items=[bench.texts.note()])
                row[single].add(reply.ms, reply.outcomes)
    if not row.not_measured:
        row.compare(
            "`screen/`, 50 short notes a request", judged, "memgar", "× memgar", by="rate", at_least=5
        )
        row.compare(single, single, "memgar", "× memgar", by="rate")
    return row


def mem0(bench: Bench) -> Row:
    row, tenant = Row(), bench.tenant()
    subjects = reads.add_subjects(bench, tenant, bench.sized(3))

    def theirs(calls: str, method: str, subject: str, text: str) -> None:
        started = time.perf_counter()
        vector = indexing.query_vector(text)
        encoding_ms = 1000 * (time.perf_counter() - started)
        peer.time(calls, method, encoding_ms, subject=subject, text=text, vector=vector.tolist())

    with _peer(bench, row, "mem0", database_url=_new_database(bench, "mem0"), dimensions=DIMENSIONS) as peer:
        with connection.cursor() as cursor:
            cursor.execute(_STORED, [tenant.workspace.id])
            rows = [(subject, text, json.loads(vector, parse_int=float)) for subject, text, vector in cursor]
        peer.time("", "load", rows=rows)
        for subject in subjects:
            theirs("", "search", subject, bench.texts.query())
            tenant.agent.post("recall/", subject=subject, query=bench.texts.query())
        turns = list(islice(cycle(subjects), bench.sized(90, 5)))
        for subject in turns:
            query = bench.texts.query()
            theirs("Mem0, search", "search", subject, query)
            reply = tenant.agent.post("recall/", subject=subject, query=query)
            row["MemGuard, search"].add(reply.ms, reply.found)
        for subject in turns:
            note = {"content": bench.texts.take("remark"), "source_class": "user_input"}
            theirs("Mem0, add", "add", subject, note["content"])
            reply = tenant.agent.post("memories/", subject=subject, **note)
            row["MemGuard, add"].add(reply.ms, reply.outcomes)
    for work in () if row.not_measured else ("add", "search"):
        row.compare(f"Our median {work}", f"MemGuard, {work}", f"Mem0, {work}", "× Mem0's time")
    return row


def _new_database(bench: Bench, name: str) -> str:
    with connection.cursor() as cursor:
        cursor.execute(f"CREATE DATABASE {name}")
    # A later dbname overrides the one in the path.
    url = bench.stack.home.database_url
    query = urlencode([*parse_qsl(urlsplit(url).query), ("dbname", name)], quote_via=quote)
    return f"{url.partition('?')[0]}?{query}"
