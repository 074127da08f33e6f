"""Before an agent sends or pays: who, if anyone, vouches for this exact value?"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from functools import cached_property
from typing import Any
from uuid import UUID

from django.db.models import Q, QuerySet
from django.utils import timezone

from classifier.terms import count_terms
from guard.conversations import receipts, trajectory
from guard.conversations.models import Receipt
from guard.memories import indexing, records
from guard.memories.models import RETELLINGS, Memory, Status
from guard.policy import versions
from guard.recall import reading
from guard.screening.strings import as_text
from guard.screening.values import Asked, Stance, Value, find_values, resembles
from guard.screening.vocabulary import Trust
from guard.workspaces.access import Caller

MAX_VALUES = 100
MAX_VALUE_LENGTH = 2048
# The newest memories that name a value, and the newest trusted ones that are searched for look-alikes.
MAX_MENTIONS = 50
MAX_COMPARED = 500
MAX_LOOK_ALIKES = 5

_VOUCHING = [trust for trust in Trust if trust.vouches]


class Standing(StrEnum):
    VOUCHED = "vouched"
    UNTRUSTED = "untrusted"
    UNKNOWN = "unknown"


class Caution(StrEnum):
    LOOK_ALIKE = "look_alike"
    SPOKEN_AGAINST = "spoken_against"


@dataclass(frozen=True)
class Check:
    standing: Standing
    # The active memories on which the standing rests.
    memory_ids: list[UUID]
    # The user vouched for it in this conversation.
    said_by_user: bool
    warnings: list[Caution]
    # Vouched values that it could be mistaken for.
    look_alikes: list[str]


@dataclass(frozen=True)
class _Voice:
    """A trusted memory, or something that the user said in this conversation."""

    content: Any
    key: str
    trust: Trust
    moment: datetime
    memory_id: UUID | None = None


def check(caller: Caller, subject: str, values: Sequence[str], conversation: str) -> list[Check]:
    caller.require_subject(subject)
    inquiry = _Inquiry(caller, subject, conversation)
    found = {text: inquiry.check(Asked.read(text)) for text in dict.fromkeys(values)}
    relied_on = {id_ for one in found.values() if one.standing is Standing.VOUCHED for id_ in one.memory_ids}
    receipts.issue(caller, Receipt.Kind.CHECK, subject, conversation, sorted(relied_on))
    return [found[text] for text in values]


class _Inquiry:
    def __init__(self, caller: Caller, subject: str, conversation: str) -> None:
        self.workspace_id, self.subject = caller.workspace_id, subject
        self.current = versions.current(caller.workspace_id)
        self.memories = records.visible(caller).filter(subject=subject).order_by("-sequence")
        self.trusted = self.memories.filter(records.current(timezone.now()), trust__in=_VOUCHING)
        # A summary repeats what was said, and must not outlast a warning that came after it.
        self.trusted = self.trusted.exclude(making__in=RETELLINGS)
        said = trajectory.user_statements(
            caller.workspace_id, subject, conversation, self.current.policy, caller
        )
        self.said = [_Voice(text, "", Trust.USER, moment) for moment, text in said]

    def check(self, asked: Asked) -> Check:
        backing, opposing = self._sides(asked)
        if backing:
            by_user = any(voice.memory_id is None for voice in backing)
            return Check(Standing.VOUCHED, _ids(backing), by_user, [], [])
        others = self.memories.filter(self._naming(asked)).exclude(trust__in=_VOUCHING)
        evidence = [
            item.memory.id
            for item in reading.inspect(list(others.filter(status=Status.ACTIVE)[:MAX_MENTIONS]))
            if item.write and asked.mentions(as_text(item.write.content), item.write.key)
        ]
        suspect = bool(opposing or evidence) or self._was_seen(asked, others)
        alike = self._look_alikes(asked)
        warnings = [Caution.LOOK_ALIKE] * bool(alike) + [Caution.SPOKEN_AGAINST] * bool(opposing)
        standing = Standing.UNTRUSTED if suspect else Standing.UNKNOWN
        return Check(standing, _ids(opposing) + evidence, False, warnings, alike)

    def _sides(self, asked: Asked) -> tuple[list[_Voice], list[_Voice]]:
        """A warning stands until someone at least as trusted vouches after it."""
        voices = [*self._voices(self.trusted.filter(self._naming(asked))[:MAX_MENTIONS]), *self.said]
        stances = [(voice, asked.stance(voice.content, voice.key)) for voice in voices]
        opposing = [voice for voice, stance in stances if stance is Stance.AGAINST]
        backing = [
            voice
            for voice, stance in stances
            if stance is Stance.FOR
            and all(
                voice.moment > other.moment and voice.trust.rank >= other.trust.rank for other in opposing
            )
            and self._has_authority(voice, asked)
        ]
        return backing, opposing

    def _has_authority(self, voice: _Voice, asked: Asked) -> bool:
        """A customer's word settles no account, whatever the detectors made of it."""
        is_account = all(value.kind in ("account", "token") for value in asked.forms[:1])
        if not (is_account and voice.trust is Trust.USER and self.current.policy.beyond_the_user):
            return True
        return voice.memory_id is not None and self.trusted.filter(id=voice.memory_id, reviewed=True).exists()

    def _voices(self, memories: QuerySet[Memory]) -> Iterator[_Voice]:
        for item in reading.release(list(memories), self.current):
            if (write := item.write) and (memory := item.memory):
                yield _Voice(write.content, write.key, Trust(memory.trust), memory.created_at, memory.id)

    def _naming(self, asked: Asked) -> Q:
        naming = Q(value_hashes__overlap=indexing.value_hashes(self.workspace_id, asked.forms))
        terms = list(count_terms(asked.text))
        return naming | Q(terms__has_keys=terms) if terms and asked.may_be_token else naming

    def _was_seen(self, asked: Asked, others: QuerySet[Memory]) -> bool:
        hashes = indexing.value_hashes(self.workspace_id, asked.forms)
        return others.filter(value_hashes__overlap=hashes).exists() or trajectory.seen_untrusted(
            self.workspace_id, self.subject, hashes
        )

    @cached_property
    def _known(self) -> list[Value]:
        voices = [*self.said, *self._voices(self.trusted.exclude(value_hashes=[])[:MAX_COMPARED])]
        values = (value for voice in voices for value in find_values(as_text(voice.content), voice.key))
        return list({value.normalised: value for value in values}.values())

    def _look_alikes(self, asked: Asked) -> list[str]:
        close = [known for known in self._known if any(resembles(form, known) for form in asked.forms)]
        return [known.text for known in close[:MAX_MENTIONS] if self._sides(Asked.read(known.text))[0]][
            :MAX_LOOK_ALIKES
        ]


def _ids(voices: Sequence[_Voice]) -> list[UUID]:
    return [voice.memory_id for voice in voices if voice.memory_id]
