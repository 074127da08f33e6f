"""Record and look up reads."""

from collections.abc import Sequence
from uuid import UUID

from django.db import transaction
from django.db.models import F, QuerySet
from django.db.models.functions import Greatest

from guard.conversations.models import Receipt
from guard.memories.models import Memory
from guard.screening.write import require_opaque
from guard.sql import rows
from guard.workspaces.access import Caller

# A recall fills its limit whatever it finds, so only its first results count as used.
USED = 3
READS_AT_ONCE = 1000
MAX_ROUNDS = 10


def issue(
    caller: Caller,
    kind: Receipt.Kind,
    subject: str,
    conversation: str,
    memory_ids: Sequence[UUID],
    skill_ids: Sequence[UUID] = (),
    taints: bool = False,
) -> Receipt | None:
    require_opaque("conversation", conversation)
    if not memory_ids and not skill_ids:
        return None
    receipt = Receipt(
        workspace_id=caller.workspace_id,
        subject=subject,
        conversation=conversation,
        credential_id=caller.key_id,
        kind=kind,
        memory_ids=list(memory_ids),
        skill_ids=list(skill_ids),
        taints=taints,
    )
    rows.insert([receipt])
    return receipt


def of_memory(caller: Caller, memory_id: UUID) -> QuerySet[Receipt]:
    return caller.scope(Receipt.objects.filter(memory_ids__contains=[memory_id])).order_by("-created_at")


def count_uses() -> None:
    """Credit the best matches of recent recalls. It is done later, so that a read writes no memory."""
    waiting = Receipt.objects.filter(kind=Receipt.Kind.RECALL, counted=False).order_by("created_at")
    for _ in range(MAX_ROUNDS):
        with transaction.atomic():
            if not (reads := list(waiting.select_for_update(skip_locked=True)[:READS_AT_ONCE])):
                return
            # A conversation that asks again and again is one use.
            uses = {
                (id_, read.conversation): read.created_at for read in reads for id_ in read.memory_ids[:USED]
            }
            Receipt.objects.filter(id__in=[read.id for read in reads]).update(counted=True)
        # Each in a transaction of its own, so that no lock is held while another is awaited.
        for (id_, _conversation), moment in uses.items():
            Memory.objects.filter(id=id_).update(
                uses=F("uses") + 1, refreshed_at=Greatest("refreshed_at", moment)
            )
