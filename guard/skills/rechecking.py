"""What had passed by itself can be held later: by today's rules, or by a turn that arrives late."""

from collections.abc import Sequence
from uuid import UUID

from django.db.models import QuerySet

from guard.audit.journal import Actor, audited
from guard.conversations.models import Turn
from guard.memories.locks import hold_off_erasure
from guard.outbox.delivery import Busy
from guard.policy import versions
from guard.screening.skill import danger
from guard.screening.skill.remarks import Remark, capped
from guard.screening.vocabulary import Origin, SourceClass, Trust
from guard.skills import lifecycle, origins, records, risk, serving
from guard.skills.models import RESTORABLE, Gate, GateStatus, Parent, SkillStatus, Version


def rescan(workspace_id: UUID, ids: Sequence[UUID]) -> None:
    policy = versions.current(workspace_id).policy
    for version in _passed_unseen(workspace_id).filter(id__in=ids):
        source = SourceClass(version.source_class)
        if remarks := danger.by_rules(version.bundle, policy, source) or danger.by_rules(
            serving.summary(version), policy, source
        ):
            hold(version, remarks)


def hold(version: Version, remarks: Sequence[Remark]) -> None:
    _hold(version, [risk.reason("held_on_the_way_out"), *remarks])


def retrace(workspace_id: UUID, turn_ids: Sequence[UUID]) -> None:
    """Hold new untrusted turns, all of one conversation, against the skills that the agent wrote in it."""
    if not (turns := list(Turn.objects.filter(workspace_id=workspace_id, id__in=turn_ids))):
        return
    written = records.of_workspace(workspace_id).filter(
        conversation=turns[0].conversation,
        subject__in=["", turns[0].subject],
        source_class=SourceClass.AGENT_AUTHORED,
    )
    if written.filter(status=SkillStatus.PENDING).exists():
        raise Busy
    policy = versions.current(workspace_id).policy
    # The newest last, so that no version comes back that is about to be held.
    for version in (written & _passed_unseen(workspace_id)).order_by("number"):
        if parents := origins.against(version, turns, policy):
            _hold(version, [risk.reason("untrusted_origin")], parents)
    for version in written.filter(status=SkillStatus.QUARANTINED).exclude(origin=Origin.UNTRUSTED):
        # It waits already, and its reviewer must know.
        if Parent.objects.bulk_create(origins.against(version, turns, policy)):
            written.filter(id=version.id).update(origin=Origin.UNTRUSTED)


def _passed_unseen(workspace_id: UUID) -> QuerySet[Version]:
    return records.of_workspace(workspace_id).filter(
        status__in=[SkillStatus.ACTIVE, *RESTORABLE], reviewed=False
    )


def _hold(found: Version, remarks: list[Remark], parents: Sequence[Parent] = ()) -> None:
    with audited(Actor(found.workspace_id)) as journal:
        hold_off_erasure(found.workspace_id)
        records.lock(found.workspace_id, found.name)
        if not (version := _passed_unseen(found.workspace_id).filter(id=found.id).first()):
            return
        Parent.objects.bulk_create(parents)
        version.trust, version.origin = Trust.UNTRUSTED, Origin.UNTRUSTED if parents else version.origin
        stored = [remark.to_json() for remark in capped(remarks)]
        version.gates.filter(gate=Gate.HUMAN_REVIEW).update(status=GateStatus.REVIEW, stored_remarks=stored)
        lifecycle.hold(journal, version)
