"""Run a request once, however often it is sent."""

from collections.abc import Callable, Sequence
from datetime import timedelta
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import BooleanField
from django.db.models.expressions import RawSQL
from django.utils import timezone

from guard.errors import NotFound, Unprocessable
from guard.intake.models import IdempotencyRecord
from guard.workspaces.access import Caller
from guard.workspaces.crypto import fingerprint

KEPT_FOR = timedelta(hours=24)
ERASED = ""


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
        if record.request_hash == ERASED:
            raise NotFound("result any more: what this Idempotency-Key's request made was erased")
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


def forget_results(workspace_id: UUID, ids: Sequence[UUID]) -> None:
    """Drop the fingerprints of the requests that made these. Their keys stay used, against a retry."""
    # Postgres hashes the list for ANY, where the overlap operator would compare every pair.
    made_one = RawSQL(
        "EXISTS (SELECT FROM unnest(result_ids) AS made WHERE made = ANY(%s::uuid[]))",
        [list(ids)],
        BooleanField(),
    )
    records = IdempotencyRecord.objects.filter(made_one, credential__workspace_id=workspace_id)
    IdempotencyRecord.objects.filter(id__in=list(records.values_list("id", flat=True))).update(
        request_hash=ERASED, result_ids=[]
    )
