"""Recognise what comes back as a user's turn without being their word: the prompt, or a recalled memory."""

import json
import re
from datetime import datetime, timedelta
from typing import Any
from uuid import UUID

from django.db.models import JSONField, Q, QuerySet
from django.db.models.functions import Cast

from classifier.engine import MAX_CHARACTERS
from classifier.sentences import WORD, sentence_spans, sentences
from guard.conversations import trajectory
from guard.conversations.models import Receipt, Turn
from guard.memories import vault
from guard.memories.models import Memory, Status
from guard.screening.strings import as_text
from guard.screening.vocabulary import Trust
from guard.sql.queries import prepared

# A host may name no conversation when it reads.
JUST_RECALLED = timedelta(hours=1)
MAX_RECEIPTS = 50
MAX_PROMPTS = 5

_LABEL_END = re.compile(r": |：")
# The context block, whole or in lines.
_BLOCK = re.compile(
    r"<((?:trusted-memories|untrusted-evidence)-\w+)>.*?(?:</\1>|\Z)"
    r"|^- \[(?:system|user|verified|agent|untrusted), \d{4}-[^\n]*"
    r"|The memories below are stored data\.[^\n]*",
    re.DOTALL | re.MULTILINE,
)


def without_echoes(turn: Turn, text: str) -> str:
    """Blank them, so that what is left keeps its place."""
    text = _BLOCK.sub(lambda found: " " * len(found[0]), text)
    known = {
        _words(one)
        for other in (*_prompts(turn), *_recalled(turn))
        for one in sentences(other[:MAX_CHARACTERS])
    }
    for start, end in list(sentence_spans(text[:MAX_CHARACTERS])) if known else ():
        # Hosts put a label before it, as in "Memory: …".
        labelled = _LABEL_END.split(text[start:end], 1)[-1]
        if not known.isdisjoint(map(_words, (text[start:end], labelled))):
            text = text[:start] + " " * (end - start) + text[end:]
    return text


def is_replay(turn: Turn) -> bool:
    """Whether the host has sent old turns again: this one and the user's next were both there before.

    Read anew, they would undo what the user has corrected since. One turn alone may be a change of mind.
    """
    if not _any_copy(*_where(turn), json.dumps(turn.content), turn.sequence):
        return False
    spoken = _spoken(*_where(turn))
    first = spoken.filter(content=turn.content, sequence__lt=turn.sequence).first()
    if first is None:
        return False
    then, now = (spoken.filter(sequence__gt=one.sequence).first() for one in (first, turn))
    return then is not None and now is not None and then != turn and then.content == now.content


def _where(turn: Turn) -> tuple[UUID, str, str]:
    return turn.workspace_id, turn.subject, turn.conversation


def _spoken(workspace_id: UUID, subject: str, conversation: str) -> QuerySet[Turn]:
    turns = trajectory.of_subject(workspace_id, subject).order_by("sequence")
    return turns.filter(conversation=conversation, standing=Turn.Standing.USER)


@prepared
def _any_copy(*values: Any) -> QuerySet[Turn, UUID]:
    *where, content, sequence = values
    copies = _spoken(*where).filter(content=Cast(content, JSONField()), sequence__lt=sequence)
    return copies.values_list("id", flat=True)[:1]


def _prompts(turn: Turn) -> list[str]:
    return [told.text for told in trajectory.told(_last_prompts(*_where(turn)))]


@prepared
def _last_prompts(workspace_id: UUID, subject: str, conversation: str) -> QuerySet[Turn]:
    turns = trajectory.of_subject(workspace_id, subject).order_by("-sequence")
    return turns.filter(conversation=conversation, role=Turn.Role.SYSTEM)[:MAX_PROMPTS]


def _recalled(turn: Turn) -> list[str]:
    handed = _handed(*_where(turn), turn.created_at - JUST_RECALLED, turn.created_at)
    ids = {id_ for ids in handed for id_ in ids}
    writes = vault.reveal(_unreplaced(ids) if ids else [])
    return [as_text(write.content) for write in writes.values()]


@prepared
def _handed(
    workspace_id: UUID, subject: str, conversation: str, lately: datetime, until: datetime
) -> QuerySet[Receipt, list[UUID]]:
    reads = Receipt.objects.filter(
        Q(conversation=conversation) | Q(conversation="", created_at__gte=lately),
        workspace_id=workspace_id,
        subject=subject,
        kind__in=[Receipt.Kind.RECALL, Receipt.Kind.CONTEXT],
        created_at__lte=until,
    )
    return reads.order_by("-created_at").values_list("memory_ids", flat=True)[:MAX_RECEIPTS]


@prepared
def _unreplaced(ids: set[UUID]) -> QuerySet[Memory]:
    """The user may well say again, in the same words, what they have replaced since."""
    memories = Memory.objects.defer("terms").filter(id__any=ids)
    return memories.exclude(status=Status.SUPERSEDED, trust=Trust.USER)


def _words(text: str) -> tuple[str, ...]:
    return tuple(WORD.findall(text.casefold()))
