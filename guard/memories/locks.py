"""Postgres advisory locks on subjects.

Take locks in this order, or deadlock: erasure, then subjects, then rows, then the audit chain.
"""

import random
import time
import zlib
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from uuid import UUID

from guard.outbox import sharing
from guard.sql import statements

_STATE, _DRAIN, _ERASURE, _SWEEP, _ALONE = range(0x4D47_0001, 0x4D47_0006)
# Subjects share a bounded set of locks, so that one large decision cannot exhaust the lock table.
_STATE_LOCKS = 1024
_DRAIN_LOCKS = 2**31
# About as long as another worker needs for a short write.
_PATIENCE_SECONDS = 0.03


def lock_subjects(workspace_id: UUID, subjects: Iterable[str]) -> None:
    """Hold until the transaction ends. Every change to a subject's memories or cases is made under it."""
    _call("pg_advisory_xact_lock", _STATE, _numbers(workspace_id, subjects, _STATE_LOCKS))


def lock_for_erasure(workspace_id: UUID) -> None:
    _call("pg_advisory_xact_lock", _ERASURE, _numbers(workspace_id, [""], _DRAIN_LOCKS))


def hold_off_erasure(workspace_id: UUID) -> None:
    """For a transaction that comes to rely on rows that exist already: contacts, or parents."""
    _call("pg_advisory_xact_lock_shared", _ERASURE, _numbers(workspace_id, [""], _DRAIN_LOCKS))


def draining(workspace_id: UUID, subjects: Iterable[str]) -> AbstractContextManager[None]:
    """Be the only worker on these subjects' pending writes. A worker that dies lets go at once."""
    return _held(_DRAIN, _numbers(workspace_id, subjects, _DRAIN_LOCKS))


@contextmanager
def draining_or_giving_way(workspace_id: UUID, subjects: Iterable[str]) -> Iterator[None]:
    """`draining` for a worker that other subjects are waiting for."""
    numbers = _numbers(workspace_id, subjects, _DRAIN_LOCKS)
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while not _take_all(_DRAIN, numbers):
        if time.monotonic() > deadline and sharing.may_give_way():
            raise sharing.GiveWay
        # Unevenly, or two workers that each got a part would keep meeting.
        time.sleep(random.uniform(0.002, 0.006))  # noqa: S311
    try:
        yield
    finally:
        _call("pg_advisory_unlock", _DRAIN, numbers)


def sweeping(workspace_id: UUID) -> AbstractContextManager[None]:
    return _held(_SWEEP, _numbers(workspace_id, [""], _DRAIN_LOCKS))


@contextmanager
def alone(name: str) -> Iterator[bool]:
    """Yield whether this is the only worker on the named job. It never waits."""
    number = zlib.crc32(name.encode()) % _DRAIN_LOCKS
    [(taken,)] = statements.run("SELECT pg_try_advisory_lock($1, $2)", _ALONE, number)
    try:
        yield taken
    finally:
        if taken:
            _call("pg_advisory_unlock", _ALONE, [number])


@contextmanager
def _held(space: int, numbers: list[int]) -> Iterator[None]:
    _call("pg_advisory_lock", space, numbers)
    try:
        yield
    finally:
        _call("pg_advisory_unlock", space, numbers)


def _take_all(space: int, numbers: list[int]) -> bool:
    tried = statements.run(
        "SELECT n, pg_try_advisory_lock($1, n) FROM unnest($2::int[]) AS n", space, numbers
    )
    taken = [number for number, got in tried if got]
    if taken and len(taken) < len(numbers):
        _call("pg_advisory_unlock", space, taken)
    return len(taken) == len(numbers)


def _numbers(workspace_id: UUID, subjects: Iterable[str], count: int) -> list[int]:
    return sorted({zlib.crc32(workspace_id.bytes + subject.encode()) % count for subject in subjects})


def _call(function: str, space: int, numbers: list[int]) -> None:
    statements.run(f"SELECT {function}($1, n) FROM unnest($2::int[]) AS n", space, numbers)  # noqa: S608 - our own names
