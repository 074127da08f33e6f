"""Sign where a chain ends, so that it can never be put back to before that unnoticed."""

import logging
import os
import tempfile
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from guard.audit import anchors, chain, signing
from guard.audit.actions import Action
from guard.audit.journal import Actor, record
from guard.audit.models import ChainHead, Checkpoint, Event
from guard.errors import Conflict, Refusal, Unavailable

logger = logging.getLogger(__name__)


def take(actor: Actor) -> Checkpoint:
    """Check the whole chain, and sign its end, which is the event that says who asked."""
    sound = _sound_events(actor.workspace_id, 0)
    record(actor, Action.CHECKPOINT_SIGNED)
    return sign(actor.workspace_id, _sound_events(actor.workspace_id, sound))


def take_due() -> None:
    for workspace_id in ChainHead.objects.values_list("workspace_id", flat=True):
        try:
            catch_up(workspace_id)
        except Refusal as refusal:
            logger.error("No checkpoint for workspace %s. %s", workspace_id, refusal.detail)


def catch_up(workspace_id: UUID) -> Checkpoint:
    """Check what came since the last checkpoint, and sign it. It adds no event, so an idle chain rests."""
    return sign(workspace_id, _sound_events(workspace_id, anchors.newest_number(workspace_id)))


def sign(workspace_id: UUID, number: int) -> Checkpoint:
    """The caller has verified the chain up to `number`."""
    digest, now = Event.objects.get(workspace_id=workspace_id, number=number).digest, timezone.now()
    named = {"workspace_id": workspace_id, "number": number, "key_id": anchors.server_key_id()}
    said = {"format": anchors.FORMAT, **named, "digest": digest, "signed_at": now}
    document = signing.sign(anchors.server_key(), [said])
    checkpoint, _ = Checkpoint.objects.get_or_create(
        **named, defaults={"digest": digest, "signed_at": now, "document": document}
    )
    # A file about an event that is then rolled back would accuse a sound chain.
    transaction.on_commit(lambda: _keep_outside(checkpoint))
    return checkpoint


def _sound_events(workspace_id: UUID, after: int) -> int:
    result = chain.verify(workspace_id, after=after)
    if not result.ok:
        raise Conflict("chain_broken", f"{result.summary} A broken chain gets no checkpoint.")
    return result.events


def _keep_outside(checkpoint: Checkpoint) -> None:
    file = anchors.file_of(checkpoint)
    try:
        if file.exists():
            return
        for folder in (file.parent.parent, file.parent):
            folder.mkdir(mode=0o700, exist_ok=True)
        # Half a file would read as a forged one.
        with tempfile.NamedTemporaryFile("w", dir=file.parent, prefix=".", delete=False) as draft:
            draft.write(checkpoint.document)
            draft.flush()
            os.fsync(draft.fileno())
        (file.parent / draft.name).replace(file)
    except OSError as error:
        raise Unavailable(
            "checkpoint_folder", f"The checkpoint could not be copied to the home folder: {error.strerror}."
        ) from None
