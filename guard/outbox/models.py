from django.db import models


class Message(models.Model):
    """Work that must happen, written in the transaction that made it necessary and deleted when done."""

    workspace_id = models.UUIDField()
    topic = models.TextField()
    queue = models.TextField()
    ids = models.JSONField()
    resends = models.PositiveIntegerField(default=0)
    created_at = models.DateTimeField(auto_now_add=True)
    due_at = models.DateTimeField(db_index=True)
