import uuid
from datetime import datetime

from django.contrib.auth.models import AbstractUser
from django.contrib.postgres.fields import ArrayField
from django.db import models

from guard.screening.vocabulary import SourceClass

DEFAULT_RATE_PER_MINUTE = 6000


class Role(models.TextChoices):
    AGENT = "agent"
    REVIEWER = "reviewer"
    AUDITOR = "auditor"
    ADMIN = "admin"


MEMBER_ROLES = [Role.ADMIN, Role.REVIEWER, Role.AUDITOR]


class Grant(models.TextChoices):
    """A right that a key can hold beside its role."""

    SCREEN = "screen", "Call screen/"
    CONFIRM = "confirm", "Confirm or deny held claims for the user"


class User(AbstractUser):
    """A person who signs in. What they may do comes from their memberships alone."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    # A workspace's admin was shown the password, and it has not been changed since.
    password_from_admin = models.BooleanField(default=False, db_default=False)


class Workspace(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    name = models.TextField(unique=True)
    is_demo = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)


class Member(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="members")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    role = models.TextField()
    # The classes of data that it may read. No role implies one.
    classes = ArrayField(models.TextField(), default=list)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint("workspace", "user", name="member_unique"),
            models.CheckConstraint(
                condition=models.Q(role__in=[role.value for role in MEMBER_ROLES]), name="member_role_known"
            ),
        ]


class Invitation(models.Model):
    """A link that lets one person in. Only its digest is stored, and using or revoking it deletes the row."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="+")
    digest = models.TextField(unique=True)
    sealed_email = models.TextField(default="")
    role = models.TextField()
    classes = ArrayField(models.TextField(), default=list)
    # A member or a key. None is the operator.
    inviter_id = models.UUIDField(null=True)
    inviter_name = models.TextField()
    created_at = models.DateTimeField(auto_now_add=True)
    expires_at = models.DateTimeField()

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=models.Q(role__in=[role.value for role in MEMBER_ROLES]),
                name="invitation_role_known",
            )
        ]


class Throttle(models.Model):
    """The table of Django's database cache, where allauth counts attempts. Redis may be flushed."""

    cache_key = models.CharField(primary_key=True, max_length=255)
    value = models.TextField()
    expires = models.DateTimeField(db_index=True)


class ApiKey(models.Model):
    """A credential. Only a digest of its secret is stored, and it is revoked, never deleted."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="keys")
    name = models.TextField()
    prefix = models.TextField()
    digest = models.TextField(unique=True)
    role = models.TextField()
    max_source = models.TextField()
    # Empty means every subject.
    subjects = ArrayField(models.TextField(), default=list)
    grants = ArrayField(models.TextField(), default=list)
    # The classes of data that it may read. No role implies one.
    classes = ArrayField(models.TextField(), default=list)
    # For a system of record: the dotted paths of the fields that arrive verified.
    verified_fields = ArrayField(models.TextField(), default=list)
    rate_per_minute = models.PositiveIntegerField(default=DEFAULT_RATE_PER_MINUTE)
    created_at = models.DateTimeField(auto_now_add=True)
    expires_at = models.DateTimeField(null=True)
    revoked_at = models.DateTimeField(null=True)
    last_used_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.CheckConstraint(condition=models.Q(role__in=Role.values), name="key_role_known"),
            models.CheckConstraint(
                condition=models.Q(max_source__in=[source.value for source in SourceClass]),
                name="key_max_source_known",
            ),
        ]

    def state(self, now: datetime) -> str:
        if self.revoked_at:
            return "revoked"
        return "expired" if self.expires_at and self.expires_at <= now else "active"


class Space(models.Model):
    """A named pool of memories, open to the keys and members that hold a grant for it."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="+", db_index=False)
    name = models.TextField()
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint("workspace", "name", name="space_unique")]


class SpaceGrant(models.Model):
    """Lets a key or a member read a space, and with `may_write` also write to it."""

    space = models.ForeignKey(Space, models.CASCADE, related_name="grants", db_index=False)
    key = models.ForeignKey(ApiKey, models.CASCADE, null=True, related_name="+")
    member = models.ForeignKey(Member, models.CASCADE, null=True, related_name="+")
    may_write = models.BooleanField()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                "space", "key", "member", nulls_distinct=False, name="space_grant_unique"
            ),
            models.CheckConstraint(
                condition=models.Q(key=None) ^ models.Q(member=None), name="space_grant_has_one_holder"
            ),
        ]


class Consent(models.Model):
    """One stretch of time for which a subject agreed that a class of their data be kept and read."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="+", db_index=False)
    subject = models.TextField()
    data_class = models.TextField()
    granted_at = models.DateTimeField(auto_now_add=True)
    granted_by_name = models.TextField()
    withdrawn_at = models.DateTimeField(null=True)
    withdrawn_by_name = models.TextField(default="")

    class Meta:
        constraints = [
            models.UniqueConstraint(
                "workspace",
                "subject",
                "data_class",
                condition=models.Q(withdrawn_at=None),
                name="one_standing_consent",
            )
        ]
        indexes = [models.Index(fields=["workspace", "subject"], name="consent_by_subject")]
