import uuid

from django.db import models

from guard.memories.models import NEXT_IN_ORDER
from guard.workspaces.models import Workspace


class Erasure(models.Model):
    """The erasure of one subject. Once it is done, it no longer says whose."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    sequence = models.BigIntegerField(db_default=NEXT_IN_ORDER)
    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="+")
    sealed_subject = models.TextField()
    actor_kind = models.TextField()
    actor_id = models.UUIDField(null=True)
    # What has gone so far, by kind.
    counts = models.JSONField(default=dict)
    created_at = models.DateTimeField(auto_now_add=True)
    finished_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=models.Q(finished_at=None) ^ models.Q(sealed_subject=""),
                name="finished_erasure_names_nobody",
            )
        ]

    @property
    def status(self) -> str:
        return "erased" if self.finished_at else "pending"
