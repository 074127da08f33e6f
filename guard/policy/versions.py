"""Read and publish a workspace's policy."""

from dataclasses import dataclass
from uuid import UUID

from django.db.models import QuerySet

from guard.audit.actions import Action
from guard.audit.journal import audited
from guard.errors import Conflict
from guard.outbox.delivery import Topic, send
from guard.policy.models import PolicyVersion
from guard.screening.policy import Policy
from guard.workspaces.access import Caller
from guard.workspaces.models import Workspace


@dataclass(frozen=True)
class Current:
    number: int
    policy: Policy


def history(workspace_id: UUID) -> QuerySet[PolicyVersion]:
    return PolicyVersion.objects.filter(workspace_id=workspace_id).order_by("-number")


def current(workspace_id: UUID) -> Current:
    number, document = history(workspace_id).values_list("number", "document").first() or (0, {})
    return Current(number, Policy.from_document(document))


def publish(caller: Caller, policy: Policy, based_on: int | None = None) -> Current:
    """`based_on` is the version that the author saw, so that two admins cannot overwrite each other."""
    with audited(caller.actor) as journal:
        Workspace.objects.select_for_update(no_key=True).get(id=caller.workspace_id)
        before = current(caller.workspace_id)
        if based_on is not None and based_on != before.number:
            raise Conflict("policy_changed", f"Version {before.number} was published in the meantime.")
        if policy == before.policy:
            return before
        version = PolicyVersion.objects.create(
            workspace_id=caller.workspace_id,
            number=before.number + 1,
            document=policy.to_document(),
            author_name=caller.name,
        )
        send(caller.workspace_id, Topic.POLICY_PUBLISHED)
        journal.add(Action.POLICY_PUBLISHED, version=version.number, mode=policy.mode)
    return Current(version.number, policy)
