"""Archive what has expired or faded, and let old turns go."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from itertools import islice
from uuid import UUID

from django.db import transaction
from django.db.models import Q, QuerySet

from guard.audit.journal import Actor, audited
from guard.conversations import recording
from guard.conversations.models import Turn
from guard.memories import lifecycle, weight
from guard.memories.locks import lock_for_erasure, lock_subjects
from guard.memories.models import Archival, Memory, Status
from guard.policy.decay import Decay

CHUNK = 200
# Whatever its weight, a memory gets this long to be used.
GRACE = timedelta(days=1)
EXPIRED = "[expired]"


def due(memories: QuerySet[Memory], decay: Decay, now: datetime) -> Iterator[tuple[UUID, Archival]]:
    """Those of `memories` that a sweep at `now` archives, the longest untouched first."""
    faint = Q(refreshed_at__lt=now - GRACE) & weight.may_have_faded(decay, now)
    active = memories.filter(Q(expires_at__lte=now) | faint, status=Status.ACTIVE)
    rows = active.order_by("refreshed_at").values_list("id", "expires_at", *weight.FIELDS, named=True)
    for row in rows.iterator():
        if row.expires_at and row.expires_at <= now:
            yield row.id, Archival.EXPIRED
        elif weight.has_faded(row, decay, now):
            yield row.id, Archival.DECAYED


def archive(actor: Actor, decay: Decay, now: datetime) -> Iterator[list[Archival]]:
    """Archive chunk by chunk, for as long as the caller goes on asking."""
    memories = Memory.objects.defer("terms").filter(workspace_id=actor.workspace_id)
    ids = iter([id_ for id_, _ in due(memories, decay, now)])
    while chunk := list(islice(ids, CHUNK)):
        chosen = memories.filter(id__in=chunk)
        with audited(actor) as journal:
            lock_subjects(actor.workspace_id, chosen.values_list("subject", flat=True))
            # Asked again under the lock, as one may have been pinned or used since.
            found = dict(due(chosen, decay, now))
            for id_, archival in found.items():
                # One may fall with another that it quotes.
                if memory := chosen.filter(id=id_, status=Status.ACTIVE).first():
                    lifecycle.archive(journal, memory, archival)
        yield list(found.values())


def expire_turns(workspace_id: UUID, decay: Decay, now: datetime) -> Iterator[int]:
    """Blank old turns, but not those that show a reviewer where a memory came from."""
    old = Turn.objects.filter(
        workspace_id=workspace_id, expired=False, created_at__lt=now - timedelta(days=decay.turn_days)
    ).filter(links=None, unread=False, pending=False)
    while chunk := list(old.values_list("id", "subject", "contact_tokens")[:CHUNK]):
        with transaction.atomic():
            lock_for_erasure(workspace_id)
            Turn.objects.filter(id__in=[id_ for id_, _, _ in chunk]).update(
                content=EXPIRED, name="", contact_tokens=[], expired=True
            )
            for _, subject, tokens in chunk:
                if tokens:
                    recording.drop_unused_contacts(workspace_id, subject, set(tokens))
        yield len(chunk)
