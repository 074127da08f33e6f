import uuid

from django.db import models


class Event(models.Model):
    """One link of a chain. A database trigger refuses every update, delete and truncation.

    It holds ids and codes only, with no foreign keys, so that erasure never touches it.
    """

    workspace_id = models.UUIDField()
    number = models.BigIntegerField()
    at = models.DateTimeField()
    action = models.TextField()
    actor_kind = models.TextField()
    actor_id = models.UUIDField(null=True)
    target_id = models.UUIDField(null=True)
    data = models.JSONField()
    digest = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint("workspace_id", "number", name="event_number_unique")]
        indexes = [
            models.Index(fields=["target_id"], name="event_by_target"),
            models.Index(fields=["workspace_id", "at"], name="event_by_time"),
            models.Index(fields=["workspace_id", "action"], name="event_by_action"),
        ]


class ChainHead(models.Model):
    """The end of a chain. Writers lock this row, and its seal exposes a chain that was cut short."""

    workspace_id = models.UUIDField(primary_key=True)
    number = models.BigIntegerField(default=0)
    digest = models.TextField(default="")
    seal = models.TextField(default="")


class Checkpoint(models.Model):
    """A signed statement of where a chain ended. Append-only, like events."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    workspace_id = models.UUIDField()
    number = models.BigIntegerField()
    digest = models.TextField()
    key_id = models.TextField()
    signed_at = models.DateTimeField()
    document = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint("workspace_id", "number", "key_id", name="checkpoint_unique")]


class Pack(models.Model):
    """A period's report and events, signed. Append-only, so it holds no memory text and no subject."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    workspace_id = models.UUIDField(db_index=True)
    since = models.DateField()
    until = models.DateField()
    time_zone = models.TextField()
    # The period had ended when it was frozen.
    complete = models.BooleanField()
    events = models.BigIntegerField()
    chain_ok = models.BooleanField()
    frozen_at = models.DateTimeField()
    frozen_by = models.TextField()
    key_id = models.TextField()
    sha256 = models.TextField()
    document = models.TextField()
