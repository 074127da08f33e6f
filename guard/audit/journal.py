"""Transactions that carry their own audit events."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any
from uuid import UUID

from django.db import DatabaseError, transaction

from guard.audit import chain
from guard.audit.actions import Action
from guard.audit.models import Event
from guard.errors import Refusal

Fact = str | int | bool | UUID | Sequence[str] | None

_CODE = re.compile(r"[A-Za-z0-9_.:-]{0,64}")


class ActorKind(StrEnum):
    KEY = "key"
    MEMBER = "member"
    OPERATOR = "operator"
    SERVER = "server"


@dataclass(frozen=True)
class Actor:
    workspace_id: UUID
    kind: ActorKind = ActorKind.SERVER
    id: UUID | None = None


@dataclass
class Journal:
    """Functions that change state take one of these, so a change cannot commit without its event."""

    actor: Actor
    events: list[Event] = field(default_factory=list)

    def add(self, action: Action, target_id: UUID | None = None, **facts: Fact) -> None:
        self.events.append(
            Event(
                workspace_id=self.actor.workspace_id,
                action=action.value,
                actor_kind=self.actor.kind.value,
                actor_id=self.actor.id,
                target_id=target_id,
                data={name: _opaque(fact) for name, fact in facts.items() if fact is not None},
            )
        )


@contextmanager
def audited(actor: Actor) -> Iterator[Journal]:
    """Open a transaction, and append the journal's events just before it commits."""
    journal = Journal(actor)
    with transaction.atomic():
        yield journal
        if journal.events:
            chain.append(actor.workspace_id, journal.events)


def record(actor: Actor, action: Action, target_id: UUID | None = None, **facts: Fact) -> None:
    """Record an event that goes with no other change, such as a refusal."""
    with audited(actor) as journal:
        journal.add(action, target_id, **facts)


def record_refusal(actor: Actor, refusal: Refusal, route: str | None) -> None:
    # The refusal stands even when the database cannot take its event.
    with suppress(DatabaseError):
        record(actor, Action.REQUEST_REFUSED, code=refusal.code, status=refusal.status, route=route)


def _opaque(fact: Fact) -> Any:
    """Events can never be erased, so only ids, numbers and codes get in."""
    if isinstance(fact, int):
        return fact
    if isinstance(fact, list | tuple):
        return [_opaque(item) for item in fact]
    if not _CODE.fullmatch(code := str(fact)):
        raise ValueError("An audit event takes ids, numbers and codes, never text.")
    return code
