import json
import uuid
from functools import cached_property
from typing import Any

from django.db import models

from guard.memories.models import NEXT_IN_ORDER, Memory
from guard.workspaces.crypto import unseal
from guard.workspaces.models import Workspace


class Import(models.Model):
    """One file, from its preview to its outcome."""

    class Status(models.TextChoices):
        PREVIEW = "preview"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"
        EXPIRED = "expired"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    sequence = models.BigIntegerField(db_default=NEXT_IN_ORDER)
    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="+")
    # Who uploaded it, and from its confirmation on, who confirmed it.
    actor_kind = models.TextField()
    actor_id = models.UUIDField(null=True)
    status = models.TextField(default=Status.PREVIEW)
    format = models.TextField()
    encoding = models.TextField()
    source_class = models.TextField()
    # The file's name, the source label, the reader's notes and why it failed. Any of them may name someone.
    sealed_about = models.TextField()
    row_count = models.PositiveIntegerField()
    subject_count = models.PositiveIntegerField()

    # Our own export, with its recorded trust and status.
    restores = models.BooleanField(default=False)
    # The export, until the restore has ended. Its signature covers its very text.
    sealed_export = models.TextField(default="")
    # What restoring would do, and afterwards what it did.
    summary = models.JSONField(null=True)
    ready = models.PositiveIntegerField(default=0)
    attempts = models.PositiveSmallIntegerField(default=0)

    created_at = models.DateTimeField(auto_now_add=True)
    confirmed_at = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=models.Q(status__in=["preview", "running"]) | models.Q(sealed_export=""),
                name="ended_import_keeps_no_file",
            )
        ]

    @cached_property
    def about(self) -> dict[str, Any]:
        return {"name": "", "source": "", "notes": [], "failure": "", **json.loads(unseal(self.sealed_about))}


class ImportRow(models.Model):
    """A row of a file. A restore has one empty row for each subject, by which an erasure finds it."""

    job = models.ForeignKey(Import, models.CASCADE, related_name="rows", db_index=False)
    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="+", db_index=False)
    subject = models.TextField()
    line = models.PositiveIntegerField(default=0)
    # Keyed. The same row has the same one in any file.
    digest = models.TextField(default="")
    # The write, without its secrets, until it is handed to the guard.
    sealed_write = models.TextField(default="")
    # What the preview expected, if this row was in its sample.
    predicted = models.TextField(default="")
    predicted_reason = models.TextField(default="")
    memory = models.ForeignKey(Memory, models.CASCADE, null=True, related_name="+")
    # An earlier import made its memory.
    repeated = models.BooleanField(default=False)

    class Meta:
        # An erasure and a subject's export count the rows under this name.
        db_table = "import_rows"
        indexes = [
            models.Index(fields=["job", "id"], name="import_row_in_order"),
            models.Index(
                fields=["job", "id"], condition=~models.Q(sealed_write=""), name="import_row_waiting"
            ),
            models.Index(fields=["workspace", "subject"], name="import_row_by_subject"),
            models.Index(fields=["digest"], name="import_row_by_digest"),
        ]
