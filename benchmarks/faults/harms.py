"""The faults. Each runs under load, and may return remarks and add to the ledger."""

import signal
import statistics
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from redis import Redis

from benchmarks.faults.checks import comes_true
from benchmarks.faults.load import Client, Ledger
from benchmarks.faults.stack import BACKLOG_LIMIT, FATAL_TEXT, Stack, flush_redis, send_signal

Harm = Callable[[Stack, Ledger], str]

LONG_TEXT = " ".join(f"Pallet {number} left the depot on time." for number in range(1700))


def killing(name: str) -> Harm:
    def harm(stack: Stack, ledger: Ledger) -> str:
        send_signal(stack.home, name)
        return ""

    return harm


def flush(stack: Stack, ledger: Ledger) -> str:
    """With the worker paused, so that there are nudges to lose."""
    send_signal(stack.home, "worker", signal.SIGSTOP)
    try:
        time.sleep(1)
        flush_redis(stack.home)
    finally:
        send_signal(stack.home, "worker", signal.SIGCONT)
    return ""


def overload(stack: Stack, ledger: Ledger) -> str:
    send_signal(stack.home, "worker", signal.SIGSTOP)
    try:
        Client(stack.agent, ledger, "overload").write(["The parcel arrived."] * BACKLOG_LIMIT, "user_input")
        _expect(ledger, comes_true(lambda: "429" in ledger.answers, 10), "no 429 at the limit")
        recall = stack.agent.call("recall/", {"subject": "overload", "query": "parcel"})
        _expect(ledger, recall.status == 200, "no reads at the limit")
        time.sleep(5)
    finally:
        send_signal(stack.home, "worker", signal.SIGCONT)
    longest = 0
    with Redis.from_url(stack.home.redis_url) as redis:
        for _ in range(20):
            longest = max(longest, redis.llen("writes") + redis.llen("batches"))
            time.sleep(0.2)
    return f"at most {longest} tasks in Redis"


def fatal_write(stack: Stack, ledger: Ledger) -> str:
    client, started = Client(stack.agent, ledger, "fatal"), time.monotonic()
    ids = client.write(["An apple was delivered.", FATAL_TEXT, "A pear was delivered."], "user_input")
    waits = []

    def is_over() -> bool:
        waits.append(_short_write(stack, ledger))
        return bool(stack.admin.call(f"memories/{ids[-1]}/").body["status"] != "pending")

    comes_true(is_over, 120)
    found = [stack.admin.call(f"memories/{id_}/").body for id_ in ids]
    statuses = [memory["status"] for memory in found]
    _expect(ledger, statuses == ["active", "quarantined", "active"], f"the batch ended as {statuses}")
    _expect(ledger, "failure.crashed" in found[1]["reasons"], "held for another reason")
    return f"held after {time.monotonic() - started:.0f} s; {_meanwhile(waits)}"


def long_work(stack: Stack, ledger: Ledger) -> str:
    def send(subject: str) -> None:
        client = Client(stack.admin, ledger, subject)
        client.write([f"{subject} {number}. {LONG_TEXT}" for number in range(2)], "external_tool")
        # It must wait for its own subject, and nobody else may wait for it.
        client.write(["The parcel arrived."], "user_input", prefer="wait=60")

    idle = [_short_write(stack, ledger) for _ in range(10)]
    waits = []
    with ThreadPoolExecutor() as pool:
        sending = [pool.submit(send, f"long-{number}") for number in range(3)]
        while not all(one.done() for one in sending):
            waits.append(_short_write(stack, ledger))
    return f"{_meanwhile(waits)}; before it, median {statistics.median(idle):.2f} s"


def _short_write(stack: Stack, ledger: Ledger) -> float:
    started = time.monotonic()
    Client(stack.agent, ledger, f"bystander-{id(ledger)}").write(
        ["It rained."], "user_input", prefer="wait=30"
    )
    return time.monotonic() - started


def _meanwhile(waits: list[float]) -> str:
    return f"others' short writes took {statistics.median(waits):.2f} s, at most {max(waits):.2f} s"


def _expect(ledger: Ledger, holds: bool, otherwise: str) -> None:
    if not holds:
        ledger.answers.append(otherwise)


HARMS: dict[str, Harm] = {
    **{f"kill-{name}": killing(name) for name in ("worker", "web", "redis", "postgres")},
    "flush-redis": flush,
    "overload": overload,
    "fatal-write": fatal_write,
    "long-work": long_work,
}
