"""Changes of a memory's status. An incident's are in `withdrawing`. Callers hold the subject's lock."""

from enum import Enum, auto
from typing import Any
from uuid import UUID

from django.db.backends.postgresql.psycopg_any import DateTimeTZRange
from django.db.models import Max, Q, QuerySet
from django.utils import timezone

from classifier.vocabulary import Relation
from guard.audit.actions import Action
from guard.audit.journal import Journal
from guard.errors import Conflict
from guard.memories import labelling, records, tiers
from guard.memories.models import IN_AN_INCIDENT, RETELLINGS, WITHDRAWN, Archival, Making, Memory, Status
from guard.screening.decision import Outcome
from guard.screening.vocabulary import SourceClass, Trust, Verdict
from guard.sql import rows
from guard.sql.queries import prepared

DELETABLE = (Status.ACTIVE, Status.SUPERSEDED, Status.ARCHIVED, Status.QUARANTINED)


class Placement(Enum):
    NEW = auto()
    DUPLICATE = auto()
    REPLACEMENT = auto()
    OUTRANKED = auto()


def placement(memory: Memory, trust: Trust, current: Memory | None, *, reworded: bool = False) -> Placement:
    """How `memory`, at `trust`, stands to the active memory that has its place, or that it rewords."""
    if current is None:
        return Placement.NEW
    same = reworded or memory.content_hash == current.content_hash
    if trust.rank < current.trust_rank:
        # A class would hide the more trusted memory from its readers.
        is_repeat = same and not labelling.lacking(current, memory.classes)
        return Placement.DUPLICATE if is_repeat else Placement.OUTRANKED
    unchanged = same and _adds_nothing(memory, current) and trust.rank == current.trust_rank
    return Placement.DUPLICATE if unchanged else Placement.REPLACEMENT


def repeats(memory: Memory, current: Memory) -> bool:
    return memory.content_hash == current.content_hash and _adds_nothing(memory, current)


def _adds_nothing(memory: Memory, current: Memory) -> bool:
    """A new expiry date, or new metadata under a key, is an update that the caller expects to read back."""
    if labelling.lacking(current, memory.classes):
        return False
    # An agent that retells the user has their trust, but not their right to let a memory expire.
    may_expire = SourceClass(memory.source_class).rank >= SourceClass(current.source_class).rank
    same_expiry = memory.expires_at == current.expires_at or not may_expire
    is_update = bool(memory.key) or memory.series == current.series
    return same_expiry and (not is_update or memory.metadata == current.metadata)


def occupant(memory: Memory) -> Memory | None:
    """The other active memory under the same key or, with no key, with the same content or series."""
    if memory.key:
        return next(iter(_under_key(*records.place_of(memory), memory.key)), None)
    active = _without_key(*records.place_of(memory), memory.content_hash, memory.series)
    return max(active, key=lambda other: other.content_hash == memory.content_hash, default=None)


@prepared
def _under_key(*values: Any) -> QuerySet[Memory]:
    *place, key = values
    # The last condition lets the partial index serve every key.
    return records.beside_place(*place).filter(status=Status.ACTIVE, key=key).exclude(key="")


@prepared
def _without_key(*values: Any) -> QuerySet[Memory]:
    *place, content_hash, series = values
    active = records.beside_place(*place).filter(status=Status.ACTIVE, key="")
    return active.filter(Q(content_hash=content_hash) | Q(series=series))


def was_deleted(memory: Memory, trust: Trust) -> bool:
    """Whether this repeats a deleted memory that was more trusted, or is a tool's echo of a deleted one."""
    ids = _deleted_copies(*records.place_of(memory), memory.content_hash, ["", memory.key])
    return bool(ids) and Memory.objects.filter(deleted_against(memory, trust), id__in=ids).exists()


@prepared
def _deleted_copies(*values: Any) -> QuerySet[Memory, UUID]:
    *place, content_hash, keys = values
    copies = records.beside_place(*place).filter(content_hash=content_hash, key__any=keys)
    return copies.filter(status=Status.DELETED).values_list("id", flat=True)


