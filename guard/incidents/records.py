"""Look incidents up, and keep what a trace found."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import replace
from datetime import datetime
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import Count, QuerySet
from django.utils import timezone

from guard.conversations.models import Receipt, Turn
from guard.errors import Conflict, NotFound
from guard.incidents import seeds, tracing
from guard.incidents.models import Incident, Item, Kind, Role
from guard.memories.models import Derivation, Freeze, Memory
from guard.skills.models import Version
from guard.workspaces.access import Caller

TABLES: dict[Kind, Any] = {
    Kind.MEMORY: Memory,
    Kind.SKILL: Version,
    Kind.TURN: Turn,
    Kind.TOOL_CALL: Turn,
    Kind.READ: Receipt,
}


def visible(caller: Caller) -> QuerySet[Incident]:
    """An incident crosses subjects, so a scoped key knows of none."""
    incidents = Incident.objects.filter(workspace_id=caller.workspace_id)
    return incidents.none() if caller.subjects else incidents


def get(caller: Caller, incident_id: UUID) -> Incident:
    if incident := visible(caller).filter(id=incident_id).first():
        return incident
    raise NotFound("incident")


def changeable(caller: Caller, incident_id: UUID) -> Incident:
    if (incident := get(caller, incident_id)).closed_at:
        raise Conflict("incident_closed", "This incident is closed. Reopen it first.")
    return incident


def lock(incident: Incident) -> Incident:
    return Incident.objects.select_for_update(no_key=True).get(id=incident.id)


def chosen(incident: Incident, kind: Kind) -> list[UUID]:
    rows = incident.items.filter(kind=kind, chosen=True).order_by("at", "id")
    return list(rows.values_list("target_id", flat=True))


def freezes(incident: Incident) -> QuerySet[Freeze]:
    return Freeze.objects.filter(incident_id=incident.id).select_related("key").order_by("id")


def counts(incidents: Collection[Incident]) -> dict[UUID, dict[str, int]]:
    """For each: what a rollback takes, what was only exposed, and how many reads and tool calls followed."""
    found = {
        one.id: dict.fromkeys(("memories", "skills", "turns", "exposed", "reads", "tool_calls"), 0)
        for one in incidents
    }
    names = {Kind.MEMORY: "memories", Kind.SKILL: "skills", Kind.TURN: "turns"}
    rows = Item.objects.filter(incident__in=incidents).values_list("incident_id", "kind", "role", "chosen")
    for id_, kind, role, is_chosen, count in rows.annotate(Count("id")):
        if kind not in names:
            found[id_][f"{kind}s"] += count
        elif is_chosen or role == Role.EXPOSED:
            found[id_][names[Kind(kind)] if is_chosen else "exposed"] += count
    return found


def retrace(incident: Incident) -> None:
    """Bring the lineage up to date. It is slow: call it outside a transaction."""
    ticked = incident.items.filter(ticked=True).values_list("target_id", "kind")
    found = tracing.trace(
        incident.workspace_id, _bounded(incident), {id_: Kind(kind) for id_, kind in ticked}
    )
    frozen = _from_frozen(incident)
    for id_, kind in frozen.items():
        found.nodes.setdefault(id_, tracing.Node(kind, Role.FROZEN))
    moments = _moments(found.nodes)
    with transaction.atomic():
        incident = lock(incident)
        # Retention may have removed the receipt that led to something, and that must not let it go.
        held = list(incident.items.filter(by_default=True).exclude(applied="").values_list("id", flat=True))
        # What else is no longer reached, as when a tick is taken back, is no longer taken.
        incident.items.update(by_default=False, from_frozen=False)
        store(incident, found.nodes, moments, frozen)
        incident.items.filter(id__in=held, by_default=False).update(by_default=True)
        incident.traced_at, incident.uncompared = timezone.now(), found.uncompared
        incident.save(update_fields=["traced_at", "uncompared"])


def _bounded(incident: Incident) -> seeds.Seeds:
    """A filter must not take later, good writes. Only a source is followed on, until the rollback."""
    asked = seeds.Seeds.unsealed(incident.sealed_seeds)
    end = (incident.rolled_back_at or timezone.now()) if asked.source else incident.created_at
    return replace(asked, until=min(asked.until or end, end)) if asked.has_filter else asked


def store(
    incident: Incident,
    nodes: Mapping[UUID, tracing.Node],
    moments: Mapping[UUID, datetime],
    frozen: Collection[UUID] = (),
) -> None:
    items = [
        Item(
            incident=incident,
            kind=node.kind,
            target_id=id_,
            role=node.role,
            parent_id=node.parent,
            basis=node.basis,
            at=moments[id_],
            by_default=node.by_default,
            from_frozen=id_ in frozen,
        )
        for id_, node in nodes.items()
        if id_ in moments
    ]
    Item.objects.bulk_create(
        items,
        batch_size=2000,
        update_conflicts=True,
        unique_fields=["incident", "target_id"],
        update_fields=["role", "parent_id", "basis", "by_default", "from_frozen"],
    )


def _moments(nodes: Mapping[UUID, tracing.Node]) -> dict[UUID, datetime]:
    by_table = defaultdict(list)
    for id_, node in nodes.items():
        by_table[TABLES[node.kind]].append(id_)
    rows = (
        table.objects.filter(id__in=ids).values_list("id", "created_at") for table, ids in by_table.items()
    )
    return dict(row for found in rows for row in found)


def _from_frozen(incident: Incident) -> dict[UUID, Kind]:
    """What came before each freeze. What comes after it is held as it arrives."""
    found: dict[UUID, Kind] = {}
    for freeze in freezes(incident):
        asked = seeds.Seeds(source=freeze.source, key_id=freeze.key_id, until=freeze.created_at)
        named = seeds.resolve(incident.workspace_id, asked)
        found |= dict.fromkeys(named.memories.values_list("id", flat=True), Kind.MEMORY)
        found |= dict.fromkeys(named.skills.values_list("id", flat=True), Kind.SKILL)
        turns = Turn.objects.filter(credential=freeze.key, expired=False) if freeze.key else named.turns
        found |= dict.fromkeys(turns.values_list("id", flat=True), Kind.TURN)
    memories = {id_ for id_, kind in found.items() if kind is Kind.MEMORY}
    quoting = Derivation.objects.filter(basis=Derivation.Basis.QUOTED)
    while (
        memories := set(quoting.filter(parent__in=memories).values_list("child_id", flat=True)) - found.keys()
    ):
        found |= dict.fromkeys(memories, Kind.MEMORY)
    return found
