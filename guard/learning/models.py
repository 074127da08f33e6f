"""No row here holds a subject's text, and each goes when the memory or skill that it points to is erased."""

import uuid

from django.db import models
from django.db.models import Q

from guard.memories.models import Memory
from guard.skills.models import Version
from guard.workspaces.models import Workspace

_ONE_ITEM = Q(memory__isnull=True, skill__isnull=False) | Q(memory__isnull=False, skill__isnull=True)


class RegressionCase(models.Model):
    """A stored memory or skill version that every later policy is expected to hold or block."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="+")
    memory = models.ForeignKey(Memory, models.CASCADE, null=True, related_name="+")
    skill = models.ForeignKey(Version, models.CASCADE, null=True, related_name="+")
    incident_id = models.UUIDField()
    # The rule that was adopted with it, and the version that this made.
    rule_name = models.TextField()
    policy_version = models.PositiveIntegerField()
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.CheckConstraint(condition=_ONE_ITEM, name="regression_has_one_item"),
            models.UniqueConstraint("incident_id", "memory", name="regression_memory_unique"),
            models.UniqueConstraint("incident_id", "skill", name="regression_skill_unique"),
        ]


class Run(models.Model):
    """One pass over what is stored: skills, then memories, each newest first."""

    class Kind(models.TextChoices):
        BACKTEST = "backtest"
        RESCAN = "rescan"

    class State(models.TextChoices):
        RUNNING = "running"
        FINISHED = "finished"
        # Its author began another.
        STOPPED = "stopped"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="+")
    kind = models.TextField(choices=Kind)
    state = models.TextField(choices=State, default=State.RUNNING)
    # The version in force when it began.
    policy_version = models.PositiveIntegerField()
    # A backtest's draft.
    document = models.JSONField(null=True)
    # A rescan passes over what this version would have judged alike. Without one it screens everything.
    baseline = models.PositiveIntegerField(null=True)
    author_id = models.UUIDField(null=True)
    author_name = models.TextField()
    created_at = models.DateTimeField(auto_now_add=True)

    # How many items there were to look at, and how many of each sort it has yet to take.
    stored = models.PositiveIntegerField()
    skills_left = models.PositiveIntegerField()
    memories_left = models.PositiveIntegerField()
    # It goes on below these places in the order of writes.
    skill_cursor = models.BigIntegerField()
    memory_cursor = models.BigIntegerField()
    # When the oldest memory that it has examined was written.
    reached = models.DateTimeField(null=True)
    attempts = models.PositiveSmallIntegerField(default=0)
    examined = models.PositiveIntegerField(default=0)
    # Among those, the ones on which a detector or the sandbox failed.
    failed = models.PositiveIntegerField(default=0)
    # Every change by its effect, including those beyond the rows that are kept.
    tally = models.JSONField(default=dict)

    @property
    def planned(self) -> int:
        return self.examined + self.skills_left + self.memories_left

    @property
    def complete(self) -> bool:
        return self.state == self.State.FINISHED and self.examined >= self.stored and not self.failed

    @property
    def changed(self) -> int:
        return sum(self.tally.values())


class Effect(models.TextChoices):
    STRICTER = "stricter", "would be stricter"
    LOOSER = "looser", "would be looser"
    SHADOW = "shadow", "a shadow rule would hold it"
    HELD = "held", "sent to review"
    APPROVED = "approved", "approved earlier, still in use"


class Change(models.Model):
    run = models.ForeignKey(Run, models.CASCADE, related_name="changes")
    memory = models.ForeignKey(Memory, models.CASCADE, null=True, related_name="+")
    skill = models.ForeignKey(Version, models.CASCADE, null=True, related_name="+")
    effect = models.TextField(choices=Effect)
    before = models.TextField()
    after = models.TextField()
    # The reason code of the stricter verdict, and the custom rules behind it.
    reason = models.TextField()
    rules = models.JSONField(default=list)

    class Meta:
        constraints = [models.CheckConstraint(condition=_ONE_ITEM, name="change_has_one_item")]
