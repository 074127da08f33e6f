"""Apply a reviewer's decision to cases and their memories, all or nothing."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from django.utils import timezone

from guard.audit.journal import Actor, Journal, audited
from guard.errors import Conflict, Invalid, NotFound
from guard.intake import cosigning, deleting, holding
from guard.memories import freezes, indexing, labelling, lifecycle, records, vault
from guard.memories.lifecycle import Placement
from guard.memories.locks import hold_off_erasure, lock_subjects
from guard.memories.models import Derivation, Memory, Status
from guard.outbox.delivery import Queue, Topic, send
from guard.policy import versions
from guard.review import cases
from guard.review.models import OPEN, SIGNED, Case, Decision, Ruling
from guard.screening.decision import screen
from guard.screening.detection import detect
from guard.screening.policy import Mode
from guard.screening.vocabulary import Origin, SourceClass, Trust, Verdict
from guard.screening.write import Write
from guard.workspaces import clearance
from guard.workspaces.access import Caller

MAX_REASON_LENGTH = 2000
EXPIRY_CHUNK = 200
RULINGS = {"approve": Ruling.APPROVED, "keep": Ruling.KEPT, "reject": Ruling.REJECTED}


@dataclass(frozen=True)
class Choice:
    ruling: Ruling
    reason: str = ""
    # Also decide every open case in the groups of those named.
    whole_group: bool = False
    # When the reviewer looked. A case that joined the group later is left for the next look.
    seen_at: datetime | None = None
    replace_more_trusted: bool = False
    # Made from a list, without the case in front of the reviewer.
    in_bulk: bool = False
    # The subject's own answer, which carries their trust and reaches no other subject.
    by_user: bool = False


def decide(
    caller: Caller, case_ids: Collection[UUID], choice: Choice, edit: records.Draft | None = None
) -> Decision:
    """Decide the cases, and with them the very same writes for the same subjects.

    Where the policy asks for two people, a case that gets only its first approval stays open.
    """
    named = list(cases.visible(caller).filter(id__in=case_ids))
    if not named or len(named) != len(set(case_ids)):
        raise NotFound("case")
    freezes.require_unfrozen(caller)
    ids = _extent(caller, named, choice)
    if choice.ruling != Ruling.REJECTED and edit is None:
        _require_unblocked(caller.workspace_id, ids)
    with audited(caller.actor) as journal:
        hold_off_erasure(caller.workspace_id)
        lock_subjects(caller.workspace_id, Case.objects.filter(id__in=ids).values_list("subject", flat=True))
        locked = Case.objects.select_for_update().filter(id__in=ids).order_by("created_at", "id")
        chosen = [case for case in locked if case.is_open or case.id in case_ids]
        if not {case.id for case in chosen} >= set(case_ids):
            raise NotFound("case")
        _check(caller, chosen, choice, edit)
        if choice.ruling == Ruling.REJECTED:
            return _close(journal, caller, chosen, choice, edit)
        return _approve(journal, caller, chosen, choice, edit)


def prepare_edit(caller: Caller, case_id: UUID, content: Any) -> records.Draft:
    """Screen a reviewer's wording, so that an edit cannot bring in what is blocked."""
    case = cases.get(caller, case_id)
    if case.kind != Case.Kind.WRITE:
        raise Invalid("not_a_write", "Only a held write can be edited.")
    original, current = records.get_known(caller, case.target_id), versions.current(caller.workspace_id)
    clearance.require_open(caller, [original])
    write = replace(vault.reveal_one(original), content=content, origin=Origin.UNCLEAR)
    edit = records.draft(
        original.workspace_id, original.subject, write, original.conversation, original.credential_id
    )
    # No higher than an agent's, or a payment detail typed into a user's write would need no check.
    screened_as = min(write.source_class, SourceClass.AGENT_AUTHORED, key=lambda source: source.rank)
    screened = replace(edit.cleared, source_class=screened_as)
    outcome = screen(
        screened, replace(current.policy, mode=Mode.ENFORCE, key_authority=()), edit.memory.findings
    )
    if outcome.verdict is Verdict.BLOCK:
        raise Invalid(
            "edit_blocked", f"The edited text would be blocked. {outcome.findings[0].hit.explanation}"
        )
    for name in ("inherited_trust", "space_id", "importance", "expires_at", "pinned"):
        setattr(edit.memory, name, getattr(original, name))
    holding.judge(edit.memory, edit.cleared, outcome.as_quarantine(), current.number)
    return edit


