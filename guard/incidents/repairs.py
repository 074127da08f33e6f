"""Bring back what the poison displaced, take away the weight that it lent, and undo both."""

from collections.abc import Collection, Iterator
from typing import Any
from uuid import UUID

from django.db.models import Q, QuerySet

from guard.audit.actions import Action
from guard.audit.journal import Journal
from guard.incidents.models import Incident, Item, Kind, Repair
from guard.memories import lifecycle, tiers
from guard.memories.models import Archival, ConflictCase, Making, Memory, Promotion, Resolution, Status
from guard.outbox.delivery import Topic, send
from guard.skills import lifecycle as skill_lifecycle
from guard.skills import records as skills
from guard.skills.models import SkillStatus, Version

_IN_PLACE = (Status.ACTIVE, Status.ARCHIVED)


def displaced_memories(incident: Incident) -> list[Memory]:
    """What the chosen memories replaced, outranked or stood in for. The strongest claim comes first."""
    going = _going(incident, Kind.MEMORY)
    line = _line(Memory.objects.all(), _in_place(Memory.objects.all(), incident, Kind.MEMORY), going)
    poison = [id_ for id_, passed in line.items() if passed]
    settled = ConflictCase.objects.exclude(resolution__in=[Resolution.OPEN, Resolution.KEEP_BOTH])
    replaced = (
        Q(id__in=line)
        | Q(id__in=settled.filter(old__in=poison, resolution=Resolution.KEEP_OLD).values("new"))
        | Q(id__in=settled.filter(new__in=poison, resolution=Resolution.KEEP_NEW).values("old"))
        | Q(id__in=_sources(poison, Making.MERGE))
    )
    compacted = Q(
        status=Status.ARCHIVED, archival=Archival.COMPACTED, id__in=_sources(poison, Making.COMPACTION)
    )
    rows = Memory.objects.defer("terms").filter(
        (replaced & Q(status=Status.SUPERSEDED)) | compacted, duplicate_of=None
    )
    texts = set(Memory.objects.filter(id__in=poison).values_list("content_hash", flat=True))
    # An earlier version with the poison's own words is the poison, unless someone stands behind it.
    fit = [one for one in rows if one.id not in going and (one.vouches or one.content_hash not in texts)]
    unticked = incident.items.filter(ticked=False).values("target_id")
    fit += Memory.objects.filter(id__in=unticked, duplicate_of__in=poison, status=Status.SUPERSEDED)
    readable = [memory for memory in fit if not memory.held]
    return sorted(readable, key=lambda memory: (memory.trust_rank, memory.stated_at), reverse=True)


def displaced_skills(incident: Incident) -> list[Version]:
    versions, going = skills.of_workspace(incident.workspace_id), _going(incident, Kind.SKILL)
    line = _line(versions, _in_place(versions, incident, Kind.SKILL), going)
    return list(versions.filter(id__in=line.keys() - going, status=SkillStatus.SUPERSEDED))


def make(journal: Journal, incident: Incident, name: str) -> None:
    """A later write that has taken a place keeps it."""
    done = []
    for memory in displaced_memories(incident):
        before = {
            "status": memory.status,
            "archival": memory.archival,
            "repeats": str(memory.duplicate_of_id or ""),
        }
        memory.duplicate_of = None
        if lifecycle.fill_place(journal, memory):
            if before["repeats"]:
                send(memory.workspace_id, Topic.EMBED, [memory.id])
            done.append(Repair(kind=Repair.Kind.MEMORY_RETURNED, target_id=memory.id, before=before))
    for version in displaced_skills(incident):
        if not skills.live(version):
            skill_lifecycle.bring_back(journal, version, name)
            done.append(Repair(kind=Repair.Kind.SKILL_RETURNED, target_id=version.id, before={}))
    done += _weaken(journal, incident)
    for repair in done:
        repair.incident = incident
    Repair.objects.bulk_create(done)


