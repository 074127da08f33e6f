"""Queue work, nudge a worker, and re-send what a nudge lost."""

import logging
import time
from collections.abc import Callable, Iterable, Mapping
from datetime import datetime, timedelta
from enum import StrEnum
from functools import partial
from uuid import UUID

from celery import current_app
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from guard.outbox import broker, sharing
from guard.outbox.models import Message
from guard.sql import rows, statements
from guard.sql.queries import prepared

logger = logging.getLogger(__name__)

FIRST_RESEND = timedelta(seconds=4)
LONGEST_RESEND = timedelta(seconds=20)
SWEEP_LIMIT = 1000

# If a crash brings the message back, its handler finds nothing to do.
_DELETE = f"DELETE FROM outbox_message WHERE id = $1 AND {statements.WITHOUT_FLUSH}"  # noqa: S608
_PUT_BACK = (
    "UPDATE outbox_message SET queue = $2, due_at = $3 "  # noqa: S608
    f"WHERE id = $1 AND {statements.WITHOUT_FLUSH}"
)

Handler = Callable[[UUID, list[UUID]], None]


class Topic(StrEnum):
    SETTLE = "writes.settle"
    RETRACE = "turns.retrace"
    EXTRACT = "turns.extract"
    SUMMARISE = "conversations.summarise"
    RELATE = "memories.relate"
    TIDY = "workspace.tidy"
    EMBED = "memories.embed"
    RESCREEN = "memories.rescreen"
    POLICY_PUBLISHED = "policy.published"
    SCAN = "policy.scan"
    MAIL_RESET = "accounts.mail_reset"
    GATE = "skills.gate"
    RESCAN_SKILLS = "skills.rescan"
    RETRACE_SKILLS = "skills.retrace"
    NOTIFY = "alerts.notify"
    ERASE = "subjects.erase"
    IMPORT = "imports.advance"
    RESTORE = "imports.restore"


class Queue(StrEnum):
    """Long work has its own queue, so that it cannot keep a short write waiting."""

    WRITES = "writes"
    BATCHES = "batches"


class Busy(Exception):
    """A handler cannot start yet. Its message stays, and the sweeper sends it again."""


def send(workspace_id: UUID, topic: Topic, ids: Iterable[UUID] = (), queue: Queue = Queue.BATCHES) -> None:
    """Queue work inside the caller's transaction. It runs at least once, so handlers are idempotent."""
    message = Message(
        workspace_id=workspace_id,
        topic=topic,
        queue=queue,
        ids=[str(id_) for id_ in ids],
        due_at=timezone.now() + FIRST_RESEND,
    )
    rows.insert([message])
    transaction.on_commit(partial(_nudge, message))


def send_at(workspace_id: UUID, topic: Topic, ids: Iterable[UUID], due_at: datetime) -> None:
    """Queue work for later. The sweeper sends it when it is due."""
    Message.objects.create(
        workspace_id=workspace_id, topic=topic, queue=Queue.BATCHES, ids=list(map(str, ids)), due_at=due_at
    )


def deliver(message_id: int, handlers: Mapping[Topic, Handler]) -> None:
    for message in _numbered(message_id):
        try:
            with sharing.time_slice(for_short_work=message.queue == Queue.WRITES):
                handlers[Topic(message.topic)](message.workspace_id, [UUID(id_) for id_ in message.ids])
        except Busy:
            pass
        except sharing.GiveWay:
            message.queue = Queue.BATCHES
            statements.run(_PUT_BACK, message_id, message.queue.value, timezone.now() + FIRST_RESEND)
            _nudge(message)
        else:
            statements.run(_DELETE, message_id)


@prepared
def _numbered(message_id: int) -> QuerySet[Message]:
    return Message.objects.filter(id=message_id)


def sweep() -> int:
    """Nudge again for every message that is overdue and no longer queued, and return how many there were."""
    return sum(_sweep(queue) for queue in Queue)


def _sweep(queue: Queue) -> int:
    now = timezone.now()
    # A queue keeps its order, so a message that was due before the next nudge in it was sent has left it.
    # Any other may only be waiting its turn, and repeats would lengthen the very queue that delays it.
    passed = min(broker.oldest_nudge(queue) or now, now)
    with transaction.atomic():
        overdue = Message.objects.filter(queue=queue, due_at__lte=passed).order_by("due_at")
        messages = list(overdue.select_for_update(skip_locked=True)[:SWEEP_LIMIT])
        for message in messages:
            message.resends += 1
            message.due_at = now + min(FIRST_RESEND * (message.resends + 1), LONGEST_RESEND)
        Message.objects.bulk_update(messages, ["resends", "due_at"])
    for message in sorted(messages, key=lambda message: message.id):
        _nudge(message)
    return len(messages)


def _nudge(message: Message) -> None:
    try:
        current_app.send_task(
            "guard.deliver",
            [message.id],
            queue=str(message.queue),
            headers={broker.SENT_AT: time.time()},
            retry=False,
            ignore_result=True,
        )
    except Exception as error:
        # The message is committed, so the caller's work stands whatever the broker did.
        logger.warning("Message %s waits for the sweeper: %s", message.id, type(error).__name__)
