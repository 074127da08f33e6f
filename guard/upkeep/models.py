from django.db import models

from guard.workspaces.models import Workspace


class Sweep(models.Model):
    """What one sweep of a workspace did. One that found nothing to do leaves no row."""

    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    decayed = models.PositiveIntegerField(default=0)
    expired = models.PositiveIntegerField(default=0)
    compacted = models.PositiveIntegerField(default=0)
    patterns = models.PositiveIntegerField(default=0)
    # As the context block estimates them.
    tokens_saved = models.IntegerField(default=0)
    conversations_closed = models.PositiveIntegerField(default=0)
    turns_expired = models.PositiveIntegerField(default=0)


class Retention(models.Model):
    """For how many days a workspace keeps turns and receipts. None, or no row, means for good."""

    workspace = models.OneToOneField(Workspace, models.CASCADE, primary_key=True, related_name="+")
    turn_days = models.PositiveIntegerField(null=True)
    receipt_days = models.PositiveIntegerField(null=True)
