"""Add, change and remove the people of a workspace."""

import secrets
from collections.abc import Iterable, Sequence
from uuid import UUID

from allauth.account.models import EmailAddress
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet

from guard.audit.actions import Action
from guard.audit.journal import Actor, ActorKind, Fact, Journal, audited, record
from guard.audit.models import Event
from guard.errors import Conflict, Forbidden, Invalid, NotFound
from guard.screening.classes import DataClass
from guard.screening.vocabulary import SourceClass
from guard.workspaces import clearance
from guard.workspaces.access import Caller
from guard.workspaces.models import ApiKey, Member, Role, User, Workspace


def of(caller: Caller) -> QuerySet[Member]:
    return Member.objects.filter(workspace_id=caller.workspace_id).select_related("user")


def add(
    caller: Caller, username: str, role: Role, classes: Sequence[DataClass] = ()
) -> tuple[Member, str | None]:
    """Return the member, with a generated password if the person had no account yet."""
    username = User.normalize_username(username)
    with audited(caller.actor) as journal:
        user, password = User.objects.filter(username=username).first(), None
        if user is None:
            user, password = _create_user(username, by_admin=caller.actor.kind is not ActorKind.OPERATOR)
        return enrol(journal, user, role, clearance.grantable(classes)), password


def enrol(journal: Journal, user: User, role: Role, classes: list[str]) -> Member:
    workspace_id = journal.actor.workspace_id
    member, created = Member.objects.get_or_create(
        workspace_id=workspace_id, user=user, defaults={"role": role, "classes": classes}
    )
    if not created:
        raise Conflict("member_exists", f"{user.username} is already a member.")
    # By the chain, since removing the member does not make that admin forget the password.
    added = Event.objects.filter(target_id=user.id, action=Action.MEMBER_ADDED)
    if added.exclude(workspace_id=workspace_id).exists():
        require_own_password(user)
    journal.add(Action.MEMBER_ADDED, user.id, role=role, classes=member.classes)
    return member


def require_own_password(user: User) -> None:
    """While an admin knows its password, an account reaches no further than that admin's workspace."""
    if user.password_from_admin:
        raise Conflict(
            "password_from_admin", f"{user.username} must first change the password that an admin passed on."
        )


def require_grantable(caller: Caller, role: Role | None = None, classes: Sequence[DataClass] = ()) -> None:
    """A key cannot get round its own limits by letting a person in."""
    caller.require_every_subject()
    if role == Role.ADMIN and caller.ceiling is not SourceClass.SYSTEM:
        raise Forbidden("role_above_ceiling", "Only a key with a system ceiling can make an admin.")
    if caller.key_id and not caller.classes.issuperset(classes):
        raise Forbidden("class_closed", "A key can grant only the classes that it has.")


def set_role(caller: Caller, username: str, role: Role) -> None:
    require_grantable(caller, role)
    with audited(caller.actor) as journal:
        member = _lock(caller, username, stays_admin=role == Role.ADMIN)
        journal.add(Action.MEMBER_ROLE_CHANGED, member.user_id, role=role, previous_role=member.role)
        member.role = role
        member.save(update_fields=["role"])


def set_classes(caller: Caller, username: str, classes: Sequence[DataClass]) -> None:
    """Replace the classes that a member may read."""
    require_grantable(caller, classes=classes)
    with audited(caller.actor) as journal:
        member = _lock(caller, username, stays_admin=True)
        previous, member.classes = member.classes, clearance.grantable(classes)
        member.save(update_fields=["classes"])
        journal.add(
            Action.MEMBER_CLASSES_SET, member.user_id, classes=member.classes, previous_classes=previous
        )


def remove(caller: Caller, username: str) -> None:
    with audited(caller.actor) as journal:
        member = _lock(caller, username, stays_admin=False)
        journal.add(Action.MEMBER_REMOVED, member.user_id)
        member.delete()


def reset_password(username: str) -> str:
    """For the operator only: an account spans workspaces, so no one workspace's admin may take it over."""
    user = User.objects.filter(username=username).first()
    if user is None:
        raise NotFound(f"user: {username}")
    with transaction.atomic():
        user.password_from_admin = False
        password = _set_generated_password(user)
        # Whoever had the account may have set the address, and could reset the new password with it.
        drop_addresses(user, ActorKind.OPERATOR)
        record_everywhere(user, Action.MEMBER_PASSWORD_CHANGED, by=ActorKind.OPERATOR)
    return password


def drop_addresses(user: User, by: ActorKind = ActorKind.MEMBER) -> None:
    if EmailAddress.objects.filter(user=user).delete()[0]:
        user.email = ""
        user.save(update_fields=["email"])
        record_everywhere(user, Action.MEMBER_EMAIL_REMOVED, by)


def record_everywhere(user: User, action: Action, by: ActorKind = ActorKind.MEMBER, **facts: Fact) -> None:
    """Put an event about an account into the chain of each workspace that it can enter."""
    # In one order, since a caller's transaction holds each chain's lock to its end.
    for workspace_id in user.memberships.order_by("workspace_id").values_list("workspace_id", flat=True):
        record(Actor(workspace_id, by, user.id if by is ActorKind.MEMBER else None), action, user.id, **facts)


def names(workspace_id: UUID, ids: Iterable[UUID | None]) -> dict[UUID | None, str]:
    """Display names for the keys and people among `ids`, former members included."""
    wanted = {id_ for id_ in ids if id_}
    keys = ApiKey.objects.filter(workspace_id=workspace_id, id__in=wanted).values_list("id", "name")
    return dict([*keys, *User.objects.filter(id__in=wanted).values_list("id", "username")])


def _create_user(username: str, *, by_admin: bool) -> tuple[User, str]:
    user = User(username=username, password_from_admin=by_admin)
    try:
        user.clean_fields(exclude=["password"])
    except ValidationError as error:
        raise Invalid("username", " ".join(error.messages)) from None
    return user, _set_generated_password(user)


def _set_generated_password(user: User) -> str:
    password = "-".join(secrets.token_hex(3) for _ in range(4))
    user.set_password(password)
    user.save()
    return password


def _lock(caller: Caller, username: str, *, stays_admin: bool) -> Member:
    # Two admins who demote each other at once would otherwise both succeed.
    Workspace.objects.select_for_update(no_key=True).get(id=caller.workspace_id)
    members = Member.objects.filter(workspace_id=caller.workspace_id)
    member = members.filter(user__username=username).first()
    if member is None:
        raise NotFound(f"member: {username}")
    if member.role == Role.ADMIN and not stays_admin and members.filter(role=Role.ADMIN).count() == 1:
        raise Conflict("last_admin", "A workspace keeps at least one admin. Add another one first.")
    return member
