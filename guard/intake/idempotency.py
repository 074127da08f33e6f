"""Run a request once, however often it is sent."""

from collections.abc import Callable
from datetime import timedelta
from typing import Any
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from guard.errors import Unprocessable
from guard.intake.models import IdempotencyRecord
from guard.workspaces.access import Caller
from guard.workspaces.crypto import fingerprint

KEPT_FOR = timedelta(hours=24)


def once(caller: Caller, key: str, request: Any, act: Callable[[], list[UUID]]) -> tuple[list[UUID], bool]:
    """Return the ids that `act` made, now or the first time, and whether this is a repeat.

    The record commits with the work, so a concurrent repeat waits on it, and a refusal leaves none.
    """
    request_hash = fingerprint(caller.workspace_id, "request", request)
    with transaction.atomic():
        record, created = IdempotencyRecord.objects.get_or_create(
            credential_id=caller.key_id,
            key_hash=fingerprint(caller.workspace_id, "idempotency", key),
            defaults={"request_hash": request_hash},
        )
        if record.request_hash != request_hash:
            raise Unprocessable(
                "idempotency_key_reused", "This Idempotency-Key was used for another request."
            )
        if created:
            record.result_ids = act()
            record.save(update_fields=["result_ids"])
    return record.result_ids, not created


def forget_old() -> None:
    IdempotencyRecord.objects.filter(created_at__lt=timezone.now() - KEPT_FOR).delete()
