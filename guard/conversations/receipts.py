"""Record and look up reads."""

from collections.abc import Sequence
from uuid import UUID

from django.db.models import QuerySet

from guard.conversations.models import Receipt
from guard.screening.write import require_opaque
from guard.workspaces.access import Caller


def issue(
    caller: Caller, kind: Receipt.Kind, subject: str, conversation: str, memory_ids: Sequence[UUID]
) -> Receipt | None:
    require_opaque("conversation", conversation)
    if not memory_ids:
        return None
    return Receipt.objects.create(
        workspace_id=caller.workspace_id,
        subject=subject,
        conversation=conversation,
        credential_id=caller.key_id,
        kind=kind,
        memory_ids=list(memory_ids),
    )


def of_memory(caller: Caller, memory_id: UUID) -> QuerySet[Receipt]:
    return caller.scope(Receipt.objects.filter(memory_ids__contains=[memory_id])).order_by("-created_at")
