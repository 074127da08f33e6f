"""Clients that keep the server busy while something else is measured."""

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass

from benchmarks.speed.link import Link
from benchmarks.speed.results import Series

# A refused client waits, as `Retry-After` asks.
SECONDS_AFTER_ERROR = 1.0


@dataclass(frozen=True)
class Client:
    link: Link
    # It makes one call, and returns its time and outcomes.
    act: Callable[[Link], tuple[float, list[str]]]
    series: Series
    pause: float = 0.0


@contextmanager
def crowd(clients: Sequence[Client]) -> Iterator[None]:
    """Each client calls again and again until the block ends, and then finishes its call."""
    stop, counting = threading.Event(), threading.Lock()

    def run(client: Client) -> None:
        with closing(client.link):
            while True:
                ms, outcomes = client.act(client.link)
                with counting:
                    client.series.add(ms, outcomes)
                if stop.wait(SECONDS_AFTER_ERROR if outcomes[0].startswith("error") else client.pause):
                    return

    pool = ThreadPoolExecutor(len(clients))
    running = [pool.submit(run, client) for client in clients]
    try:
        yield
    finally:
        stop.set()
        # On Ctrl-C the calls end with the server.
        pool.shutdown(wait=False)
    for one in running:
        one.result()
