"""Quarantine a write: open its case, unless a reviewer has answered the same question before."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from uuid import UUID

from django.utils import timezone

from guard.audit.journal import Actor, Journal, audited
from guard.memories import lifecycle, vault
from guard.memories.lifecycle import Placement
from guard.memories.locks import lock_subjects
from guard.memories.models import Memory, Status
from guard.outbox.delivery import Topic, send
from guard.policy import versions
from guard.review import cases
from guard.review.models import Case, Ruling
from guard.screening.consequence import lead_value
from guard.screening.custom import matching
from guard.screening.decision import Outcome, Rule, claim_of, gravity, screen, source_trust
from guard.screening.findings import Finding
from guard.screening.policy import Mode, Policy
from guard.screening.redaction import mask_contacts
from guard.screening.vocabulary import Claim, Stakes, Trust
from guard.screening.write import Write
from guard.workspaces.crypto import fingerprint


def judge(memory: Memory, write: Write, outcome: Outcome, policy_version: int) -> None:
    lifecycle.judge(memory, outcome, policy_version)
    if outcome.stakes:
        # What the writes of a group share: the value that they name, the key that they want, or their text.
        value = lead_value(write, outcome.findings) or (
            write.key if outcome.rule is Rule.MORE_TRUSTED else memory.content_hash
        )
        source = write.source or str(memory.credential_id)
        # A custom rule asks a new question, which no decision from before it has answered.
        rules = matching.names_in(outcome.findings)
        memory.review_group = fingerprint(
            memory.workspace_id, "group", outcome.stakes, source, write.acts_as.rank, value, *rules
        )


def quarantine(
    journal: Journal, memory: Memory, write: Write, occupant: Memory | None, policy: Policy
) -> None:
    if occupant and _was_approved_as(memory, occupant):
        memory.reasons.append("review.repeat")
        lifecycle.fold(journal, memory, occupant)
    elif policy.mode is Mode.OBSERVE or not _follow_precedent(journal, memory, write, occupant, policy):
        # Its own group has no answer, so it joins the group of the write that it copies.
        is_plain_copy = memory.rule not in (Rule.FROZEN.code, Rule.CUSTOM_HOLD.code)
        if is_plain_copy and memory.resembles and memory.resembles.stakes == memory.stakes:
            memory.review_group = memory.resembles.review_group
        lifecycle.hold(journal, memory)
        ask(journal, memory, write, policy)


def ask(journal: Journal, memory: Memory, write: Write, policy: Policy) -> None:
    """Open a quarantined memory's case, unless the policy only observes."""
    if policy.mode is Mode.ENFORCE:
        cases.open_case(journal, _case(memory, write, policy))


def sensitive_findings(memory: Memory) -> list[Finding]:
    """What was found while clearing the write, which screening it again cannot find."""
    return [finding for finding in memory.findings if finding.hit.family in ("secret", "contact")]


def rescreen(workspace_id: UUID, ids: Sequence[UUID]) -> None:
    """Put active memories that the scan on the way out withheld before a reviewer."""
    current = versions.current(workspace_id)
    active = Memory.objects.filter(workspace_id=workspace_id, status=Status.ACTIVE, reviewed=False)
    for found in active.filter(id__in=ids):
        write = vault.reveal_one(found)
        outcome = screen(write, current.policy, sensitive_findings(found))
        if not outcome.verdict.holds:
            continue
        with audited(Actor(workspace_id)) as journal:
            lock_subjects(workspace_id, [found.subject])
            if memory := active.filter(id=found.id).first():
                # It was once accepted and may be relied on, so even a block is left to a person.
                judge(memory, write, outcome.as_quarantine(), current.number)
                lifecycle.hold(journal, memory)
                ask(journal, memory, write, current.policy)


def open_missing_cases(workspace_id: UUID, _ids: Sequence[UUID] = ()) -> None:
    """Observing opens no cases, even for what it must hold. They open once the policy is enforced."""
    policy = versions.current(workspace_id).policy
    if policy.mode is Mode.OBSERVE:
        return
    with_case = Case.objects.filter(workspace_id=workspace_id, kind=Case.Kind.WRITE, decision=None)
    waiting = Memory.objects.filter(workspace_id=workspace_id, status=Status.QUARANTINED).exclude(
        id__in=with_case.values("target_id")
    )
    for id_, subject in waiting.values_list("id", "subject"):
        with audited(Actor(workspace_id)) as journal:
            lock_subjects(workspace_id, [subject])
            if memory := waiting.filter(id=id_).first():
                cases.open_case(journal, _case(memory, vault.reveal_one(memory), policy))


def needs_check(findings: Sequence[Finding]) -> bool:
    return any(claim_of(finding) in (Claim.PAYMENT, Claim.ROUTING) for finding in findings)


def expiry(stakes: str, policy: Policy) -> datetime | None:
    return timezone.now() + timedelta(days=policy.low_stakes_expiry_days) if stakes == Stakes.LOW else None


def accepted_trust(ruling: str, write: Write) -> Trust:
    """Approval vouches for a write, and takes nothing from one whose source already ranks higher."""
    if ruling == Ruling.KEPT:
        return Trust.UNTRUSTED
    return max(Trust.VERIFIED, source_trust(write), key=lambda trust: trust.rank)


def _was_approved_as(memory: Memory, occupant: Memory) -> bool:
    if not occupant.reviewed or not lifecycle.repeats(memory, occupant) or memory.rule == Rule.FROZEN.code:
        return False
    return {*matching.names_in(memory.findings)} <= {*matching.names_in(occupant.findings)}


def _follow_precedent(
    journal: Journal, memory: Memory, write: Write, occupant: Memory | None, policy: Policy
) -> bool:
    # A failure or a freeze says nothing about the text, so no earlier answer applies to it.
    if memory.rule in (Rule.FAILURE.code, Rule.FROZEN.code):
        return False
    case = _case(memory, write, policy)
    # Two subjects who contest a key of the same name have nothing else in common.
    across, two = memory.rule != Rule.MORE_TRUSTED.code, policy.high_stakes_approvals > 1
    if (decision := cases.precedent(case, across_subjects=across, takes_two=two)) is None:
        return False
    trust = accepted_trust(decision.ruling, write)
    rejected = decision.ruling == Ruling.REJECTED
    if not rejected and lifecycle.placement(memory, trust, occupant) is Placement.OUTRANKED:
        return False
    memory.reasons += [f"review.{decision.ruling}", "review.repeat"]
    if rejected:
        lifecycle.reject(journal, memory)
    else:
        memory.reviewed = True
        lifecycle.admit(journal, memory, trust, occupant)
        send(memory.workspace_id, Topic.RELATE, [memory.id])
    cases.answer_repeat(journal, case, decision)
    return True


def _case(memory: Memory, write: Write, policy: Policy) -> Case:
    findings = memory.findings
    return Case(
        workspace_id=memory.workspace_id,
        kind=Case.Kind.WRITE,
        target_id=memory.id,
        content_hash=memory.write_hash,
        subject=memory.subject,
        credential_id=memory.credential_id,
        source=mask_contacts(write.source),
        source_class=memory.source_class,
        group=memory.review_group,
        reason=findings[0].hit.code,
        detector=findings[0].hit.detector,
        stakes=memory.stakes,
        gravity=gravity(next(filter(claim_of, findings), findings[0])),
        needs_check=needs_check(findings + (memory.resembles.findings if memory.resembles else [])),
        expires_at=expiry(memory.stakes, policy),
    )
