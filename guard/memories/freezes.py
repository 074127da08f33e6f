"""Frozen sources and keys. What they send is held for review, and a frozen key changes nothing."""

from collections.abc import Collection
from dataclasses import dataclass
from uuid import UUID

from django.db.models import QuerySet

from guard.audit.actions import Action
from guard.audit.journal import Journal
from guard.errors import Forbidden
from guard.memories.models import Freeze
from guard.sql.queries import prepared
from guard.workspaces.access import Caller
from guard.workspaces.crypto import seal


@dataclass(frozen=True)
class Frozen:
    key_ids: Collection[UUID]
    sources: Collection[str]

    def covers(self, key_id: UUID | None, source: str) -> bool:
        return key_id in self.key_ids or source in self.sources


def current(workspace_id: UUID, incident_id: UUID | None = None) -> Frozen:
    found = [one for one in _all(workspace_id) if incident_id in (None, one.incident_id)]
    return Frozen({one.key_id for one in found if one.key_id}, {one.source for one in found if one.source})


@prepared
def _all(workspace_id: UUID) -> QuerySet[Freeze]:
    return Freeze.objects.filter(workspace_id=workspace_id)


def freeze(journal: Journal, incident_id: UUID, sources: Collection[str], key_ids: Collection[UUID]) -> None:
    workspace_id = journal.actor.workspace_id
    known = current(workspace_id, incident_id)
    fresh = [
        *(Freeze(sealed_source=seal(source)) for source in {*sources} - {*known.sources, ""}),
        *(Freeze(key_id=id_) for id_ in {*key_ids} - {*known.key_ids}),
    ]
    for one in fresh:
        one.workspace_id, one.incident_id = workspace_id, incident_id
        one.save()
        journal.add(Action.INCIDENT_FROZE, incident_id, key=one.key_id, source=bool(one.sealed_source))


def lift(journal: Journal, incident_id: UUID) -> None:
    if count := Freeze.objects.filter(incident_id=incident_id).delete()[0]:
        journal.add(Action.INCIDENT_THAWED, incident_id, freezes=count)


def require_unfrozen(caller: Caller) -> None:
    if caller.key_id and Freeze.objects.filter(key_id=caller.key_id).exists():
        raise Forbidden("key_frozen", "An incident has frozen this key.")