def expire_overdue() -> None:
    """Reject low-stakes holds that nobody looked at. Nothing is ever approved by time."""
    overdue = Case.objects.filter(status=OPEN, expires_at__lte=timezone.now())
    while first := overdue.first():
        workspace_id = first.workspace_id
        subjects = dict(overdue.filter(workspace_id=workspace_id).values_list("id", "subject")[:EXPIRY_CHUNK])
        with audited(Actor(workspace_id)) as journal:
            lock_subjects(workspace_id, subjects.values())
            chosen = list(overdue.select_for_update().filter(id__in=subjects))
            _apply(journal, chosen, Choice(Ruling.EXPIRED), None)
            cases.close(journal, chosen, Ruling.EXPIRED)


def readable(caller: Caller, rows: QuerySet[Case]) -> QuerySet[Case]:
    """Leave out the cases whose text is closed to the caller, who can only reject those."""
    return rows.filter(target_id__in=records.visible(caller).values("id"))


def _approve(
    journal: Journal, caller: Caller, chosen: Sequence[Case], choice: Choice, edit: records.Draft | None
) -> Decision:
    displaced = _displaced(caller, chosen, choice, edit)
    proposal = cosigning.Proposal(choice.ruling, edit, displaced, choice.whole_group, choice.reason)
    parts = cosigning.split(caller, chosen, proposal)
    if (
        choice.by_user
        and cosigning.takes_two(versions.current(caller.workspace_id).policy)
        and (parts.first or parts.seconded)
    ):
        raise Conflict("takes_two", "This claim has high stakes, which takes two reviewers.")
    if parts.ready:
        cosigning.keep_seconded(parts)
        # Later repeats are let in only if both people asked for that.
        both = all(one.whole_group for one in parts.seconded.values())
        agreed = replace(choice, whole_group=choice.whole_group and both)
        decision = _close(journal, caller, parts.ready, agreed, edit)
    else:
        decision = Decision.objects.create(
            workspace_id=caller.workspace_id,
            ruling=SIGNED,
            decider_id=caller.actor.id,
            decider_name=caller.name,
        )
    if parts.first:
        cosigning.sign(journal, caller, decision, parts.first, proposal)
    return decision


def _close(
    journal: Journal, caller: Caller, chosen: Sequence[Case], choice: Choice, edit: records.Draft | None
) -> Decision:
    _apply(journal, chosen, choice, edit)
    covered = _covered_groups(caller, chosen, choice)
    return cases.close(journal, chosen, choice.ruling, caller.name, choice.reason, covered, choice.by_user)


def _displaced(
    caller: Caller, chosen: Sequence[Case], choice: Choice, edit: records.Draft | None
) -> dict[UUID, UUID]:
    """The more trusted memory that each case would replace, which both of two people must agree to."""
    if not cosigning.takes_two(versions.current(caller.workspace_id).policy):
        return {}
    held = [case for case in chosen if case.kind == Case.Kind.WRITE]
    memories = Memory.objects.in_bulk([case.target_id for case in held])
    writes, found = vault.reveal(list(memories.values())), {}
    for case in held:
        memory = edit.memory if edit else memories[case.target_id]
        trust = Trust.VERIFIED if edit else _trust(choice, writes[case.target_id])
        occupant = lifecycle.occupant(memory)
        if occupant and _outranked(memory, occupant, choice, trust):
            found[case.id] = occupant.id
    return found


def _trust(choice: Choice, write: Write) -> Trust:
    return Trust.USER if choice.by_user else holding.accepted_trust(choice.ruling, write)


def _require_unblocked(workspace_id: UUID, case_ids: Sequence[UUID]) -> None:
    """A write may have been waiting since before a rule that blocks it."""
    if not (policy := versions.current(workspace_id).policy).rules:
        return
    waiting = Case.objects.filter(id__in=case_ids, kind=Case.Kind.WRITE, status=OPEN)
    for write in vault.reveal(list(Memory.objects.filter(id__in=waiting.values("target_id")))).values():
        if any(finding.hit.code == "custom.block" for finding in detect(write, policy, ["custom"])):
            raise Conflict("blocked_by_rule", "A rule that was added since blocks this. Reject or edit it.")


def _extent(caller: Caller, named: Sequence[Case], choice: Choice) -> list[UUID]:
    siblings = cases.visible(caller).filter(status=OPEN, group__in={case.group for case in named})
    if choice.ruling != Ruling.REJECTED:
        siblings = readable(caller, siblings)
    writes = {(case.subject, case.content_hash) for case in named}
    seen_at = choice.seen_at or timezone.now()
    others = [
        case.id
        for case in siblings.only("subject", "content_hash", "created_at")
        if (case.subject, case.content_hash) in writes or (choice.whole_group and case.created_at <= seen_at)
    ]
    return list({*others, *(case.id for case in named)})