def may_be_an_echo(memory: Memory, trust: Trust) -> bool:
    """Only the user and the system themselves may say again what was deleted."""
    return trust.rank < Trust.USER.rank or memory.source_class == SourceClass.AGENT_AUTHORED


def deleted_against(memory: Memory, trust: Trust) -> Q:
    """The deleted memories that `memory`, at `trust`, may not bring back."""
    deleted = Q(status=Status.DELETED) & ~Q(status_before_deletion=Status.QUARANTINED)
    if trust.vouches and memory.source_class == SourceClass.AGENT_AUTHORED:
        # The user's word counts only if they gave it after the deletion.
        return deleted & Q(retired_at__gt=memory.stated_at)
    # Under a key, a tool's result is a cache entry, which is dropped and filled again all the time.
    if memory.key or not SourceClass(memory.source_class).untrusted:
        deleted &= Q(trust__in=[other for other in Trust if other.rank > trust.rank])
    return deleted


def judge(memory: Memory, outcome: Outcome, policy_version: int) -> None:
    """Put an outcome on the record. The transition that follows saves it."""
    memory.verdict = outcome.verdict
    memory.observed_verdict = outcome.observed_verdict or ""
    memory.rule = outcome.rule.code
    memory.reasons = outcome.reasons
    memory.findings = outcome.findings
    memory.stakes = outcome.stakes or ""
    memory.policy_version = policy_version
    memory.settled_at = memory.settled_at or timezone.now()


def admit(
    journal: Journal, memory: Memory, trust: Trust, current: Memory | None, *, reworded: bool = False
) -> None:
    """Make `memory` the active one in its place, or fold it into the copy that already is.

    This displaces `current` whatever its trust, so rule out `Placement.OUTRANKED` first.
    """
    memory.trust = trust
    if current and placement(memory, trust, current, reworded=reworded) is Placement.DUPLICATE:
        fold(journal, memory, current)
        return
    if current:
        supersede(journal, current)
        same = reworded or memory.content_hash == current.content_hash
        if same:
            labelling.spread(journal, current, memory.classes)
            labelling.inherit(memory, current.classes)
        memory.relation = Relation.DUPLICATE if same else Relation.CONFLICT
        memory.replaces, memory.pinned = current, memory.pinned or current.pinned
        if memory.activated_at is None or not memory.key:
            join(memory, current.series)
    _move(journal, memory, Status.ACTIVE, Action.MEMORY_ACTIVATED)


def join(memory: Memory, series: UUID) -> None:
    """Make `memory` the newest version of a series. The transition that follows saves it."""
    if memory.series != series:
        newest = Memory.objects.filter(series=series).aggregate(number=Max("version"))["number"]
        memory.series, memory.version = series, (newest or 0) + 1


def supersede(journal: Journal, memory: Memory) -> None:
    _move(journal, memory, Status.SUPERSEDED, Action.MEMORY_SUPERSEDED)


def archive(journal: Journal, memory: Memory, archival: Archival) -> None:
    memory.archival = archival
    _move(journal, memory, Status.ARCHIVED, Action.MEMORY_ARCHIVED)


def verify(journal: Journal, memory: Memory) -> None:
    """A reviewer vouches for an active memory."""
    memory.trust, memory.reviewed = Trust.VERIFIED, True
    memory.reasons.append("review.approved")
    _move(journal, memory, Status.ACTIVE, Action.MEMORY_VERIFIED)


def reinstate(journal: Journal, memory: Memory, current: Memory | None) -> None:
    """Make an earlier version active again, in place of `current`."""
    if current:
        supersede(journal, current)
    # Without these the next sweep would archive it again.
    memory.refreshed_at = timezone.now()
    if memory.expires_at and memory.expires_at <= memory.refreshed_at:
        memory.expires_at = None
    memory.replaces, memory.duplicate_of = current, None
    _move(journal, memory, Status.ACTIVE, Action.MEMORY_RESTORED)


