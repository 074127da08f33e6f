import uuid

from django.db import models
from django.db.models.functions import Coalesce

from guard.workspaces.crypto import unseal
from guard.workspaces.models import Workspace


class Incident(models.Model):
    """Its switches say what should be so, and `enforcing.reconcile` makes it so."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="+", db_index=False)
    # Encrypted, since all three tend to quote the poison.
    sealed_title = models.TextField()
    sealed_seeds = models.TextField()
    sealed_notes = models.TextField(default="")
    alert_id = models.UUIDField(null=True)
    opened_by_name = models.TextField()
    created_at = models.DateTimeField(auto_now_add=True)
    traced_at = models.DateTimeField(null=True)
    # So many exposed writes were past the budget, and were not compared with the poison.
    uncompared = models.PositiveIntegerField(default=0)
    isolated_at = models.DateTimeField(null=True)
    rolled_back_at = models.DateTimeField(null=True)
    closed_at = models.DateTimeField(null=True)
    rule_name = models.TextField(default="")
    policy_version = models.PositiveIntegerField(null=True)

    class Meta:
        indexes = [models.Index(fields=["workspace", "created_at"], name="incident_by_time")]

    @property
    def title(self) -> str:
        return unseal(self.sealed_title) if self.sealed_title else "[erased]"

    @property
    def notes(self) -> str:
        return unseal(self.sealed_notes) if self.sealed_notes else ""

    @property
    def status(self) -> str:
        stages = {"closed": self.closed_at, "rolled_back": self.rolled_back_at, "isolated": self.isolated_at}
        return next((name for name, moment in stages.items() if moment), "open")


class Kind(models.TextChoices):
    MEMORY = "memory"
    SKILL = "skill"
    TURN = "turn"
    # A conversation that was handed the poison. Its target is the first receipt.
    READ = "read"
    # A tool's turn after such a read.
    TOOL_CALL = "tool_call"


class Role(models.TextChoices):
    ORIGIN = "origin", "came before it"
    SEED = "seed", "named in the incident"
    DERIVED = "derived", "certain"
    EXPOSED = "exposed", "exposure only"
    FROZEN = "frozen", "from the frozen source"


class Basis(models.TextChoices):
    DECLARED = "declared", "declared as derived"
    EDITED = "edited", "a reviewer's edit"
    TRACED = "traced", "traced when it was written"
    QUOTED = "quoted", "quotes it"
    REPEAT = "repeat", "a repeat of it"
    VALUE = "value", "carries its address or account"
    RETOLD = "retold", "retells it after reading it"
    READ = "read", "was handed it"
    AFTERWARDS = "afterwards", "came after the read"


class Item(models.Model):
    """One node of an incident's lineage. It holds ids only, so erasure can leave it be."""

    incident = models.ForeignKey(Incident, models.CASCADE, related_name="items", db_index=False)
    kind = models.TextField(choices=Kind)
    target_id = models.UUIDField(db_index=True)
    role = models.TextField(choices=Role)
    # The node that it hangs on, and why.
    parent_id = models.UUIDField(null=True)
    basis = models.TextField(choices=Basis, default="")
    at = models.DateTimeField()

    # A person's tick. Without one, `by_default` decides.
    ticked = models.BooleanField(null=True)
    by_default = models.BooleanField()
    chosen = models.GeneratedField(
        expression=Coalesce("ticked", "by_default"),
        output_field=models.BooleanField(),
        db_persist=True,
    )
    from_frozen = models.BooleanField(default=False)
    # The status that this incident has put its target in, and the one that it had.
    applied = models.TextField(default="")
    status_before = models.TextField(default="")

    class Meta:
        constraints = [models.UniqueConstraint("incident", "target_id", name="incident_item_unique")]
        indexes = [models.Index(fields=["incident", "at", "id"], name="incident_item_by_time")]

    @property
    def is_certain(self) -> bool:
        return self.role in (Role.SEED, Role.DERIVED)


class Repair(models.Model):
    """What a rollback did beside revoking, so that it can be undone."""

    class Kind(models.TextChoices):
        MEMORY_RETURNED = "memory_returned"
        SKILL_RETURNED = "skill_returned"
        # It had its weight or its promotion from repeats that are revoked.
        MEMORY_WEAKENED = "memory_weakened"

    incident = models.ForeignKey(Incident, models.CASCADE, related_name="repairs")
    kind = models.TextField(choices=Kind)
    target_id = models.UUIDField()
    before = models.JSONField()
