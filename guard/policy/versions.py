"""Read and publish a workspace's policy."""

import difflib
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any
from uuid import UUID

from django.db.models import QuerySet

from guard.audit.actions import Action
from guard.audit.journal import Journal, audited
from guard.errors import Conflict, Invalid, NotFound
from guard.outbox.delivery import Topic, send
from guard.policy.models import PolicyVersion
from guard.screening.custom import vetting
from guard.screening.custom.limits import RuleError
from guard.screening.policy import Policy, PolicyError
from guard.sql.queries import prepared
from guard.workspaces.access import Caller
from guard.workspaces.models import Workspace


@dataclass(frozen=True)
class Current:
    number: int
    policy: Policy


@dataclass(frozen=True)
class Hooks:
    """What a higher package adds to publishing. It is called from here, so that no door can leave it out."""

    # The regression cases that a change from one policy to another would let through.
    let_through: Callable[[UUID, Policy, Policy], list[UUID]]
    # In the transaction, with the author's name and the versions before and after.
    published: Callable[[Journal, str, Current, Current], None]


_hooks: Hooks


def use_hooks(hooks: Hooks) -> None:
    global _hooks
    _hooks = hooks


def history(workspace_id: UUID) -> QuerySet[PolicyVersion]:
    return PolicyVersion.objects.filter(workspace_id=workspace_id).order_by("-number")


def current(workspace_id: UUID) -> Current:
    for number, document in _latest(workspace_id):
        return Current(number, Policy.from_document(document))
    return Current(0, Policy.default())


@prepared
def _latest(workspace_id: UUID) -> QuerySet[PolicyVersion, tuple[int, Any]]:
    return history(workspace_id).values_list("number", "document")[:1]


def get(workspace_id: UUID, number: int) -> Current:
    """Any version. Version 0 is the default policy."""
    document = history(workspace_id).filter(number=number).values_list("document", flat=True).first()
    if number and document is None:
        raise NotFound("policy version")
    return Current(number, Policy.from_document(document or {}))


def changes(before: Policy, after: Policy, context_lines: int = 2) -> list[tuple[str, str]]:
    """The lines of YAML that differ, each as added, removed or same. "…" stands for lines left out."""
    old, new = before.to_yaml().splitlines(), after.to_yaml().splitlines()
    lines: list[tuple[str, str]] = []
    for group in difflib.SequenceMatcher(None, old, new, autojunk=False).get_grouped_opcodes(context_lines):
        lines += [("same", "…")] * bool(lines and context_lines)
        # Rules have the same fields, so a change inside one must say which.
        if "".join(old[(first := group[0][1]) : first + 1]).startswith(" "):
            lines.append(("same", next(line for line in old[first::-1] if not line.startswith(" "))))
        for tag, old_start, old_end, new_start, new_end in group:
            lines += [("same" if tag == "equal" else "removed", line) for line in old[old_start:old_end]]
            lines += [("added", line) for line in new[new_start:new_end] if tag != "equal"]
    return lines


def storable(workspace_id: UUID, policy: Policy) -> Policy:
    """The policy as it may be stored and shown: with the contact values in its terms concealed."""
    rules = []
    for place, rule in enumerate(policy.rules, 1):
        try:
            rules.append(vetting.storable(rule, workspace_id))
        except RuleError as error:
            raise Invalid(
                "policy", f"rules, number {place}: {error}" if policy.rules[1:] else str(error)
            ) from None
    policy = replace(policy, rules=tuple(rules))
    try:
        # What is stored must be read back on every request, and be open to editing as YAML.
        return Policy.from_yaml(policy.to_yaml()) if rules else policy
    except PolicyError as error:
        raise Invalid("policy", str(error)) from None


def require_latest(latest: Current, based_on: int | None) -> None:
    if based_on is not None and based_on != latest.number:
        raise Conflict("policy_changed", f"Version {latest.number} was published in the meantime.")


def publish(
    caller: Caller,
    policy: Policy,
    based_on: int | None = None,
    *,
    override: bool = False,
    reverts: int | None = None,
    alongside: Callable[[Journal, int], None] | None = None,
) -> Current:
    """`based_on` is the version that the author saw, so that two admins cannot overwrite each other.

    A change that lets a regression case through needs `override`. `alongside` runs in the same transaction,
    with the number of the version that is in force afterwards.
    """
    policy = storable(caller.workspace_id, policy)
    while True:
        before = current(caller.workspace_id)
        require_latest(before, based_on)
        # Replaying runs models, so it comes before the transaction, and again if another version got in.
        lost = _replay(caller, before.policy, policy, override)
        with audited(caller.actor) as journal:
            Workspace.objects.select_for_update(no_key=True).get(id=caller.workspace_id)
            if current(caller.workspace_id).number != before.number:
                continue
            after = before if policy == before.policy else Current(before.number + 1, policy)
            if after is not before:
                _store(journal, caller, before, after, reverts)
            for case_id in lost:
                journal.add(Action.REGRESSION_OVERRIDDEN, case_id, version=after.number)
            if alongside:
                alongside(journal, after.number)
        return after


def revert(caller: Caller, number: int, based_on: int | None = None, *, override: bool = False) -> Current:
    """Publish an earlier version again, as the next one."""
    return publish(
        caller, get(caller.workspace_id, number).policy, based_on, override=override, reverts=number
    )


def _replay(caller: Caller, before: Policy, after: Policy, override: bool) -> list[UUID]:
    lost = [] if before == after else _hooks.let_through(caller.workspace_id, before, after)
    if lost and not override:
        raise Conflict(
            "regression",
            f"This policy would let {len(lost)} regression case{'s' * (len(lost) > 1)} through. "
            "Mend it, remove the cases, or publish with the override.",
            cases=[str(id_) for id_ in lost],
        )
    return lost


def _store(journal: Journal, caller: Caller, before: Current, after: Current, reverts: int | None) -> None:
    PolicyVersion.objects.create(
        workspace_id=caller.workspace_id,
        number=after.number,
        document=after.policy.to_document(),
        author_name=caller.name,
    )
    send(caller.workspace_id, Topic.POLICY_PUBLISHED)
    journal.add(Action.POLICY_PUBLISHED, version=after.number, mode=after.policy.mode, reverts=reverts)
    _hooks.published(journal, caller.name, before, after)