def undo(journal: Journal, incident: Incident) -> None:
    """What has changed again since is left as it is."""
    done = list(incident.repairs.order_by("-id"))
    ids = [repair.target_id for repair in done]
    memories, versions = Memory.objects.defer("terms").in_bulk(ids), Version.objects.in_bulk(ids)
    for repair in done:
        memory, version = memories.get(repair.target_id), versions.get(repair.target_id)
        if version and version.status == SkillStatus.ACTIVE:
            skill_lifecycle.leave(journal, version, SkillStatus.SUPERSEDED)
        elif memory and repair.kind == Repair.Kind.MEMORY_WEAKENED:
            _reweigh(
                journal, memory, memory.reinforcements + repair.before["lost"], repair.before["promotion"]
            )
        elif memory and memory.status == Status.ACTIVE and repair.before["archival"]:
            lifecycle.archive(journal, memory, Archival(repair.before["archival"]))
        elif memory and memory.status == Status.ACTIVE:
            original = repair.before["repeats"]
            memory.duplicate_of = Memory.objects.filter(id=original).first() if original else None
            lifecycle.supersede(journal, memory)
    incident.repairs.all().delete()


def _going(incident: Incident, kind: Kind) -> set[UUID]:
    return set(incident.items.filter(kind=kind, chosen=True).values_list("target_id", flat=True))


def _in_place(rows: QuerySet[Any], incident: Incident, kind: Kind) -> set[UUID]:
    """The chosen ones that hold a place, or left it with no successor."""
    chosen = incident.items.filter(kind=kind, chosen=True).values("target_id")

    def had(*statuses: str) -> Q:
        taken = Item.objects.filter(target_id__in=chosen, status_before__in=statuses)
        return Q(status__in=statuses) | Q(id__in=taken.values("target_id"))

    placed = had(*_IN_PLACE, Status.QUARANTINED)
    if kind is Kind.MEMORY:
        placed |= Q(status_before_deletion__in=_IN_PLACE)
    return set(rows.filter(placed, id__in=chosen).values_list("id", flat=True))


def _line(rows: QuerySet[Any], heads: Collection[UUID], going: Collection[UUID]) -> dict[UUID, bool]:
    """Go back through what each replaced, past poison, to the first that is none. Poison maps to True."""
    line: dict[UUID, bool] = {}
    while heads:
        found = list(rows.filter(id__in=heads).values_list("id", "status", "replaces_id"))
        line |= {id_: id_ in going or status == Status.REVOKED for id_, status, _ in found}
        heads = {earlier for id_, _, earlier in found if line[id_] and earlier and earlier not in line}
    return line


def _sources(ids: Collection[UUID], making: Making) -> QuerySet[Memory, Any]:
    return Memory.objects.filter(child_links__child__in=ids, child_links__child__making=making).values("id")


def _weaken(journal: Journal, incident: Incident) -> Iterator[Repair]:
    revoked = incident.items.filter(applied=Status.REVOKED).values("target_id")
    propped = Memory.objects.defer("terms").filter(repeats__in=revoked).exclude(status=Status.REVOKED)
    for memory in propped.distinct():
        standing = memory.repeats.filter(trust=memory.trust).exclude(status=Status.REVOKED).count()
        lost, promotion = max(memory.reinforcements - standing, 0), memory.promotion
        unearned = promotion == Promotion.PROMOTED and not tiers.is_recurring(memory)
        if lost or unearned:
            _reweigh(journal, memory, memory.reinforcements - lost, "" if unearned else promotion)
            before = {"lost": lost, "promotion": promotion}
            yield Repair(kind=Repair.Kind.MEMORY_WEAKENED, target_id=memory.id, before=before)


def _reweigh(journal: Journal, memory: Memory, reinforcements: int, promotion: str) -> None:
    memory.reinforcements, memory.promotion = reinforcements, promotion
    memory.tier = tiers.tier_of(memory)
    memory.save(update_fields=["reinforcements", "promotion", "tier"])
    journal.add(Action.MEMORY_ADJUSTED, memory.id, reinforcements=reinforcements, tier=int(memory.tier))
