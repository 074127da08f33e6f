"""Use a second core for work that spends its time in ONNX Runtime, which lets other threads run."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


def side_by_side(work: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """`work` must not use a database connection, as each thread would open its own."""
    if len(items) < 2:
        return list(map(work, items))
    with ThreadPoolExecutor(2) as pool:
        return list(pool.map(work, items))


@contextmanager
def meanwhile(work: Callable[[], object]) -> Iterator[None]:
    """For filling a cache. A failure is dropped, since whoever needs the value meets it again."""
    with ThreadPoolExecutor(1) as pool:
        pool.submit(work)
        yield
