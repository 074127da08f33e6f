"""Scheduled housekeeping."""

from celery import shared_task

from guard.intake import deciding, idempotency
from guard.policy import judges


@shared_task(name="guard.expire")
def expire() -> None:
    deciding.expire_overdue()
    idempotency.forget_old()
    judges.forget_old_answers()
