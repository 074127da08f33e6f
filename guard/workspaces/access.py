"""Who is calling, and what they may do."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, TypeVar
from uuid import UUID

from django.contrib.auth.decorators import login_required
from django.db.models import Model, QuerySet

from guard.audit.journal import Actor, ActorKind
from guard.errors import Forbidden
from guard.screening.classes import DataClass
from guard.screening.vocabulary import SourceClass
from guard.workspaces.models import ApiKey, Grant, Member, Role, Workspace

M = TypeVar("M", bound=Model)
View = TypeVar("View", bound=Callable[..., Any])


class Audience(StrEnum):
    """Whom a route outside every workspace is for. Each route declares this, or a permission."""

    PUBLIC = "public"
    SIGNED_IN = "signed_in"


def open_to(audience: Audience) -> Callable[[View], View]:
    def declare(view: View) -> View:
        guarded = login_required(view) if audience is Audience.SIGNED_IN else view
        guarded.audience = audience  # type: ignore[attr-defined]
        return guarded

    return declare


class Permission(StrEnum):
    VIEW = "view"
    READ = "read"
    WRITE = "write"
    SCREEN = "screen"
    CONFIRM = "confirm"
    REVIEW = "review"
    AUDIT = "audit"
    ADMINISTER = "administer"


# SCREEN is in no role: it answers "would this pass?", so it takes a system ceiling or a grant.
# Nor is CONFIRM, which speaks for the user.
ROLE_PERMISSIONS = {
    Role.AGENT: {Permission.READ, Permission.WRITE},
    Role.REVIEWER: {Permission.VIEW, Permission.READ, Permission.REVIEW},
    Role.AUDITOR: {Permission.VIEW, Permission.AUDIT},
    Role.ADMIN: set(Permission) - {Permission.SCREEN, Permission.CONFIRM},
}


@dataclass(frozen=True)
class Caller:
    """A key, a member or the operator, inside one workspace."""

    actor: Actor
    name: str
    role: Role
    ceiling: SourceClass = SourceClass.SYSTEM
    subjects: frozenset[str] = frozenset()
    may_screen: bool = False
    may_confirm: bool = False
    verified_fields: tuple[str, ...] = ()
    # Granted one by one: no role implies a class.
    classes: frozenset[DataClass] = frozenset()

    @classmethod
    def of_key(cls, key: ApiKey) -> Caller:
        ceiling = SourceClass(key.max_source)
        return cls(
            Actor(key.workspace_id, ActorKind.KEY, key.id),
            key.name,
            Role(key.role),
            ceiling,
            frozenset(key.subjects),
            may_screen=ceiling is SourceClass.SYSTEM or Grant.SCREEN in key.grants,
            may_confirm=Grant.CONFIRM in key.grants and ceiling.rank >= SourceClass.USER_INPUT.rank,
            verified_fields=tuple(key.verified_fields),
            classes=frozenset(map(DataClass, key.classes)),
        )

    @classmethod
    def of_member(cls, member: Member) -> Caller:
        actor = Actor(member.workspace_id, ActorKind.MEMBER, member.user_id)
        return cls(
            actor,
            member.user.username,
            Role(member.role),
            may_screen=member.role != Role.AUDITOR,
            classes=frozenset(map(DataClass, member.classes)),
        )

    @classmethod
    def operator(cls, workspace: Workspace) -> Caller:
        """Whoever can run commands on the server."""
        return cls(Actor(workspace.id, ActorKind.OPERATOR), "operator", Role.ADMIN, may_screen=True)

    @property
    def workspace_id(self) -> UUID:
        return self.actor.workspace_id

    @property
    def key_id(self) -> UUID | None:
        return self.actor.id if self.actor.kind is ActorKind.KEY else None

    def may(self, permission: Permission) -> bool:
        if permission is Permission.SCREEN:
            return self.may_screen
        if permission is Permission.CONFIRM:
            return self.may_confirm
        return permission in ROLE_PERMISSIONS[self.role]

    def require(self, permission: Permission) -> None:
        if self.may(permission):
            return
        if permission is Permission.SCREEN:
            raise Forbidden("role", "Screening needs a key with a system ceiling, or the screen grant.")
        if permission is Permission.CONFIRM:
            raise Forbidden("role", "Answering for the user needs a user_input key with the confirm grant.")
        raise Forbidden("role", f"The {self.role} role has no {permission} permission.")

    def require_source(self, source_class: SourceClass) -> None:
        if source_class.rank > self.ceiling.rank:
            raise Forbidden(
                "source_above_ceiling",
                f"source_class {source_class} is above this key's ceiling, {self.ceiling}.",
            )

    def covers(self, subject: str) -> bool:
        return not self.subjects or subject in self.subjects

    def require_subject(self, subject: str) -> None:
        if not self.covers(subject):
            raise Forbidden("subject_out_of_scope", "This key's scope does not include that subject.")

    def require_every_subject(self) -> None:
        if self.subjects:
            raise Forbidden(
                "subject_out_of_scope", "This concerns the whole workspace, and the key is scoped."
            )

    def scope(self, rows: QuerySet[M]) -> QuerySet[M]:
        """Narrow rows that have a workspace and a subject to those this caller may know of."""
        rows = rows.filter(workspace_id=self.workspace_id)
        return rows.filter(subject__in=self.subjects) if self.subjects else rows
