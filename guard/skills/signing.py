"""What people do with a version: comment, sign, turn it down, roll back to it, retire it."""

from dataclasses import dataclass
from uuid import UUID

from django.db.models import Q

from guard.audit.actions import Action
from guard.audit.journal import Journal, audited
from guard.errors import Conflict, Forbidden, Invalid
from guard.policy import versions
from guard.screening.redaction import remove_secrets
from guard.screening.skill import danger
from guard.screening.skill.remarks import Severity
from guard.screening.vocabulary import SourceClass, Trust
from guard.skills import lifecycle, records, risk
from guard.skills.models import RESTORABLE, Act, Entry, Gate, GateStatus, SkillStatus, Version
from guard.workspaces import clearance, people
from guard.workspaces.access import Caller
from guard.workspaces.crypto import seal
from guard.workspaces.models import Role

MAX_COMMENT_LENGTH = 4000
_TURNED_DOWN = {Act.CHANGES_REQUESTED: SkillStatus.CHANGES_REQUESTED, Act.REJECTED: SkillStatus.REJECTED}


@dataclass(frozen=True)
class Comment:
    text: str = ""
    file: str = ""
    line: int = 0


def comment(caller: Caller, version_id: UUID, said: Comment) -> Version:
    _require_text(said)
    with audited(caller.actor) as journal:
        version = records.locked(caller, version_id)
        lines = version.texts[said.file].count("\n") + 1 if said.file in version.texts else 0
        if (said.file and not lines) or said.line > lines:
            raise Invalid("no_such_line", "This version has no such file or line.")
        _enter(journal, caller, version, Act.COMMENTED, said)
    return version


def approve(caller: Caller, version_id: UUID, content_hash: str, said: Comment) -> Version:
    """Sign the content that has this hash. It goes live with the last signature that the policy asks for."""
    _require_unblocked(records.get(caller, version_id))
    with audited(caller.actor) as journal:
        version = _waiting(caller, version_id)
        if content_hash != version.content_hash:
            raise Conflict("content_changed", "That is not the hash of this version. Read it again.")
        if refusal := why_not(caller, version):
            raise refusal
        _enter(journal, caller, version, Act.APPROVED, said)
        if signatures(version) >= versions.current(caller.workspace_id).policy.skill_approvals:
            version.reviewed = True
            version.trust = max(Trust.VERIFIED, risk.trust_of(version), key=lambda trust: trust.rank)
            version.gates.filter(gate=Gate.HUMAN_REVIEW).update(status=GateStatus.PASSED)
            lifecycle.go_live(journal, version, caller.name)
    return version


def turn_down(caller: Caller, version_id: UUID, act: Act, said: Comment) -> Version:
    """Request changes, or reject. Either way it takes a new version to go on."""
    _require_text(said)
    with audited(caller.actor) as journal:
        version = _waiting(caller, version_id)
        _enter(journal, caller, version, act, said)
        version.gates.filter(gate=Gate.HUMAN_REVIEW).update(status=GateStatus.REJECTED)
        lifecycle.move(journal, version, _TURNED_DOWN[act])
    return version


def roll_back(caller: Caller, version_id: UUID) -> Version:
    with audited(caller.actor) as journal:
        version = records.locked(caller, version_id)
        if version.status in RESTORABLE:
            lifecycle.go_live(journal, version, caller.name, Act.ROLLED_BACK)
        elif version.status != SkillStatus.ACTIVE:
            raise Conflict(
                "not_passed", f"Only a version that passed can go live. This one is {version.status}."
            )
    return version


def retire(caller: Caller, version_id: UUID) -> Version:
    with audited(caller.actor) as journal:
        version = records.locked(caller, version_id)
        if version.status == SkillStatus.ACTIVE:
            lifecycle.leave(journal, version, SkillStatus.RETIRED, caller.name)
        elif version.status != SkillStatus.RETIRED:
            raise Conflict("not_live", f"This version is {version.status}.")
    return version


def signatures(version: Version) -> int:
    return version.entries.filter(act=Act.APPROVED, content_hash=version.content_hash).count()


def why_not(caller: Caller, version: Version) -> Forbidden | Conflict | None:
    """The reason that this caller may not sign. An author who lets another resend the text is one still."""
    if closed := clearance.closed(caller, [version]):
        return Forbidden("class_closed", clearance.why(closed[version.id]))
    person = people.person(caller)
    copies = records.of_workspace(caller.workspace_id).filter(content_hash=version.content_hash)
    # Whoever sets an agent up may review its skills. Their other keys are their own hands.
    own_keys = (
        people.keys_made(caller).filter(actor_id=person).exclude(data__role=Role.AGENT).values("target_id")
    )
    if copies.filter(Q(author_id__in=[caller.actor.id, person]) | Q(author_id__in=own_keys)).exists():
        return Forbidden("own_skill", "An author cannot approve their own skill.")
    needed = versions.current(caller.workspace_id).policy.skill_approvals
    # If the policy has come to ask for fewer, signing again completes it.
    if signatures(version) < needed and version.entries.filter(act=Act.APPROVED, person_id=person).exists():
        return Conflict("signed_already", "You have signed this version. Someone else must sign too.")
    return None


def _require_unblocked(version: Version) -> None:
    """It may have been waiting since before a rule that blocks it."""
    policy = versions.current(version.workspace_id).policy
    remarks = (
        danger.by_rules(version.bundle, policy, SourceClass(version.source_class)) if policy.rules else []
    )
    if any(remark.severity is Severity.REJECT for remark in remarks):
        raise Conflict("blocked_by_rule", "A rule of the policy blocks this skill.")


def _waiting(caller: Caller, version_id: UUID) -> Version:
    version = records.locked(caller, version_id)
    if version.status != SkillStatus.QUARANTINED:
        raise Conflict("not_in_review", f"This version is {version.status}, and waits for no review.")
    return version


def _require_text(said: Comment) -> None:
    if not said.text.strip():
        raise Invalid("comment_required", "Write a comment, for the author and the record.")


def _enter(journal: Journal, caller: Caller, version: Version, act: Act, said: Comment) -> None:
    Entry.objects.create(
        version=version,
        act=act,
        content_hash=version.content_hash,
        actor_id=caller.actor.id,
        actor_name=caller.name,
        person_id=people.person(caller),
        file=said.file,
        line=said.line,
        sealed_comment=seal(remove_secrets(said.text).value) if said.text else "",
    )
    journal.add(Action(f"skill.{act}"), version.id, hash=version.content_hash)
