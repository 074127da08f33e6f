"""Decide what of an export may enter a workspace as it stands now. What is there already always wins."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any
from uuid import UUID

from django.db.models import Q

from guard.audit.models import Event
from guard.exchange.formats.archive import Archive
from guard.exchange.restore_drafts import Arrival, Ids, plain
from guard.intake import relapses
from guard.intake.tracing import Trace
from guard.memories.models import WITHDRAWN, Derivation, Memory, Status
from guard.screening.classes import NEEDS_CONSENT
from guard.workspaces.access import Caller
from guard.workspaces.models import Consent

CHUNK = 500
# No reviewer or deleter can make these active, and a pending write has the guard before it.
_HARMLESS = (*WITHDRAWN, Status.BLOCKED, Status.REJECTED, Status.PENDING)


class Cause(StrEnum):
    """Why a memory is left out."""

    ERASED = "erased in this workspace, or made from what was"
    INCIDENT = "frozen, suspended or revoked by an incident in this workspace, or made from what was"
    WITHDRAWN = "quoting a memory that is deleted or held in this workspace"
    NO_CONSENT = "private chat whose subject's consent is withdrawn or not on record"
    TOO_LARGE = "too large to be stored or redacted"


@dataclass
class Plan:
    ids: Ids
    # What will be stored, oldest first.
    arrivals: list[Arrival]
    # Those of the file's memories, and of the memories that it points to, which are here already.
    present: dict[UUID, Memory]
    links: list[Derivation]
    consents: list[Consent]
    left_out: list[tuple[Arrival, Cause]]
    # Active in the file, but another memory has their place.
    as_history: list[Arrival] = field(default_factory=list)


def make(caller: Caller, archive: Archive, ids: Ids, arrivals: Sequence[Arrival]) -> Plan:
    """It holds only while the subjects are locked."""
    links = [
        Derivation(child_id=ids.of(link["child"]), parent_id=ids.of(link["parent"]), basis=link["basis"])
        for link in archive.links
        if link["child"] != link["parent"]
    ]
    named = {ids.of(record.id) for record in archive.memories}
    named.update(id_ for link in links for id_ in (link.child_id, link.parent_id))
    named.update(id_ for one in arrivals for id_ in (one.memory.resembles_id, one.memory.replaces_id) if id_)
    known = Memory.objects.only("workspace_id", "subject", "status", "verdict", "reviewed", "classes")
    here = known.filter(workspace_id=caller.workspace_id).in_bulk(named)
    fresh = {one.memory.id: one for one in arrivals if one.memory.id not in here}
    consents = _new_consents(archive, ids)
    causes = dict.fromkeys(_gone(caller.workspace_id, named - here.keys()), Cause.ERASED)
    for id_, cause in _refused(caller.workspace_id, list(fresh.values()), links, here, consents):
        causes.setdefault(id_, cause)
    _spread(causes, fresh, links)
    plan = Plan(
        ids,
        arrivals=[one for id_, one in fresh.items() if id_ not in causes],
        present={id_: memory for id_, memory in here.items() if caller.covers(memory.subject)},
        links=[],
        consents=consents,
        left_out=[(one, causes[id_]) for id_, one in fresh.items() if id_ in causes],
    )
    arriving = {one.memory.id for one in plan.arrivals}
    standing = arriving | plan.present.keys()
    for link in links:
        if (ends := {link.child_id, link.parent_id}) <= standing and not ends.isdisjoint(arriving):
            plan.links.append(link)
    plan.as_history = _without_a_place(caller.workspace_id, plan.arrivals)
    return plan


def _gone(workspace_id: UUID, absent: Collection[UUID]) -> set[UUID]:
    """Only erasure removes a row, and the audit chain keeps the id of every row that there was."""
    events = Event.objects.filter(workspace_id=workspace_id, target_id__in=absent)
    return set(filter(None, events.values_list("target_id", flat=True)))


def _new_consents(archive: Archive, ids: Ids) -> list[Consent]:
    """A subject who has answered here, either way, or who was erased here, is not answered for."""
    answered = Consent.objects.filter(
        workspace_id=ids.ours, subject__in=[one["subject"] for one in archive.consents]
    )
    settled = set(answered.values_list("subject", "data_class"))
    erased = _gone(ids.ours, [ids.of(one["id"]) for one in archive.consents])
    return [
        Consent(
            id=ids.of(one["id"]),
            workspace_id=ids.ours,
            subject=one["subject"],
            data_class=one["data_class"],
            granted_at=one["granted_at"],
            granted_by_name=plain(one["granted_by_name"]),
        )
        for one in archive.consents
        if (one["subject"], one["data_class"]) not in settled and ids.of(one["id"]) not in erased
    ]


def _refused(
    workspace_id: UUID,
    fresh: list[Arrival],
    links: list[Derivation],
    here: dict[UUID, Memory],
    consents: list[Consent],
) -> Iterator[tuple[UUID, Cause]]:
    standing = Consent.objects.filter(workspace_id=workspace_id, withdrawn_at=None)
    given = {*standing.values_list("subject", "data_class"), *((c.subject, c.data_class) for c in consents)}
    parents: dict[UUID, list[Derivation]] = defaultdict(list)
    for link in links:
        if link.parent_id in here:
            parents[link.child_id].append(link)
    for one in fresh:
        memory, sources = one.memory, [here[link.parent_id] for link in parents[one.memory.id]]
        classes = {*memory.classes, *(name for source in sources for name in source.classes)}
        if any((memory.subject, name) not in given for name in NEEDS_CONSENT & classes):
            yield memory.id, Cause.NO_CONSENT
        if one.lost_text:
            yield memory.id, Cause.TOO_LARGE
    usable = [one for one in fresh if one.memory.status not in _HARMLESS]
    for chunk in (usable[start : start + CHUNK] for start in range(0, len(usable), CHUNK)):
        labels = {one.memory.id: one.draft.cleared.source for one in chunk}
        lineage = [link for id_ in labels for link in parents[id_]]
        found = relapses.findings(
            workspace_id, [one.memory for one in chunk], labels, [Trace(derivations=lineage)]
        )
        yield from ((id_, Cause.INCIDENT) for id_, findings in found.items() if findings)
        for link in lineage:
            if link.basis == Derivation.Basis.QUOTED and here[link.parent_id].held:
                yield link.child_id, Cause.WITHDRAWN


def _spread(causes: dict[UUID, Cause], fresh: dict[UUID, Arrival], links: list[Derivation]) -> None:
    """What was made from a memory that stays out, or repeats it, stays out with it."""
    children: dict[UUID | None, list[UUID]] = defaultdict(list)
    for link in links:
        children[link.parent_id].append(link.child_id)
    for id_, one in fresh.items():
        children[one.memory.duplicate_of_id].append(id_)
    waiting = list(causes)
    while waiting:
        parent = waiting.pop()
        for child in children[parent]:
            if child in fresh and child not in causes:
                causes[child] = causes[parent]
                waiting.append(child)


def _without_a_place(workspace_id: UUID, arrivals: list[Arrival]) -> list[Arrival]:
    """The rule of `lifecycle.occupant`. Among the file's own memories, the latest has the place."""
    active = [one for one in arrivals if one.memory.status == Status.ACTIVE]
    alike = Q(key__in={one.memory.key for one in active} - {""})
    alike |= Q(content_hash__in={one.memory.content_hash for one in active})
    alike |= Q(series__in={one.memory.series for one in active})
    rows = Memory.objects.filter(alike, workspace_id=workspace_id, status=Status.ACTIVE)
    columns = rows.values_list("subject", "space__name", "key", "content_hash", "series")
    theirs = {place for row in columns for place in _places(*row)}
    ours, displaced = set(), []
    for one in reversed(active):
        memory = one.memory
        places = _places(memory.subject, one.record.space, memory.key, memory.content_hash, memory.series)
        if places[0] in ours or not theirs.isdisjoint(places):
            displaced.append(one)
        ours.add(places[0])
    return displaced[::-1]


def _places(
    subject: str, space: str | None, key: str, content_hash: str, series: UUID
) -> list[tuple[Any, ...]]:
    """The first is the one that a constraint holds."""
    return [(subject, space, key)] if key else [(subject, space, "", mark) for mark in (content_hash, series)]
