"""Scheduled checkpoints of the audit chains."""

from celery import shared_task

from guard.audit import checkpoints


# A chain's first checkpoint checks all of its history.
@shared_task(name="guard.checkpoint", time_limit=1800)
def checkpoint() -> None:
    checkpoints.take_due()