def _check(caller: Caller, chosen: Sequence[Case], choice: Choice, edit: records.Draft | None) -> None:
    now = timezone.now()
    for case in chosen:
        cases.require_decidable(caller, case, now)
    if choice.ruling != Ruling.REJECTED:
        targets = Memory.objects.filter(id__in=[case.target_id for case in chosen])
        clearance.require_open(caller, list(targets.only("subject", "classes")))
    several = len({(case.subject, case.content_hash) for case in chosen}) > 1
    if edit and (several or choice.whole_group):
        raise Invalid("edit_in_bulk", "An edit applies to one write at a time.")
    if choice.ruling == Ruling.KEPT and any(case.kind != Case.Kind.WRITE for case in chosen):
        raise Invalid("not_a_write", "Only a held write can be kept as evidence.")
    if choice.ruling == Ruling.REJECTED and not choice.reason.strip():
        raise Invalid("reason_required", "Give a reason for rejecting.")
    edit_needs_check = edit and holding.needs_check(edit.memory.findings)
    if choice.ruling == Ruling.APPROVED and (edit_needs_check or any(case.needs_check for case in chosen)):
        if several or choice.whole_group or choice.in_bulk:
            raise Invalid(
                "not_in_bulk", "Payment and routing details are approved one at a time, never in bulk."
            )
        if not choice.reason.strip():
            raise Invalid("check_note_required", "Say how you checked these payment or routing details.")


def _covered_groups(caller: Caller, chosen: Sequence[Case], choice: Choice) -> set[str]:
    """Trust reaches later repeats only when the reviewer asked; a refusal, once it ends the group."""
    if caller.subjects or choice.by_user or (choice.ruling == Ruling.APPROVED and not choice.whole_group):
        return set()
    groups = {case.group for case in chosen}
    left_open = Case.objects.filter(workspace_id=caller.workspace_id, group__in=groups, status=OPEN).exclude(
        id__in=[case.id for case in chosen]
    )
    return groups - set(left_open.values_list("group", flat=True))


def _apply(journal: Journal, chosen: Sequence[Case], choice: Choice, edit: records.Draft | None) -> None:
    memories = Memory.objects.in_bulk([case.target_id for case in chosen])
    writes = vault.reveal(list(memories.values()))
    for case in chosen:
        memory = memories[case.target_id]
        if memory.write_hash != case.content_hash:
            raise Conflict("content_changed", "The memory is not the one that this case was opened for.")
        if case.kind == Case.Kind.DELETION:
            if choice.ruling == Ruling.APPROVED and memory.status in lifecycle.DELETABLE:
                deleting.remove(journal, memory, Trust.VERIFIED, cases.SERVER_NAME, deciding=case)
        elif memory.status != Status.QUARANTINED:
            raise Conflict("not_held", f"The memory is {memory.status} now, so there is nothing to decide.")
        elif edit or choice.ruling in (Ruling.REJECTED, Ruling.EXPIRED):
            case.edit_id = edit.memory.id if edit else None
            memory.reasons.append("review.edited" if edit else f"review.{choice.ruling}")
            lifecycle.reject(journal, memory)
        else:
            write = writes[memory.id]
            _accept(journal, memory, write, choice, _trust(choice, write))
    if edit:
        records.store(
            [edit],
            [Derivation(child=edit.memory, parent_id=id_, basis=Derivation.Basis.EDITED) for id_ in memories],
        )
        labelling.inherit(edit.memory, (one for memory in memories.values() for one in memory.classes))
        # The words are the reviewer's, whoever wrote the original.
        _accept(journal, edit.memory, edit.cleared, choice, Trust.VERIFIED)


def _accept(journal: Journal, memory: Memory, write: Write, choice: Choice, trust: Trust) -> None:
    occupant = lifecycle.occupant(memory)
    if occupant:
        _outranked(memory, occupant, choice, trust)
    if not memory.terms:
        indexing.set_terms(memory, write)
    send(memory.workspace_id, Topic.RELATE, [memory.id], Queue.WRITES)
    memory.reviewed = True
    memory.reasons.append(f"review.{choice.ruling}")
    lifecycle.admit(journal, memory, trust, occupant)


def _outranked(memory: Memory, occupant: Memory, choice: Choice, trust: Trust) -> bool:
    """Whether `occupant` is the more trusted. If so, refuse unless the reviewer chose to replace it."""
    if lifecycle.placement(memory, trust, occupant) is not Placement.OUTRANKED:
        return False
    if choice.ruling == Ruling.KEPT:
        raise Conflict("key_taken", "A more trusted memory has this key, so this cannot be kept under it.")
    if not choice.replace_more_trusted:
        raise Conflict(
            "would_replace",
            f"Approving would replace a more trusted memory ({occupant.trust}). Confirm the replacement.",
            replaces=str(occupant.id),
        )
    return True
