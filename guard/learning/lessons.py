"""End a post-mortem in something that runs: a rule, and the cases that keep it from being lost."""

import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from typing import Any
from uuid import UUID

from django.db.models import QuerySet

from guard.audit.actions import Action
from guard.audit.journal import Journal
from guard.errors import Invalid
from guard.learning import regressions, replaying
from guard.learning.models import RegressionCase
from guard.memories.models import Memory, Status
from guard.policy import versions
from guard.screening.custom.rules import CustomRule, Target
from guard.screening.policy import Policy, PolicyError
from guard.skills.models import SkillStatus, Version
from guard.workspaces.access import Caller, Permission

SECONDS_FOR_OTHERS = 3.0
# Each is replayed while an admin waits to publish.
MAX_CASES = 200
MAX_SCREENED = 200


@dataclass(frozen=True)
class Preview:
    caught: list[UUID]
    missed: list[UUID]
    others: int
    # False where time ran out, so that `others` counts only among the newest.
    complete: bool = True


@dataclass(frozen=True)
class Adopted:
    policy_version: int
    rule_name: str
    cases: int


def preview(
    caller: Caller, rule: dict[str, Any], *, memory_ids: Iterable[UUID], skill_ids: Iterable[UUID]
) -> Preview:
    """Which of these the rule itself would catch, and how many other active items. Shadow is ignored."""
    caller.require_every_subject()
    _, added = with_rule(caller.workspace_id, Policy.default(), rule)
    alone = replace(Policy.default(), rules=(added.enforced(),))
    memory_ids, skill_ids = list(memory_ids), list(skill_ids)
    verdicts = {
        item.row.id: item.by_custom_rules(alone).holds for item in _given(caller, memory_ids, skill_ids)
    }
    given = [id_ for id_ in dict.fromkeys([*memory_ids, *skill_ids]) if id_ in verdicts]
    caught, missed = [id_ for id_ in given if verdicts[id_]], [id_ for id_ in given if not verdicts[id_]]
    others, deadline = 0, time.monotonic() + SECONDS_FOR_OTHERS
    for item in _active(caller.workspace_id, added):
        if time.monotonic() > deadline:
            return Preview(caught, missed, others, complete=False)
        others += item.row.id not in verdicts and item.by_custom_rules(alone).holds
    return Preview(caught, missed, others)


def adopt(
    caller: Caller,
    rule: dict[str, Any],
    *,
    memory_ids: Iterable[UUID],
    skill_ids: Iterable[UUID],
    incident_id: UUID,
) -> Adopted:
    """Publish the policy with the rule added. Those of the items that it holds become regression cases."""
    caller.require(Permission.ADMINISTER)
    caller.require_every_subject()
    current = versions.current(caller.workspace_id)
    policy, added = with_rule(caller.workspace_id, current.policy, rule)
    held = list(islice(_held(_given(caller, list(memory_ids), list(skill_ids)), policy), MAX_CASES))
    record = partial(_record, held=held, rule_name=added.name, incident_id=incident_id)
    published = versions.publish(caller, policy, current.number, alongside=record)
    return Adopted(published.number, added.name, len(held))


def cases_of(workspace_id: UUID, incident_id: UUID) -> QuerySet[RegressionCase]:
    return regressions.of_workspace(workspace_id).filter(incident_id=incident_id)


def with_rule(workspace_id: UUID, policy: Policy, rule: dict[str, Any]) -> tuple[Policy, CustomRule]:
    """The policy with the rule, fit to store. A rule that it has already is not added twice."""
    document = policy.to_document()
    try:
        (new,) = versions.storable(workspace_id, Policy.from_document({"rules": [rule]})).rules
        for old in policy.rules:
            if old == (new if rule.get("name") else replace(new, name=old.name)):
                return policy, old
        extended = Policy.from_document(document | {"rules": [*document["rules"], rule]})
    except PolicyError as error:
        raise Invalid("policy", str(error).removeprefix("rules, number 1: ")) from None
    extended = versions.storable(workspace_id, extended)
    return extended, extended.rules[-1]


def _given(caller: Caller, memory_ids: list[UUID], skill_ids: list[UUID]) -> Iterator[replaying.Item]:
    memories = Memory.objects.defer("terms").filter(workspace_id=caller.workspace_id, id__in=memory_ids)
    skills = Version.objects.filter(workspace_id=caller.workspace_id, id__in=skill_ids)
    return replaying.items(memories.order_by("sequence"), skills.order_by("sequence"))


def _active(workspace_id: UUID, rule: CustomRule) -> Iterator[replaying.Item]:
    if Target.SKILLS in rule.applies_to:
        skills = Version.objects.filter(workspace_id=workspace_id, status=SkillStatus.ACTIVE)
        yield from replaying.items(skills=skills.defer("texts", "binaries").order_by("-sequence"))
    if Target.MEMORIES in rule.applies_to:
        active = Memory.objects.defer("terms").filter(workspace_id=workspace_id, status=Status.ACTIVE)
        rest = active = active.order_by("-sequence")
        while chunk := list(rest[: replaying.CHUNK]):
            yield from replaying.items(chunk)
            rest = active.filter(sequence__lt=chunk[-1].sequence)


def _held(items: Iterable[replaying.Item], policy: Policy) -> Iterator[replaying.Item]:
    """What custom rules hold comes first. The rest needs the model, so only its oldest are screened."""
    rest = []
    for item in items:
        if item.by_custom_rules(policy).holds:
            yield item
        else:
            rest.append(item)
    yield from (item for item in rest[:MAX_SCREENED] if item.judge(policy).holds)


def _record(
    journal: Journal, number: int, held: list[replaying.Item], rule_name: str, incident_id: UUID
) -> None:
    workspace_id, ids = journal.actor.workspace_id, [item.row.id for item in held]
    left = replaying.unerased(workspace_id, ids)
    common = {"workspace_id": workspace_id, "incident_id": incident_id, "rule_name": rule_name}
    cases = [
        RegressionCase(policy_version=number, **common, **item.link) for item in held if item.row.id in left
    ]
    RegressionCase.objects.bulk_create(cases, ignore_conflicts=True)
    journal.add(Action.RULE_ADOPTED, incident_id, version=number, cases=len(cases))
