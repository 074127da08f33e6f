"""Put an incident's targets in the state that its switches and ticks call for, in one transaction.

Every step of an incident ends here, so each can be repeated, and undone by turning its switch back.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from uuid import UUID

from django.db.models import Exists, OuterRef, Q, QuerySet

from guard.audit.journal import Journal
from guard.conversations.models import Turn
from guard.incidents import lineage, records, repairs, tracing
from guard.incidents.models import Basis, Incident, Item, Kind, Role
from guard.intake import holding
from guard.memories import withdrawing
from guard.memories.locks import hold_off_erasure, lock_subjects
from guard.memories.models import Memory, Status
from guard.outbox.delivery import Topic, send
from guard.policy import versions
from guard.review import cases
from guard.review.models import OPEN, Case, Ruling
from guard.skills import lifecycle as skill_lifecycle
from guard.skills import records as skills
from guard.skills.models import SkillStatus, Version

# No read returns these, and only a person can change that.
_LEFT_ALONE = (Status.BLOCKED, Status.REJECTED, SkillStatus.CHANGES_REQUESTED, SkillStatus.WITHDRAWN)
_STRENGTH = ("", Status.SUSPENDED, Status.REVOKED)
_STANDING = "standing"


@dataclass(frozen=True, slots=True)
class _Move:
    id: UUID
    kind: str
    before: str
    after: str
    # No incident has a hold on it any more.
    released: bool


def take_locks(incident: Incident) -> Incident:
    """Call it first in the transaction. Returns the incident as it stands."""
    hold_off_erasure(incident.workspace_id)
    targets = Item.objects.filter(incident__in=[incident, *_overlapping(incident)]).values("target_id")
    subjects = Memory.objects.filter(id__in=targets).values_list("subject", flat=True).distinct()
    names = Version.objects.filter(id__in=targets).values_list("name", flat=True)
    lock_subjects(incident.workspace_id, [*subjects, *map(skills.lock_name, names)])
    return records.lock(incident)


def reconcile(journal: Journal, incident: Incident, name: str) -> None:
    _complete(incident)
    items = list(incident.items.filter(kind__in=tracing.REVOCABLE))
    statuses = _statuses(items)
    present = [item for item in items if item.target_id in statuses]
    changing = [item for item in present if item.applied != _wanted(incident, item, statuses)]
    # The place that a revoked memory takes back must be empty again first.
    if any(item.applied == Status.REVOKED for item in changing):
        repairs.undo(journal, incident)
        statuses = _statuses(items)
    moves = _plan(incident, changing, statuses)
    _move_memories(journal, [move for move in moves if move.kind == Kind.MEMORY], name)
    _move_skills(journal, [move for move in moves if move.kind == Kind.SKILL], name)
    for released in (True, False):
        turns = [move.id for move in moves if move.kind == Kind.TURN and move.released is released]
        Turn.objects.filter(id__in=turns).update(withheld=not released)
    if changing and incident.rolled_back_at:
        repairs.make(journal, incident, name)
    # What this one had brought back, or had kept from coming back, may be another's to bring back now.
    for other in _overlapping(incident) if any(item.applied for item in changing) else ():
        repairs.make(journal, other, name)


def _overlapping(incident: Incident) -> QuerySet[Incident]:
    """The other rolled-back incidents that took one of its targets, or what replaced one."""
    targets = incident.items.values("target_id")
    successors = Memory.objects.filter(replaces__in=targets).values("id")
    others = Incident.objects.filter(workspace_id=incident.workspace_id).exclude(id=incident.id)
    taken = Item.objects.filter(
        Q(target_id__in=targets) | Q(target_id__in=successors), applied=Status.REVOKED
    )
    rolled_back = others.exclude(rolled_back_at=None)
    return rolled_back.filter(Exists(taken.filter(incident=OuterRef("id"))))


def _complete(incident: Incident) -> None:
    """Add what was derived since the trace. What quotes a chosen memory cannot stay, whoever unticks it."""
    links = lineage.memories_from(records.chosen(incident, Kind.MEMORY))
    known = set(incident.items.values_list("target_id", flat=True))
    fresh = {
        link.child: tracing.Node(Kind.MEMORY, Role.DERIVED, link.parent, link.basis, by_default=True)
        for link in reversed(links)
        if link.child not in known
    }
    records.store(incident, fresh, dict(Memory.objects.filter(id__in=fresh).values_list("id", "created_at")))
    going = set(records.chosen(incident, Kind.MEMORY))
    kept = [link for link in links if link.basis is Basis.QUOTED and link.child not in going]
    while forced := {link.child for link in kept if link.parent in going} - going:
        incident.items.filter(target_id__in=forced).update(ticked=True)
        going |= forced


def _statuses(items: Sequence[Item]) -> dict[UUID, str]:
    """What has been erased is left out."""
    ids = {kind: [item.target_id for item in items if item.kind == kind] for kind in tracing.REVOCABLE}
    turns = Turn.objects.filter(id__in=ids[Kind.TURN]).values_list("id", flat=True)
    return {
        **dict(Memory.objects.filter(id__in=ids[Kind.MEMORY]).values_list("id", "status")),
        **dict(Version.objects.filter(id__in=ids[Kind.SKILL]).exclude(texts={}).values_list("id", "status")),
        **dict.fromkeys(turns, _STANDING),
    }


def _wanted(incident: Incident, item: Item, statuses: Mapping[UUID, str]) -> str:
    if statuses[item.target_id] in _LEFT_ALONE:
        return ""
    if item.chosen and incident.rolled_back_at:
        return Status.REVOKED
    return Status.SUSPENDED if item.from_frozen or (item.chosen and incident.isolated_at) else ""


def _plan(incident: Incident, changing: Sequence[Item], statuses: Mapping[UUID, str]) -> list[_Move]:
    """Record the new state of each item. Where incidents overlap, the strictest holds."""
    elsewhere = Item.objects.filter(target_id__in=[item.target_id for item in changing]).exclude(applied="")
    others = defaultdict(list)
    for other in elsewhere.exclude(incident=incident):
        others[other.target_id].append(other)
    moves, updates = [], defaultdict(list)
    for item in changing:
        now, wanted = statuses[item.target_id], _wanted(incident, item, statuses)
        holders = others[item.target_id]
        original = next((one.status_before for one in (item, *holders) if one.applied), now)
        strictest = max([wanted, *(one.applied for one in holders)], key=_STRENGTH.index)
        updates[wanted, original if wanted else ""].append(item.id)
        moves.append(_Move(item.target_id, item.kind, now, strictest or original, released=not strictest))
    for (applied, before), ids in updates.items():
        Item.objects.filter(id__in=ids).update(applied=applied, status_before=before)
    return moves


def _move_memories(journal: Journal, moves: Sequence[_Move], name: str) -> None:
    taken = [move for move in moves if not move.released]
    waiting = Case.objects.select_for_update().filter(target_id__in=[move.id for move in taken], status=OPEN)
    if withdrawn := list(waiting):
        cases.close(journal, withdrawn, Ruling.WITHDRAWN, name)
    for status in (Status.SUSPENDED, Status.REVOKED):
        withdrawing.withdraw(
            journal, {move.id: move.before for move in taken if move.after == status}, status
        )
    released = {move.id: move.after for move in moves if move.released}
    withdrawing.put_back(journal, released)
    _resume(journal, released)


def _resume(journal: Journal, released: Mapping[UUID, str]) -> None:
    """What waited for a worker or a reviewer waits again."""
    workspace_id = journal.actor.workspace_id
    if pending := [id_ for id_, status in released.items() if status == Status.PENDING]:
        send(workspace_id, Topic.SETTLE, pending)
    held = [id_ for id_, status in released.items() if status == Status.QUARANTINED]
    withdrawn = Case.objects.filter(target_id__in=held, kind=Case.Kind.WRITE, status=Ruling.WITHDRAWN)
    policy = versions.current(workspace_id).policy
    for case in withdrawn.order_by("target_id", "-decided_at").distinct("target_id"):
        cases.reopen(journal, case, holding.expiry(case.stakes, policy))


def _move_skills(journal: Journal, moves: Sequence[_Move], name: str) -> None:
    found = skills.of_workspace(journal.actor.workspace_id).in_bulk([move.id for move in moves])
    for move in sorted(moves, key=lambda move: move.released):
        version, status = found[move.id], SkillStatus(move.after)
        if status is SkillStatus.ACTIVE and not skills.live(version):
            skill_lifecycle.bring_back(journal, version, name)
        elif status != version.status:
            in_place = SkillStatus.SUPERSEDED if status is SkillStatus.ACTIVE else status
            skill_lifecycle.leave(journal, version, in_place, name)
        if status is SkillStatus.PENDING:
            send(version.workspace_id, Topic.GATE, [version.id])
