"""Scheduled housekeeping."""

from celery import shared_task

from guard.conversations import receipts
from guard.exchange import imports
from guard.intake import deciding, idempotency
from guard.policy import judges
from guard.upkeep import sweeping
from guard.workspaces import invitations, recovery


@shared_task(name="guard.expire")
def expire() -> None:
    deciding.expire_overdue()
    idempotency.forget_old()
    imports.expire_previews()
    invitations.forget_expired()
    recovery.forget_old_attempts()
    judges.forget_old_answers()
    receipts.count_uses()


@shared_task(name="guard.tidy")
def tidy() -> None:
    sweeping.schedule()
