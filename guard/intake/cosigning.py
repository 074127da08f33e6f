"""Two-person approval: which approvals need a second person, and whether this one is that person's."""

import json
from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, field
from typing import Any
from uuid import UUID, uuid4

from django.db.models import Q, QuerySet

from guard.audit.actions import Action
from guard.audit.journal import Journal
from guard.audit.models import Event
from guard.errors import Conflict
from guard.memories import records
from guard.memories.models import Memory
from guard.policy import versions
from guard.review import cases, signatures
from guard.review.models import Case, Decision, Signature
from guard.screening.decision import claim_of, screen
from guard.screening.policy import Policy
from guard.screening.vocabulary import SourceClass, Stakes, Verdict
from guard.screening.write import Write
from guard.workspaces import people
from guard.workspaces.access import Caller
from guard.workspaces.crypto import fingerprint, seal, unseal

_GRAVE_FAMILIES = ("custom", "failure", "hidden")
# A signature on a shared memory lapses with any of these.
_ENDS_SIGNING = (
    Action.MEMORY_VERIFIED,
    Action.MEMORY_QUARANTINED,
    Action.MEMORY_TRACED,
    Action.MEMORY_DELETED,
)


@dataclass(frozen=True)
class Proposal:
    """What a reviewer wants done. Two people agree when all but the note are the same."""

    ruling: str
    edit: records.Draft | None
    # For each case, the more trusted memory that would give way.
    displaced: dict[UUID, UUID]
    whole_group: bool
    note: str

    def digest(self, case: Case) -> str:
        wording = self.edit.memory.content_hash if self.edit else ""
        terms = (case.kind, case.content_hash, str(self.ruling), wording, str(self.displaced.get(case.id)))
        return fingerprint(case.workspace_id, "proposal", *terms)


@dataclass
class Split:
    """The cases that an approval closes, and those for which it is only the first."""

    ready: list[Case] = field(default_factory=list)
    first: list[Case] = field(default_factory=list)
    # The other person's signature, for each ready case that has one.
    seconded: dict[UUID, Signature] = field(default_factory=dict)


def takes_two(policy: Policy) -> bool:
    return policy.high_stakes_approvals > 1


def claims_much(memory: Memory, policy: Policy) -> bool:
    return any(policy.stakes(claim) is Stakes.HIGH for claim in map(claim_of, memory.findings) if claim)


def _is_grave(edit: Memory, policy: Policy) -> bool:
    return claims_much(edit, policy) or any(one.hit.family in _GRAVE_FAMILIES for one in edit.findings)


def split(caller: Caller, chosen: Sequence[Case], proposal: Proposal) -> Split:
    """The caller holds the cases' locks. Identical writes of one subject go together."""
    policy, person = versions.current(caller.workspace_id).policy, people.person(caller)
    signed, result = signatures.of(caller.workspace_id, chosen), Split()
    grave_edit = bool(proposal.edit and _is_grave(proposal.edit.memory, policy))
    writes: dict[str, list[Case]] = {}
    for case in chosen:
        writes.setdefault(f"{proposal.digest(case)}:{case.subject}", []).append(case)
    for same in writes.values():
        earlier = [signed[case.id] for case in same if case.id in signed]
        agreeing = [one for one in earlier if one.proposal == proposal.digest(same[0])]
        grave = grave_edit or any(one.stakes == Stakes.HIGH or one.id in proposal.displaced for one in same)
        if other := next((one for one in agreeing if one.person_id != person), None):
            result.ready += same
            result.seconded |= {case.id: other for case in same}
        elif not (grave and takes_two(policy)):
            result.ready += same
        elif not agreeing:
            if earlier and len(writes) > 1:
                raise Conflict(
                    "signed_otherwise",
                    f"{earlier[0].signer_name} signed one of these for another outcome. Decide it by itself.",
                )
            result.first += same
    if not result.ready and not result.first:
        raise Conflict("signed_already", "You have signed this. Someone else must approve it too.")
    result.ready.sort(key=lambda case: (case.created_at, case.id))
    return result


