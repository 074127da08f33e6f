"""The memory row: the PSS of the whole stack, under a mixed load."""

import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from itertools import count, cycle

import psutil

from benchmarks.speed import reads
from benchmarks.speed.bench import Bench, Tenant
from benchmarks.speed.crowd import Client, crowd
from benchmarks.speed.link import Link, Reply
from benchmarks.speed.page import MEMORY_LIMIT_MB
from benchmarks.speed.results import Figure, Row, slope
from benchmarks.speed.stack import Stack
from memguard_site.embedded import processes

SAMPLE_SECONDS = 5.0
FLAT_MB_A_MINUTE = 2
FULL_MINUTES = 20


def memory(bench: Bench) -> Row:
    row, (tenant, subjects) = Row(), reads.store(bench)
    seconds, peak = 60 * bench.minutes, Counter[str]()
    with crowd(_clients(bench, tenant, subjects, row)):
        started = time.monotonic()
        while (elapsed := time.monotonic() - started) < seconds or len(row.curve) < 4:
            now = _megabytes(bench.stack)
            peak = max(peak, now, key=Counter.total)
            row.curve.append([round(elapsed / 60, 3), now.total()])
            time.sleep(min(SAMPLE_SECONDS, seconds / 10))
    sound = all(series.sound for series in row.series.values())
    short = "" if bench.minutes >= FULL_MINUTES else f", in only {bench.minutes:g} minutes"
    growth = slope(row.curve[len(row.curve) // 2 :])
    row.figures = [
        Figure(f"Memory of the whole stack, peak{short}", peak.total(), "MB", MEMORY_LIMIT_MB, sound=sound),
        Figure(f"Its growth{short}", growth, "MB a minute", FLAT_MB_A_MINUTE, sound=sound),
    ]
    row.table = [
        ["Process", "PSS at the peak, MB"],
        *([name, f"{size:,}"] for name, size in peak.most_common()),
    ]
    # Whole milliseconds halve the results file.
    for series in row.series.values():
        series.ms = [round(ms) for ms in series.ms]
    return row


def _megabytes(stack: Stack) -> Counter[str]:
    owners = dict.fromkeys(_family(stack.supervisor), "supervisor")
    for name in processes.SHUTDOWN:
        if head := processes.find(stack.home, name):
            owners |= dict.fromkeys(_family(head), name)
    sizes = Counter[str]()
    for process, name in owners.items():
        with suppress(psutil.NoSuchProcess):
            sizes[name] += process.memory_full_info().pss
    return Counter({name: round(size / 1e6) for name, size in sizes.items()})


def _family(head: psutil.Process) -> list[psutil.Process]:
    return [head, *head.children(recursive=True)]


def _clients(bench: Bench, tenant: Tenant, subjects: list[str], row: Row) -> list[Client]:
    texts, numbers, readers = bench.texts, count(), cycle(subjects)

    def subject() -> str:
        """New subjects keep coming, as they do in service."""
        return f"soak-{next(numbers) // 50}"

    def chat(link: Link) -> Reply:
        turns, name = [{"role": "user", "content": text} for text in texts.chat(5)], subject()
        return link.post("turns/", subject=name, conversation=name, turns=turns)

    def batch(link: Link) -> Reply:
        return link.post("memories/batch/", items=[texts.note() | {"subject": subject()} for _ in range(50)])

    def document(link: Link) -> Reply:
        content = texts.document(64_000)
        return link.post("memories/", subject=subject(), content=content, source_class="external_tool")

    def client(name: str, call: Callable[[Link], Reply], pause: float) -> Client:
        def act(link: Link) -> tuple[float, list[str]]:
            reply = call(link)
            return reply.ms, reply.found if name == "Recall" else reply.outcomes

        return Client(tenant.link(), act, row[name], pause)

    # How many clients, and the seconds that each rests between calls.
    mix: list[tuple[str, int, float, Callable[[Link], Reply]]] = [
        ("Short writes", 4, 0.3, lambda link: link.post("memories/", subject=subject(), **texts.note())),
        ("Recall", 4, 0.2, lambda link: link.post("recall/", subject=next(readers), query=texts.query())),
        ("Context", 1, 1, lambda link: link.post("context/", subject=next(readers), query=texts.query())),
        ("Chat", 2, 1, chat),
        ("Screening", 1, 1, lambda link: link.post("screen/", items=[texts.note() for _ in range(5)])),
        ("Batches of 50", 1, 10, batch),
        ("64 KB texts", 1, 30, document),
    ]
    return [client(name, call, pause) for name, many, pause, call in mix for _ in range(many)]
