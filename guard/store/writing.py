"""Put and delete items. A model can cause either, so both are an agent's, whatever the key's ceiling."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import Any
from uuid import UUID

from django.db.models import Q
from django.utils import timezone

from classifier.encoder import EncoderUnavailable
from guard.errors import Unavailable
from guard.intake import accepting, deleting, waiting
from guard.intake.accepting import Prepared, Submission
from guard.memories import records
from guard.memories.models import Memory, Status
from guard.review.models import Case
from guard.screening.vocabulary import SourceClass
from guard.screening.write import Write, clear
from guard.store import addresses, ranking, shapes
from guard.store.addresses import Address
from guard.workspaces.access import Caller


@dataclass(frozen=True)
class Put:
    address: Address
    value: dict[str, Any]
    # Paths to what a query is compared with. None is the whole value.
    index: Sequence[str] | None
    # Minutes.
    ttl: float | None


def prepare(caller: Caller, puts: Sequence[Put], conversation: str) -> Prepared:
    prepared = accepting.prepare(caller, [_submission(put, conversation) for put in puts])
    for draft in prepared.drafts:
        # An item stays until it is deleted or its time is up, so it must not decay.
        draft.memory.pinned = True
    return prepared


def index(caller: Caller, puts: Sequence[Put], ids: Sequence[UUID]) -> None:
    """Spare the next search this work. It does whatever is left."""
    if any(put.index for put in puts):
        with suppress(EncoderUnavailable):
            ranking.embed_fields(caller.workspace_id, Memory.objects.filter(id__in=ids, status=Status.ACTIVE))


def delete(caller: Caller, wanted: Sequence[Address], wait: float) -> list[tuple[Memory, Case | None] | None]:
    """For each address, what `deleting.delete` returns, or None if no item is there."""
    anywhere = Q(pk__in=[])
    for address in wanted:
        caller.require_subject(address.subject)
        anywhere |= address.condition
    items = records.known(caller).filter(addresses.ITEMS)
    # A put that settled after the delete would bring its item back.
    unsettled = items.filter(anywhere, status=Status.PENDING)
    waiting.wait_for(unsettled, wait)
    if unsettled.exists():
        raise Unavailable("put_pending", "An earlier put of this item has no outcome yet. Try again.")
    agent = replace(caller, ceiling=min(caller.ceiling, SourceClass.AGENT_AUTHORED, key=lambda one: one.rank))
    standing = items.filter(records.current(timezone.now())).values_list("id", flat=True)
    found = (standing.filter(address.condition).first() for address in wanted)
    return [deleting.delete(agent, id_) if id_ else None for id_ in found]


def _submission(put: Put, conversation: str) -> Submission:
    write = Write(put.value, SourceClass.AGENT_AUTHORED, put.address.memory_key())
    # Redaction may rename members, so the shape is that of what it leaves.
    about = put.address.written | shapes.shape_of(clear(write)[0].content)
    about |= {name: given for name, given in (("index", put.index), ("ttl", put.ttl)) if given is not None}
    return Submission(
        put.address.subject,
        replace(write, metadata={addresses.MEMBER: about}),
        conversation,
        expires_at=None if put.ttl is None else timezone.now() + timedelta(minutes=put.ttl),
    )
