"""Restores, which are one transaction and may outlast the usual limit."""

from collections.abc import Sequence
from contextlib import suppress
from uuid import UUID

from celery import shared_task

from guard.exchange import importing, imports
from guard.outbox.delivery import Busy, Queue


@shared_task(name="guard.restore", time_limit=3600)
def restore(import_id: str) -> None:
    with suppress(Busy):
        importing.work(UUID(import_id), 0)


def start_restore(_workspace_id: UUID, ids: Sequence[UUID]) -> None:
    """The message stays until the restore has ended, so the sweeper starts one again that was cut short."""
    for job in imports.running(ids):
        restore.apply_async((str(job.id),), queue=Queue.BATCHES.value, expires=60)
        raise Busy
