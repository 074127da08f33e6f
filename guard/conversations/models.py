import uuid

from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import GinIndex
from django.db import models

from guard.workspaces.models import ApiKey, Workspace


class Receipt(models.Model):
    """Which memory versions one read handed to which conversation. The query is never kept."""

    class Kind(models.TextChoices):
        RECALL = "recall"
        FETCH = "fetch"
        LIST = "list"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="+", db_index=False)
    subject = models.TextField()
    conversation = models.TextField(default="")
    credential = models.ForeignKey(ApiKey, models.RESTRICT, null=True, related_name="+")
    kind = models.TextField()
    memory_ids = ArrayField(models.UUIDField())
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        indexes = [
            models.Index(fields=["workspace", "subject", "conversation"], name="receipt_by_conversation"),
            GinIndex(fields=["memory_ids"], name="receipt_by_memory"),
        ]
