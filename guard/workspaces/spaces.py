"""Spaces, and who may read and write them."""

import re
from enum import StrEnum
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import Q, QuerySet

from guard.audit.actions import Action
from guard.audit.journal import audited
from guard.errors import Conflict, Forbidden, Invalid, NotFound
from guard.workspaces.access import Caller, Permission
from guard.workspaces.models import ApiKey, Member, Space, SpaceGrant

MAX_NAME_LENGTH = 63

_NAME = re.compile(rf"\w[\w-]{{0,{MAX_NAME_LENGTH - 1}}}")


class Access(StrEnum):
    NONE = "none"
    READ = "read"
    WRITE = "write"


class Holder(NamedTuple):
    holder: UUID
    kind: str
    name: str
    access: Access


def readable(caller: Caller) -> QuerySet[Space]:
    return _granted(caller, writing=False)


def writable(caller: Caller) -> QuerySet[Space]:
    return _granted(caller, writing=True)


def with_access(caller: Caller) -> list[tuple[Space, Access]]:
    own = set(writable(caller).values_list("id", flat=True))
    return [
        (one, Access.WRITE if one.id in own else Access.READ) for one in readable(caller).order_by("name")
    ]


def get(caller: Caller, name: str, *, writing: bool = False) -> Space:
    """To a caller with no grant, a space does not exist."""
    space = readable(caller).filter(name=name).first() if _NAME.fullmatch(name) else None
    if space is None:
        raise NotFound("space")
    if writing and not writable(caller).filter(id=space.id).exists():
        raise Forbidden("space_read_only", "Writing to this space needs a write grant.")
    return space


def require_name(name: str) -> None:
    if not _NAME.fullmatch(name):
        raise Invalid("space_name", f"A space's name has 1 to {MAX_NAME_LENGTH} letters, digits, - and _.")


def create(caller: Caller, name: str) -> Space:
    caller.require_every_subject()
    require_name(name)
    with audited(caller.actor) as journal:
        space, created = Space.objects.get_or_create(workspace_id=caller.workspace_id, name=name)
        if not created:
            raise Conflict("space_exists", "There is a space of that name already.")
        journal.add(Action.SPACE_CREATED, space.id)
    return space


def grant(caller: Caller, space: Space, holder_id: UUID, access: Access) -> None:
    """Set the access of a key or a member, named by id. Writing includes reading."""
    caller.require_every_subject()
    holder: dict[str, Any] = {
        "key": ApiKey.objects.filter(workspace_id=caller.workspace_id, id=holder_id).first(),
        "member": Member.objects.filter(workspace_id=caller.workspace_id, id=holder_id).first(),
    }
    if not any(holder.values()):
        raise NotFound("key or member")
    with audited(caller.actor) as journal:
        if access is Access.NONE:
            space.grants.filter(**holder).delete()
        else:
            space.grants.update_or_create(defaults={"may_write": access is Access.WRITE}, **holder)
        journal.add(Action.SPACE_GRANTED, space.id, holder=holder_id, access=access)


def holders(caller: Caller, space: Space) -> list[Holder]:
    """Each live key and each member of the workspace, with what they were granted."""
    granted = {
        grant.key_id or grant.member_id: Access.WRITE if grant.may_write else Access.READ
        for grant in space.grants.all()
    }
    keys = ApiKey.objects.filter(workspace_id=caller.workspace_id, revoked_at=None).values_list("id", "name")
    members = Member.objects.filter(workspace_id=caller.workspace_id).values_list("id", "user__username")
    return [
        Holder(id_, kind, name, granted.get(id_, Access.NONE))
        for kind, rows in (("key", keys), ("member", members))
        for id_, name in sorted(rows, key=lambda row: row[1])
    ]


def _granted(caller: Caller, *, writing: bool) -> QuerySet[Space]:
    """An admin could grant themselves any space, and so has them all."""
    found = Space.objects.filter(workspace_id=caller.workspace_id)
    if caller.may(Permission.ADMINISTER):
        return found
    grants = SpaceGrant.objects.filter(
        Q(key=caller.key_id) if caller.key_id else Q(member__user=caller.actor.id)
    )
    return found.filter(id__in=(grants.filter(may_write=True) if writing else grants).values("space"))
