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
        indexes = [models.Index(fields=["target_id"], name="event_by_target")]


class ChainHead(models.Model):
    """The end of a chain. Writers lock this row, and its seal exposes a chain that was cut short."""

    workspace_id = models.UUIDField(primary_key=True)
    number = models.BigIntegerField(default=0)
    digest = models.TextField(default="")
    seal = models.TextField(default="")