def sign(
    journal: Journal, caller: Caller, decision: Decision, first: Sequence[Case], proposal: Proposal
) -> None:
    """Record the first approval, in place of any for another outcome, and free the cases for the second."""
    person, edit = people.person(caller), proposal.edit
    signatures.withdraw(journal, Signature.objects.filter(case__in=first))
    Case.objects.filter(id__in=[case.id for case in first]).update(claimed_at=None)
    note = cases.seal_note(proposal.note)
    made = Signature.objects.bulk_create(
        Signature(
            workspace_id=case.workspace_id,
            subject=case.subject,
            case=case,
            decision=decision,
            ruling=proposal.ruling,
            proposal=proposal.digest(case),
            whole_group=proposal.whole_group,
            signer_id=caller.actor.id,
            signer_name=caller.name,
            person_id=person,
            sealed_reason=note,
            sealed_edit=seal(json.dumps(edit.cleared.content)) if edit else "",
            classes=edit.memory.classes if edit else [],
        )
        for case in first
    )
    for one in made:
        journal.add(
            Action.CASE_SIGNED,
            one.case_id,
            about=one.case.target_id,
            decision=decision.id,
            ruling=proposal.ruling,
            edited=bool(edit),
        )


def keep_seconded(parts: Split) -> None:
    """Leave each case that is about to close with the signature that counted for it, or none."""
    Signature.objects.filter(case__in=parts.ready).delete()
    kept = []
    for case_id, signature in parts.seconded.items():
        kept.append(twin := copy(signature))
        twin.id, twin.case_id = uuid4(), case_id
    Signature.objects.bulk_create(kept)


def awaiting_others(caller: Caller, ruling: str = "") -> QuerySet[Signature, Any]:
    """The ids of the cases that this person signed and, given a ruling, of those signed otherwise."""
    if not takes_two(versions.current(caller.workspace_id).policy):
        return Signature.objects.none().values("case_id")
    barred = Q(person_id=people.person(caller))
    if ruling:
        barred |= ~Q(ruling=ruling, sealed_edit="")
    return signatures.standing(caller.workspace_id).filter(barred).values("case_id")


def edit_of(signature: Signature) -> Any:
    return json.loads(unseal(signature.sealed_edit)) if signature.sealed_edit else None


def may_verify(journal: Journal, caller: Caller, memory: Memory) -> bool:
    """Sign for a shared memory, and say if that is enough. It has no case, so the chain is the record."""
    policy = versions.current(caller.workspace_id).policy
    if not takes_two(policy) or not (memory.stakes == Stakes.HIGH or claims_much(memory, policy)):
        return True
    events = Event.objects.filter(workspace_id=caller.workspace_id, target_id=memory.id)
    counts = people.in_office(caller.workspace_id, "actor_id", *signatures.SIGNING_ROLES)
    relevant = events.filter(Q(action__in=_ENDS_SIGNING) | Q(counts, action=Action.MEMORY_SIGNED))
    last, person = relevant.order_by("number").last(), str(people.person(caller))
    first = last if last and last.action == Action.MEMORY_SIGNED else None
    if first and first.data["person"] == person:
        raise Conflict("signed_already", "You have signed this. Someone else must verify it too.")
    journal.add(
        Action.MEMORY_SIGNED, memory.id, person=person, first_signer=first.actor_id if first else None
    )
    return first is not None


def require_ordinary(caller: Caller, merged: Any) -> None:
    """A merge is one person's wording with its sources' trust, so it may not carry what takes two."""
    policy = versions.current(caller.workspace_id).policy
    # As from an unknown source, since nobody looks for claims in the user's own words.
    outcome = screen(Write(merged, SourceClass.UNKNOWN), policy, []) if takes_two(policy) else None
    if outcome and (outcome.verdict is Verdict.BLOCK or outcome.stakes is Stakes.HIGH):
        raise Conflict(
            "takes_two", "This text has high stakes, which takes two people. Keep one of the two, or both."
        )