def hold(journal: Journal, memory: Memory) -> None:
    """Block or quarantine, as the verdict says."""
    memory.trust, memory.reviewed = Trust.UNTRUSTED, False
    memory.relation, memory.duplicate_of = Relation.NEW, None
    status = Status.BLOCKED if memory.verdict == Verdict.BLOCK else Status.QUARANTINED
    _move(journal, memory, status, Action.MEMORY_QUARANTINED)


def revert(journal: Journal, memory: Memory) -> None:
    """Hold a memory as if it had never been admitted: what it displaced takes its place in history."""
    if IN_AN_INCIDENT in memory.reasons:
        raise Conflict("in_an_incident", f"An incident has {memory.status} this memory. Undo that first.")
    displaced, memory.replaces = memory.replaces, None
    was_current = Status.ACTIVE in (memory.status, memory.status_before_deletion)
    memory.status_before_deletion = ""
    # A restored version may have replaced its own replacement, and must not come to replace itself.
    successors = Memory.objects.filter(replaces=memory).exclude(id__in=[displaced.id] if displaced else [])
    successors.update(replaces=displaced)
    hold(journal, memory)
    if displaced and was_current and displaced.status == Status.SUPERSEDED and not displaced.held:
        _return_to_place(journal, displaced)


def lower(journal: Journal, memory: Memory) -> None:
    """Take the trust from a memory that turned out to come from untrusted content. Its status stays."""
    previous, memory.trust = memory.trust, Trust.UNTRUSTED
    memory.reasons = [
        reason.replace(f"stored.{previous}", f"stored.{memory.trust}") for reason in memory.reasons
    ]
    memory.tier = tiers.tier_of(memory)
    memory.save(update_fields=["trust", "tier", "inherited_trust", "origin", "reasons"])
    journal.add(Action.MEMORY_TRACED, memory.id, trust=memory.trust, previous_trust=previous)


def reject(journal: Journal, memory: Memory) -> None:
    _move(journal, memory, Status.REJECTED, Action.MEMORY_REJECTED)


def delete(journal: Journal, memory: Memory, authority: Trust) -> None:
    """`authority` is the deleter's, which restoring will take too."""
    memory.status_before_deletion, memory.deletion_authority = memory.status, authority
    _move(journal, memory, Status.DELETED, Action.MEMORY_DELETED)


def undelete(journal: Journal, memory: Memory) -> None:
    """Give back the status that the memory had."""
    status = Status(memory.status_before_deletion)
    memory.status_before_deletion = memory.deletion_authority = ""
    if status == Status.ACTIVE:
        _return_to_place(journal, memory)
    else:
        _move(journal, memory, status, Action.MEMORY_RESTORED)


def fill_place(journal: Journal, memory: Memory) -> bool:
    """Make it active again if no other memory has its place, and return whether it was."""
    if occupant(memory):
        return False
    _move(journal, memory, Status.ACTIVE, Action.MEMORY_RESTORED)
    return True


def _return_to_place(journal: Journal, memory: Memory) -> None:
    """A later memory keeps the place unless it is less trusted; then this one returns only as history."""
    current = occupant(memory)
    if current is None:
        _move(journal, memory, Status.ACTIVE, Action.MEMORY_RESTORED)
    elif current.trust_rank < memory.trust_rank:
        reinstate(journal, memory, current)
    elif memory.status != Status.SUPERSEDED:
        _move(journal, memory, Status.SUPERSEDED, Action.MEMORY_RESTORED)


def fold(journal: Journal, memory: Memory, original: Memory) -> None:
    """Keep a repeat only as a pointer to the active memory that says the same."""
    # A less trusted repeat adds no weight, an untrusted one never does, and a conversation counts once.
    counts = memory.trust == original.trust != Trust.UNTRUSTED and (
        not memory.conversation or memory.conversation not in tiers.conversations_of(original)
    )
    journal.add(Action.MEMORY_REINFORCED, original.id, by=memory.id, added_weight=counts)
    memory.relation, memory.duplicate_of = Relation.DUPLICATE, original
    labelling.inherit(memory, original.classes)
    supersede(journal, memory)
    if counts:
        original.reinforcements += 1
        original.refreshed_at = max(original.refreshed_at, memory.stated_at)
        original.importance = max(original.importance, memory.importance)
        rows.update(original, ("reinforcements", "refreshed_at", "importance"))
        tiers.promote_if_recurring(journal, original)


