"""Store what a restore's plan lets in. The caller holds the subjects' locks, and no model runs here."""

from collections.abc import Sequence
from typing import Any

from django.db.models import Model
from django.utils import timezone

from guard.audit.actions import Action
from guard.audit.journal import Journal
from guard.exchange.formats.archive import Archive
from guard.exchange.restore_drafts import POINTERS, plain
from guard.exchange.restore_plan import Plan
from guard.intake import accepting, holding
from guard.memories import labelling, vault
from guard.memories.models import ConflictCase, Derivation, Edge, Memory, Passage, Settlement, Status
from guard.outbox.delivery import Topic, send
from guard.review import cases
from guard.review.models import Case, Ruling
from guard.screening.policy import Policy
from guard.screening.vocabulary import SourceClass
from guard.workspaces.models import ApiKey, Role, Space

BATCH = 500


def store(journal: Journal, archive: Archive, plan: Plan, space_names: Sequence[str], policy: Policy) -> None:
    memories = {one.memory.id: one.memory for one in plan.arrivals}
    standing = plan.present | memories
    _writers(journal, archive, plan)
    _insert(plan.consents, "granted_at")
    for consent in plan.consents:
        journal.add(Action.CONSENT_GRANTED, consent.id, data_class=consent.data_class, restored=True)
    spaces = {name: _space(journal, name) for name in space_names}
    for one in plan.as_history:
        one.memory.status, one.memory.retired_at = Status.SUPERSEDED, timezone.now()
    for one in plan.arrivals:
        memory = one.memory
        memory.space = spaces.get(one.record.space or "")
        _drop_loose_pointers(memory, standing)
        facts = {"status": memory.status, "trust": memory.trust, "source_class": memory.source_class}
        journal.add(Action.MEMORY_FROM_EXPORT, memory.id, classes=memory.classes or None, **facts)
    vault.store(contact for one in plan.arrivals for contact in one.draft.contacts)
    _insert(list(memories.values()), "created_at")
    Derivation.objects.bulk_create(plan.links, BATCH)
    Passage.objects.bulk_create((passage for one in plan.arrivals for passage in one.passages), BATCH)
    Edge.objects.bulk_create((edge for one in plan.arrivals for edge in one.edges), BATCH)
    for link in plan.links:
        if link.parent_id in plan.present:
            labelling.spread(journal, standing[link.child_id], standing[link.parent_id].classes)
    _conflicts(archive, plan, standing)
    _follow_up(journal, plan, policy)


def _insert(rows: Sequence[Model], dated: str) -> None:
    """Django stamps such a column as it inserts, so the recorded times are put back."""
    if not rows:
        return
    table, times = type(rows[0])._base_manager, [getattr(row, dated) for row in rows]
    table.bulk_create(rows, BATCH)
    for row, time in zip(rows, times, strict=True):
        setattr(row, dated, time)
    table.bulk_update(rows, [dated], BATCH)


def _space(journal: Journal, name: str) -> Space:
    space, created = Space.objects.get_or_create(workspace_id=journal.actor.workspace_id, name=name)
    if created:
        journal.add(Action.SPACE_CREATED, space.id, restored=True)
    return space


def _writers(journal: Journal, archive: Archive, plan: Plan) -> None:
    """Recall shares its places out by writer, and incidents trace by writer. So each gets a revoked key."""
    own = ApiKey.objects.filter(workspace_id=plan.ids.ours)
    wanted = {one.memory.credential_id for one in plan.arrivals} - set(own.values_list("id", flat=True))
    for writer in archive.writers:
        if (id_ := plan.ids.of(writer["id"])) not in wanted:
            continue
        standing_in = {
            "name": plain(writer["name"]),
            "prefix": "restored",
            # No secret has this digest.
            "digest": f"restored:{id_}",
            "role": Role.AGENT,
            "max_source": SourceClass.UNKNOWN,
            "revoked_at": timezone.now(),
        }
        if own.get_or_create(id=id_, workspace_id=plan.ids.ours, defaults=standing_in)[1]:
            journal.add(
                Action.KEY_CREATED, id_, role=Role.AGENT, max_source=SourceClass.UNKNOWN, restored=True
            )
            journal.add(Action.KEY_REVOKED, id_)


def _drop_loose_pointers(memory: Memory, standing: dict[Any, Memory]) -> None:
    for name in POINTERS:
        other = standing.get(getattr(memory, f"{name}_id"))
        if not other or (other.subject != memory.subject and name != "resembles"):
            setattr(memory, f"{name}_id", None)


def _conflicts(archive: Archive, plan: Plan, standing: dict[Any, Memory]) -> None:
    ids, found, steps = plan.ids, [], []
    for record in archive.conflicts:
        old, new = (standing.get(ids.of(record[side])) for side in ("old", "new"))
        if not (old and new) or old.subject != new.subject or {old.id, new.id} <= plan.present.keys():
            continue
        merges = [standing.get(ids.optional(one["merged"])) for one in (record, *record["settlements"])]
        merged, *earlier = (one.id if one and one.subject == old.subject else None for one in merges)
        case = ConflictCase(
            id=ids.of(record["id"]),
            workspace_id=ids.ours,
            subject=old.subject,
            old_id=old.id,
            new_id=new.id,
            merged_id=merged,
            own_series=ids.optional(record["own_series"]) or new.id,
            **{name: record[name] for name in ("confidence", "resolution", "created_at")},
        )
        found.append(case)
        steps += [
            Settlement(
                case=case,
                merged_id=merged_id,
                **{name: step[name] for name in ("resolution", "ground", "created_at", "undone_at")},
                **{name: plain(step[name]) for name in ("decider_name", "undone_by_name")},
            )
            for step, merged_id in zip(record["settlements"], earlier, strict=True)
        ]
    _insert(found, "created_at")
    _insert(steps, "created_at")


def _follow_up(journal: Journal, plan: Plan, policy: Policy) -> None:
    """Held memories get their cases, and pending ones their turn with a worker."""
    deleted = []
    for one in plan.arrivals:
        memory = one.memory
        is_deleted = (memory.status, memory.status_before_deletion) == (Status.DELETED, Status.QUARANTINED)
        if memory.status == Status.QUARANTINED or is_deleted:
            holding.ask(journal, memory, one.draft.cleared, policy)
            deleted += [memory.id] * is_deleted
    # Undoing the deletion opens this case again.
    if withdrawn := list(Case.objects.filter(target_id__in=deleted)):
        cases.close(journal, withdrawn, Ruling.WITHDRAWN)
    pending = [one.draft for one in plan.arrivals if one.memory.status == Status.PENDING]
    for chunk in accepting.chunks(pending, lambda draft: draft.size):
        send(plan.ids.ours, Topic.SETTLE, [draft.memory.id for draft in chunk])
