from django.db import models

from guard.workspaces.models import Workspace


class PolicyVersion(models.Model):
    """A published policy. A workspace that has none runs on the default, which is version 0."""

    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="+")
    number = models.PositiveIntegerField()
    document = models.JSONField()
    author_name = models.TextField()
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint("workspace", "number", name="policy_number_unique")]
