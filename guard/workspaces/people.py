"""The person behind a credential, for rules that ask for two of them."""

from uuid import UUID

from django.db.models import Q, QuerySet
from django.utils import timezone

from guard.audit.actions import Action
from guard.audit.journal import ActorKind
from guard.audit.models import Event
from guard.workspaces.access import Caller
from guard.workspaces.models import ApiKey, Member, Role


def person(caller: Caller) -> UUID | None:
    """A member who makes a key is not two people."""
    if caller.key_id is None:
        return caller.actor.id
    makers = keys_made(caller).filter(target_id=caller.key_id).values_list("actor_id", flat=True)
    return makers.first() or caller.key_id


def keys_made(caller: Caller) -> QuerySet[Event]:
    return Event.objects.filter(
        workspace_id=caller.workspace_id, action=Action.KEY_CREATED, actor_kind=ActorKind.MEMBER
    )


def in_office(workspace_id: UUID, column: str, *roles: Role) -> Q:
    """The rows whose `column` names the operator, or a member or live key that has one of these roles."""
    members = Member.objects.filter(workspace_id=workspace_id, role__in=roles)
    keys = ApiKey.objects.filter(workspace_id=workspace_id, role__in=roles, revoked_at=None)
    return (
        Q(**{column: None})
        | Q(**{f"{column}__in": members.values("user_id")})
        | Q(**{f"{column}__in": keys.exclude(expires_at__lte=timezone.now()).values("id")})
    )