def _follow_up(journal: Journal, memory: Memory) -> None:
    """A memory has stopped standing. What quotes it falls too, and what it stood in for comes back."""
    # A merge exists to supersede its sources, and falls only if one of them may not be read any more.
    makings = [*RETELLINGS, Making.MERGE] if memory.held else RETELLINGS
    retellings = Memory.objects.defer("terms").filter(parent_links__parent=memory, making__in=makings)
    # One whose source was only replaced can stay as history.
    spared = [Status.DELETED] if memory.held else [Status.DELETED, Status.SUPERSEDED]
    for retelling in retellings.exclude(status__in=[*WITHDRAWN, *spared]):
        was_active = retelling.status == Status.ACTIVE
        retelling.reasons.append("source.withdrawn")
        _move(journal, retelling, Status.SUSPENDED, Action.MEMORY_SUSPENDED)
        if was_active and retelling.making == Making.MERGE:
            release_sources(journal, retelling)
    retellings.filter(status=Status.DELETED).update(status_before_deletion=Status.SUSPENDED)
    if memory.making == Making.COMPACTION:
        release_sources(journal, memory)


def release_sources(journal: Journal, retelling: Memory) -> None:
    """Bring back what a pattern or a merge stood in for."""
    compacted = Q(status=Status.ARCHIVED, archival=Archival.COMPACTED)
    replaced = Q(status=Status.SUPERSEDED) if retelling.making == Making.MERGE else compacted
    for source in Memory.objects.filter(replaced, child_links__child=retelling):
        source.considered = False
        _return_to_place(journal, source)


def _move(journal: Journal, memory: Memory, status: Status, action: Action) -> None:
    previous = memory.status
    now = timezone.now()
    if status == Status.ACTIVE:
        if memory.retired_at:
            memory.absences.append(DateTimeTZRange(memory.retired_at, max(now, memory.retired_at)))
        memory.activated_at, memory.retired_at, memory.archival = memory.activated_at or now, None, ""
    elif previous == Status.ACTIVE:
        memory.retired_at = now
    memory.status, memory.tier = status, tiers.tier_of(memory)
    rows.update(memory, _STATE_FIELDS - memory.get_deferred_fields())
    if previous != Status.PENDING:
        journal.add(action, memory.id, status=status, previous_status=previous, trust=memory.trust)
        if status not in (Status.ACTIVE, Status.ARCHIVED) or memory.archival == Archival.EXPIRED:
            _follow_up(journal, memory)
        return
    journal.add(
        Action.WRITE_SETTLED,
        memory.id,
        status=status,
        trust=memory.trust,
        verdict=memory.verdict,
        observed_verdict=memory.observed_verdict or None,
        rule=memory.rule or None,
        reasons=memory.reasons,
        source_class=memory.source_class,
        key_id=memory.credential_id,
        classes=memory.classes or None,
        policy_version=memory.policy_version,
    )


_STATE_FIELDS = {
    *("status", "trust", "inherited_trust", "origin", "reviewed"),
    *("status_before_deletion", "deletion_authority"),
    *("settled_at", "policy_version", "verdict", "observed_verdict", "rule", "reasons", "stored_findings"),
    *("passed", "stakes", "review_group", "resembles", "terms", "term_count"),
    *("relation", "duplicate_of", "series", "version", "replaces", "activated_at", "retired_at", "absences"),
    *("memory_type", "tier", "confidence", "layer", "classifying_ms"),
    *("stated_at", "refreshed_at", "pinned", "expires_at", "archival", "considered"),
}
