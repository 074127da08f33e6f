"""The rows about writing: one short note, batches, and long texts."""

import multiprocessing
import os
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import count
from typing import Any

from benchmarks.speed import encoding
from benchmarks.speed.bench import Bench, Tenant
from benchmarks.speed.crowd import Client, crowd
from benchmarks.speed.results import Figure, Row, Series
from benchmarks.speed.texts import SOURCES

CLIENTS = 4
SIZES = {"6.4 KB": 6_400, "64 KB": 64_000}
LONG_SOURCES = ("user_input", "external_tool")


def write(bench: Bench) -> Row:
    row, tenant = Row(), bench.tenant()
    for number in range(bench.sized(500, len(SOURCES))):
        note = bench.texts.note()
        bench.floor(row["Floor"], note["content"])
        reply = tenant.agent.post("memories/", subject=f"s{number % 10}", **note)
        for name in ("All writes", f"`{note['source_class']}`"):
            row[name].add(reply.ms, reply.outcomes)
    row.compare("One short write, median", "All writes", "Floor", "× floor", at_most=4)
    writes = row["All writes"]
    row.figures.append(
        Figure("One short write, p99", writes.p99 / writes.median, "× median", 2, sound=writes.sound)
    )
    for source in dict.fromkeys(SOURCES):
        ratio = row[f"`{source}`"].median / row["Floor"].median
        row.figures.append(Figure(f"Median of `{source}`", ratio, "× floor", sound=writes.sound))
    return row


def batch(bench: Bench) -> Row:
    row, tenant, cores = Row(), bench.tenant(), len(os.sched_getaffinity(0))
    with multiprocessing.get_context("spawn").Pool(cores, encoding.start) as encoders:
        # Long enough that every process has started before the clock does.
        encoders.map(time.sleep, [1.0] * 2 * cores, 1)
        for round_ in range(3):
            notes = [bench.texts.note() for _ in range(CLIENTS * bench.sized(150, 5))]
            started = time.perf_counter()
            encoders.map(encoding.encode, [[note["content"]] for note in notes], 10)
            row["The encoder alone"].add(1000 * (time.perf_counter() - started), ["encoded"] * len(notes))
            items = [note | {"subject": f"s{round_}-{at % (5 * CLIENTS)}"} for at, note in enumerate(notes)]
            bodies = [[{"items": items[client::CLIENTS]}] for client in range(CLIENTS)]
            together(tenant, "memories/batch/", bodies, row["Batches"])
    ours, alone = row["Batches"], row["The encoder alone"]
    share = 100 * ours.rate / alone.rate
    row.figures.append(
        Figure("Batched writes, settled", share, "% of the encoder's rate", None, 60, ours.sound)
    )
    return row


def together(tenant: Tenant, route: str, bodies: Sequence[Sequence[dict[str, Any]]], series: Series) -> None:
    """One client for each list of bodies. The series gets one time, until the last is answered."""

    def send(own: Sequence[dict[str, Any]]) -> list[str]:
        with closing(tenant.link()) as link:
            return [outcome for body in own for outcome in link.post(route, **body).outcomes]

    started = time.perf_counter()
    with ThreadPoolExecutor(len(bodies)) as pool:
        outcomes = [outcome for own in pool.map(send, bodies) for outcome in own]
    series.add(1000 * (time.perf_counter() - started), outcomes)


def long(bench: Bench) -> Row:
    row, tenant = Row(), bench.tenant()
    subjects = (f"s{number}" for number in count())
    for source in LONG_SOURCES:
        # Three at a time, for one in each language.
        for name, size in list(SIZES.items()) * bench.sized(2):
            for text in [bench.texts.document(size) for _ in range(3)]:
                bench.floor(row[f"Floor, {name}"], text)
                reply = tenant.agent.post(
                    "memories/", subject=next(subjects), content=text, source_class=source
                )
                row[f"{name}, `{source}`"].add(reply.ms, reply.outcomes)
        ours = f"64 KB, `{source}`"
        row.compare(f"A 64 KB text as `{source}`", ours, "Floor, 64 KB", "× floor", at_most=100)
        row.compare(
            f"64 KB against 6.4 KB, as `{source}`", ours, f"6.4 KB, `{source}`", "× 6.4 KB", at_most=12
        )
    _beside_long_texts(bench, tenant, row)
    return row


def _beside_long_texts(bench: Bench, tenant: Tenant, row: Row) -> None:
    numbers = count()

    def short_writes(series: Series, seconds: float) -> None:
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            reply = tenant.agent.post(
                "memories/", subject=f"short-{next(numbers) % 10}", **bench.texts.note()
            )
            series.add(reply.ms, reply.outcomes)

    def long_write(link: Any) -> tuple[float, list[str]]:
        said = {"content": bench.texts.document(SIZES["64 KB"]), "source_class": "external_tool"}
        reply = link.post("memories/", subject=f"long-{next(numbers)}", **said)
        return reply.ms, reply.outcomes

    idle, beside, seconds = "Short writes, idle", "Short writes beside 64 KB texts", bench.sized(8, 2)
    short_writes(row[idle], seconds / 4)
    with crowd([Client(tenant.link(key=tenant.key("documents")[1]), long_write, row["Those 64 KB texts"])]):
        short_writes(row[beside], seconds)
    short_writes(row[idle], seconds / 4)
    row.compare("Another key's short writes beside 64 KB texts", beside, idle, "× idle", at_most=4)
    row.compare("Their p99", beside, idle, "× idle", by="p99")
