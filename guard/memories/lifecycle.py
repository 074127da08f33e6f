"""The only code that changes a memory's status. Callers hold the subject's lock."""

from enum import Enum, auto

from django.db.models import F, Max
from django.utils import timezone

from guard.audit.actions import Action
from guard.audit.journal import Journal
from guard.memories.models import Memory, Relation, Status
from guard.screening.decision import Outcome
from guard.screening.vocabulary import SourceClass, Trust, Verdict

DELETABLE = (Status.ACTIVE, Status.SUPERSEDED, Status.ARCHIVED, Status.QUARANTINED)


class Placement(Enum):
    NEW = auto()
    DUPLICATE = auto()
    REPLACEMENT = auto()
    OUTRANKED = auto()


def placement(memory: Memory, trust: Trust, current: Memory | None) -> Placement:
    """How `memory`, at `trust`, stands to the active memory that has its place."""
    if current is None:
        return Placement.NEW
    same = memory.content_hash == current.content_hash
    if trust.rank < current.trust_rank:
        return Placement.DUPLICATE if same else Placement.OUTRANKED
    unchanged = repeats(memory, current) and trust.rank == current.trust_rank
    return Placement.DUPLICATE if unchanged else Placement.REPLACEMENT


def repeats(memory: Memory, current: Memory) -> bool:
    """Under a key, new metadata is an update that the caller expects to read back."""
    same = memory.content_hash == current.content_hash
    return same and (not memory.key or memory.metadata == current.metadata)


def occupant(memory: Memory) -> Memory | None:
    """The other active memory under the same key or, for a memory with no key, with the same content."""
    active = Memory.objects.defer("terms").filter(
        workspace_id=memory.workspace_id, subject=memory.subject, status=Status.ACTIVE, key=memory.key
    )
    if not memory.key:
        active = active.filter(content_hash=memory.content_hash)
    return next(iter(active.exclude(id=memory.id)), None)


def was_deleted(memory: Memory, trust: Trust) -> bool:
    """Whether this repeats a deleted memory that was more trusted, or is a tool's echo of a deleted one."""
    deleted = Memory.objects.filter(
        workspace_id=memory.workspace_id,
        subject=memory.subject,
        status=Status.DELETED,
        content_hash=memory.content_hash,
        key__in={"", memory.key},
    ).exclude(status_before_deletion=Status.QUARANTINED)
    # Under a key, a tool's result is a cache entry, which is dropped and filled again all the time.
    if memory.key or not SourceClass(memory.source_class).untrusted:
        deleted = deleted.filter(trust__in=[other for other in Trust if other.rank > trust.rank])
    return deleted.exists()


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


def admit(journal: Journal, memory: Memory, trust: Trust, current: Memory | None) -> None:
    """Make `memory` the active one in its place, or fold it into the copy that already is.

    This displaces `current` whatever its trust, so rule out `Placement.OUTRANKED` first.
    """
    memory.trust = trust
    if current and placement(memory, trust, current) is Placement.DUPLICATE:
        fold(journal, memory, current)
        return
    if current:
        _move(journal, current, Status.SUPERSEDED, Action.MEMORY_SUPERSEDED)
        same = memory.content_hash == current.content_hash
        memory.relation = Relation.DUPLICATE if same else Relation.CONFLICT
        memory.replaces = current
        if memory.series != current.series and memory.activated_at is None:
            newest = Memory.objects.filter(series=current.series).aggregate(number=Max("version"))["number"]
            memory.series, memory.version = current.series, newest + 1
    _move(journal, memory, Status.ACTIVE, Action.MEMORY_ACTIVATED)


def reinstate(journal: Journal, memory: Memory, current: Memory | None) -> None:
    """Make an earlier version active again, in place of `current`."""
    if current:
        _move(journal, current, Status.SUPERSEDED, Action.MEMORY_SUPERSEDED)
    memory.replaces = current
    _move(journal, memory, Status.ACTIVE, Action.MEMORY_RESTORED)


def hold(journal: Journal, memory: Memory) -> None:
    """Block or quarantine, as the verdict says."""
    memory.trust, memory.reviewed = Trust.UNTRUSTED, False
    memory.relation, memory.duplicate_of = Relation.NEW, None
    status = Status.BLOCKED if memory.verdict == Verdict.BLOCK else Status.QUARANTINED
    _move(journal, memory, status, Action.MEMORY_QUARANTINED)


def revert(journal: Journal, memory: Memory) -> None:
    """Hold a memory as if it had never been admitted: what it displaced takes its place in history."""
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
    memory.save(update_fields=["trust", "inherited_trust", "origin", "reasons"])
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
    # A less trusted repeat adds no weight, and an untrusted one never does.
    counts = memory.trust == original.trust != Trust.UNTRUSTED
    if counts:
        Memory.objects.filter(id=original.id).update(reinforcements=F("reinforcements") + 1)
    journal.add(Action.MEMORY_REINFORCED, original.id, by=memory.id, added_weight=counts)
    memory.relation, memory.duplicate_of = Relation.DUPLICATE, original
    _move(journal, memory, Status.SUPERSEDED, Action.MEMORY_SUPERSEDED)


def _move(journal: Journal, memory: Memory, status: Status, action: Action) -> None:
    previous = memory.status
    if status == Status.ACTIVE:
        memory.activated_at, memory.retired_at = memory.activated_at or timezone.now(), None
    elif previous == Status.ACTIVE:
        memory.retired_at = timezone.now()
    memory.status = status
    memory.save(update_fields=_STATE_FIELDS - memory.get_deferred_fields())
    if previous != Status.PENDING:
        journal.add(action, memory.id, status=status, previous_status=previous, trust=memory.trust)
        return
    journal.add(
        Action.WRITE_SETTLED,
        memory.id,
        status=status,
        trust=memory.trust,
        verdict=memory.verdict,
        observed_verdict=memory.observed_verdict or None,
        reasons=memory.reasons,
        source_class=memory.source_class,
        key_id=memory.credential_id,
        policy_version=memory.policy_version,
    )


_STATE_FIELDS = {
    *("status", "trust", "inherited_trust", "origin", "reviewed"),
    *("status_before_deletion", "deletion_authority"),
    *("settled_at", "policy_version", "verdict", "observed_verdict", "rule", "reasons", "stored_findings"),
    *("stakes", "review_group", "resembles", "terms", "term_count"),
    *("relation", "duplicate_of", "series", "version", "replaces", "activated_at", "retired_at"),
}
