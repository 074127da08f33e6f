"""The rows about recall: idle, under stress, among a million, and in a large space."""

import time
from collections.abc import Iterable, Sequence
from itertools import count, cycle, islice
from typing import Any

from benchmarks.speed import loading
from benchmarks.speed.bench import Bench, Tenant
from benchmarks.speed.crowd import Client, crowd
from benchmarks.speed.exact import Exact
from benchmarks.speed.link import Link, Reply
from benchmarks.speed.loading import PER_SUBJECT, Copies
from benchmarks.speed.results import Figure, Row, Series
from guard.memories.models import Memory, Status
from guard.workspaces import spaces
from memguard_site.embedded.processes import wait_until

SUBJECTS, WRITERS = 100, 32
FIRST, AGAIN = "A subject's first read", "A subject read again"


def add_subjects(bench: Bench, tenant: Tenant, subjects: int, first: int = 0) -> list[str]:
    seeds_id, started = loading.seeds(bench.stack.port, bench.texts, bench.scale), time.monotonic()
    loading.load(tenant, seeds_id, Copies(subjects * PER_SUBJECT, subjects, first))
    loading.settle()
    print(f"Loaded {subjects * PER_SUBJECT:,} memories in {time.monotonic() - started:.0f} s.", flush=True)
    return [loading.subject_name(first + number) for number in range(subjects)]


def store(bench: Bench) -> tuple[Tenant, list[str]]:
    """The workspace of 100,000 that several rows read, and its subjects."""
    if "store" not in bench.kept:
        tenant = bench.tenant()
        bench.kept["store"] = tenant, add_subjects(bench, tenant, bench.sized(SUBJECTS, 2))
    tenant, subjects = bench.kept["store"]
    return tenant, subjects


def recall(bench: Bench) -> Row:
    row, (tenant, subjects) = Row(), store(bench)
    _first_and_again(bench, tenant, subjects, row)
    for subject in islice(cycle(subjects), bench.sized(100, 5)):
        reply = tenant.agent.post("memories/", subject=subject, **bench.texts.note())
        row["A write to such a subject"].add(reply.ms, reply.outcomes)
        _read(bench, tenant, subject, row["A read just after it"], row["Floor"])
    row.compare("Recall; 1,000 a subject, 100,000 in all", AGAIN, "Floor", "× floor", at_most=2)
    row.compare(FIRST, FIRST, "Floor", "× floor")
    row.compare("A read just after a write", "A read just after it", "Floor", "× floor")
    return row


def million(bench: Bench) -> Row:
    row, tenant, few = Row(), bench.tenant(), bench.sized(SUBJECTS, 2)
    small, large = ", 100,000", ", 1,000,000"
    _first_and_again(bench, tenant, add_subjects(bench, tenant, few), row, small)
    _first_and_again(bench, tenant, add_subjects(bench, tenant, 9 * few, few)[::9], row, large)
    sound = all(series.sound for series in row.series.values())
    for label, calls, limit in (("Recall among 1,000,000", AGAIN, 1.3), (FIRST, FIRST, None)):
        before, after = (row[calls + size].median / row["Floor" + size].median for size in (small, large))
        row.figures.append(Figure(label, after / before, "× at 100,000", limit, sound=sound))
    return row


def busy(bench: Bench) -> Row:
    row, (tenant, subjects) = Row(), store(bench)
    readers, numbers, seconds = cycle(subjects[:20]), count(), bench.sized(10, 2)

    def read_for(seconds: float, series: Series) -> None:
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            _read(bench, tenant, next(readers), series)

    def write(link: Link) -> tuple[float, list[str]]:
        reply = link.post("memories/", subject=f"writer-{next(numbers) % 200}", **bench.texts.note())
        return reply.ms, reply.outcomes

    def writers(wait: int, name: str) -> list[Client]:
        return [Client(tenant.link(Prefer=f"wait={wait}"), write, row[name]) for _ in range(WRITERS)]

    _read_each(bench, tenant, subjects[:20], Series())
    read_for(seconds / 4, row["Idle"])
    with crowd(writers(60, "Their writes")):
        time.sleep(1)
        read_for(seconds, row["While 32 clients write"])
    with bench.stack.worker_down(), crowd(writers(5, "Writes with no worker")):
        read_for(0.7 * seconds, row["While the worker is down"])
    pending = Memory.objects.filter(workspace=tenant.workspace, status=Status.PENDING)
    if not wait_until(lambda: not pending.exists(), 120):
        raise RuntimeError("The worker came back, but left writes pending.")
    read_for(seconds / 4, row["Idle"])
    row.compare("Recall while 32 clients write", "While 32 clients write", "Idle", "× idle", at_most=4)
    row.compare("Recall while the worker is down", "While the worker is down", "Idle", "× idle", at_most=4)
    return row


def space(bench: Bench) -> Row:
    row, tenant, size = Row(), bench.tenant(), bench.sized(100_000, 1000)
    shared = spaces.create(tenant.operator, "pool")
    spaces.grant(tenant.operator, shared, tenant.key_id, spaces.Access.READ)
    seeds_id = loading.seeds(bench.stack.port, bench.texts, bench.scale)
    loading.load(tenant, seeds_id, Copies(size, size // PER_SUBJECT, space_id=shared.id))
    loading.settle()
    _read(bench, tenant, "reader", row["The space's first read"], spaces=["pool"])
    asked = [
        _read(bench, tenant, "reader", row["Later reads"], row["Floor"], spaces=["pool"])
        for _ in range(bench.sized(200, 10))
    ][:60]
    exact = Exact(tenant.workspace.id, shared.id)
    found = sum(
        len({one["id"] for one in reply.json["results"]} & {*exact.top(query)}) for query, reply in asked
    )
    row.compare("Recall in a space of 100,000", "Later reads", "Floor", "× floor", at_most=5)
    row.figures.append(Figure("Its share of the exact top 10", 10 * found / len(asked), "%", at_least=95))
    row.notes.append(f"{len(asked)} queries were compared with the exact ranking.")
    return row


def _first_and_again(
    bench: Bench, tenant: Tenant, subjects: Sequence[str], row: Row, suffix: str = ""
) -> None:
    floor = row["Floor" + suffix]
    _read_each(bench, tenant, subjects, row[FIRST + suffix], floor)
    _read_each(bench, tenant, islice(cycle(subjects), bench.sized(300, 10)), row[AGAIN + suffix], floor)


def _read_each(
    bench: Bench, tenant: Tenant, subjects: Iterable[str], series: Series, floor: Series | None = None
) -> None:
    for subject in subjects:
        _read(bench, tenant, subject, series, floor)


def _read(
    bench: Bench, tenant: Tenant, subject: str, series: Series, floor: Series | None = None, **fields: Any
) -> tuple[str, Reply]:
    query = bench.texts.query()
    if floor is not None:
        bench.floor(floor, query)
    reply = tenant.agent.post("recall/", subject=subject, query=query, **fields)
    series.add(reply.ms, reply.found)
    return query, reply
