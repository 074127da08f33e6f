"""Look up skill versions."""

from collections.abc import Sequence
from uuid import UUID

from django.db.models import Q, QuerySet

from guard.errors import NotFound
from guard.memories import freezes
from guard.memories.locks import lock_subjects
from guard.screening.skill.manifest import normal_name
from guard.skills.models import SkillStatus, Version
from guard.workspaces import clearance
from guard.workspaces.access import Caller, Permission


def of_workspace(workspace_id: UUID) -> QuerySet[Version]:
    return Version.objects.defer("texts", "binaries", "embedding").filter(workspace_id=workspace_id)


def visible(caller: Caller) -> QuerySet[Version]:
    """Every query that a door makes starts here. Others than reviewers know what is live, or their own."""
    versions = of_workspace(caller.workspace_id)
    if reviews(caller):
        return versions
    return versions.filter(
        Q(clearance.open_to(caller), status=SkillStatus.ACTIVE) | Q(author_id=caller.actor.id)
    )


def reviews(caller: Caller) -> bool:
    """Skills are the whole workspace's, so a scoped key reviews none."""
    return caller.may(Permission.REVIEW) and not caller.subjects


def get(caller: Caller, version_id: UUID) -> Version:
    if version := visible(caller).filter(id=version_id).first():
        return version
    raise NotFound("skill")


def named(caller: Caller, name: str) -> QuerySet[Version]:
    """A skill's versions, newest first."""
    # Postgres refuses a NUL even as a thing to look for.
    versions = visible(caller).filter(name=normal_name(name).replace("\0", "?")).exclude(name="")
    return versions.order_by("-number")


def live(version: Version) -> Version | None:
    """The version of the same skill that agents get."""
    return siblings(version).filter(status=SkillStatus.ACTIVE).first()


def siblings(version: Version) -> QuerySet[Version]:
    return of_workspace(version.workspace_id).filter(name=version.name).exclude(id=version.id)


def pending(ids: Sequence[UUID]) -> QuerySet[Version]:
    return Version.objects.filter(id__in=ids, status=SkillStatus.PENDING)


def lock(workspace_id: UUID, name: str) -> None:
    """Every change to a skill's versions is made under this, until the transaction ends."""
    lock_subjects(workspace_id, [lock_name(name)])


def lock_name(name: str) -> str:
    return f"skill/{name}"


def locked(caller: Caller, version_id: UUID) -> Version:
    """Fetch a version that a person is about to decide on."""
    version = get(caller, version_id)
    caller.require_every_subject()
    freezes.require_unfrozen(caller)
    lock(caller.workspace_id, version.name)
    return get(caller, version_id)
