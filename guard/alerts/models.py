import uuid

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Q
from django.utils import timezone

from guard.memories.models import Memory
from guard.workspaces.models import Workspace


class Kind(models.TextChoices):
    SKILL_FAILING = "skill_failing", "A skill's success rate dropped"
    WRITE_BLOCKED = "write_blocked", "Writes were blocked"
    TOOL_SPIKE = "tool_spike", "A tool's call rate spiked"
    HELD_SPIKE = "held_spike", "A source's held writes spiked"
    REPORTED = "reported", "Odd behaviour was reported"
    QUEUE_OVERDUE = "queue_overdue", "The review queue is overdue"
    WORKER_LAG = "worker_lag", "The workers lag"
    DISK_LOW = "disk_low", "Disk space runs short"
    MEMORY_LOW = "memory_low", "The server's memory runs short"
    CPU_HIGH = "cpu_high", "The CPU is overloaded"
    CHAIN_BROKEN = "chain_broken", "The audit chain fails verification"


# These happened and cannot end, so only a person resolves them. The other kinds are conditions.
HAPPENINGS = (Kind.WRITE_BLOCKED, Kind.REPORTED)
# The group of whatever comes once a kind has too many unresolved alerts.
OVERFLOW = "overflow"


class AlertStatus(models.TextChoices):
    OPEN = "open"
    ACKNOWLEDGED = "acknowledged"
    RESOLVED = "resolved"


class Alert(models.Model):
    """Every sighting of one trouble. It holds no text: names are looked up from its ids when it is shown."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="+", db_index=False)
    kind = models.TextField(choices=Kind)
    # An id or a keyed fingerprint.
    group = models.TextField()
    count = models.PositiveBigIntegerField(default=0)
    # The latest measurements.
    facts = models.JSONField(default=dict)
    created_at = models.DateTimeField(auto_now_add=True)
    first_seen_at = models.DateTimeField()
    last_seen_at = models.DateTimeField()
    # When a check last found it to hold, with or without new evidence.
    confirmed_at = models.DateTimeField()

    # The latest example. It may have been erased since.
    memory_id = models.UUIDField(null=True)
    skill_id = models.UUIDField(null=True)
    turn_id = models.UUIDField(null=True)
    key_id = models.UUIDField(null=True)

    acknowledged_at = models.DateTimeField(null=True)
    acknowledged_by_name = models.TextField(default="")
    resolved_at = models.DateTimeField(null=True)
    # Empty where it cleared by itself.
    resolved_by_name = models.TextField(default="")

    class Meta:
        constraints = [
            models.UniqueConstraint(
                "workspace", "kind", "group", condition=Q(resolved_at=None), name="one_unresolved_alert"
            )
        ]
        indexes = [models.Index(fields=["workspace", "kind", "resolved_at"], name="alert_by_kind")]

    @property
    def status(self) -> AlertStatus:
        if self.resolved_at:
            return AlertStatus.RESOLVED
        return AlertStatus.ACKNOWLEDGED if self.acknowledged_at else AlertStatus.OPEN

    @property
    def title(self) -> str:
        return Kind(self.kind).label

    @property
    def cleared(self) -> bool:
        return bool(self.resolved_at) and not self.resolved_by_name

    @property
    def clears_itself(self) -> bool:
        return self.kind not in HAPPENINGS


class Report(models.Model):
    """What a user or an outside system said was odd. Its text is hostile."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="+", db_index=False)
    alert = models.ForeignKey(Alert, models.CASCADE, related_name="reports")
    subject = models.TextField(default="")
    conversation = models.TextField(default="")
    # It may quote the memory, so it is erased with it.
    memory = models.ForeignKey(Memory, models.CASCADE, null=True, related_name="+")
    sealed_text = models.TextField()
    sealed_source = models.TextField()
    classes = ArrayField(models.TextField(), default=list)
    reporter_id = models.UUIDField(null=True)
    reporter_name = models.TextField()
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        indexes = [models.Index(fields=["workspace", "reporter_id", "created_at"], name="report_by_reporter")]


class Lookout(models.Model):
    """A workspace's thresholds, and how far its monitors have got. Whoever changes its alerts locks this."""

    workspace = models.OneToOneField(Workspace, models.CASCADE, primary_key=True, related_name="lookout")
    # Only those that differ from the defaults.
    thresholds = models.JSONField(default=dict)
    # The last audit event that was read. None before the first check.
    event_number = models.BigIntegerField(null=True)
    checked_at = models.DateTimeField(null=True)
    # When to check again even if nothing happens.
    due_at = models.DateTimeField(null=True)
    chain_due_at = models.DateTimeField(default=timezone.now)
    chain_checked_at = models.DateTimeField(null=True)
    chain_seconds = models.FloatField(default=0.0)


class Medium(models.TextChoices):
    WEBHOOK = "webhook", "Webhook"
    EMAIL = "email", "E-mail"


class Channel(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="+")
    medium = models.TextField(choices=Medium)
    name = models.TextField()
    # A Slack URL is itself a credential.
    sealed_target = models.TextField()
    sealed_secret = models.TextField(default="")
    # Empty means every kind.
    kinds = ArrayField(models.TextField(), default=list)
    created_at = models.DateTimeField(auto_now_add=True)


class News(models.TextChoices):
    OPENED = "alert.opened", "Alert opened"
    CLEARED = "alert.cleared", "Alert cleared"
    MUTED = "alerts.muted", "Too many alerts"
    TEST = "test", "Test"


class DeliveryStatus(models.TextChoices):
    PENDING = "pending"
    SENT = "sent"
    FAILED = "failed"
    SUPPRESSED = "suppressed"


class Delivery(models.Model):
    """One notification for one channel."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    channel = models.ForeignKey(Channel, models.CASCADE, related_name="deliveries", db_index=False)
    alert = models.ForeignKey(Alert, models.CASCADE, null=True, related_name="deliveries")
    news = models.TextField(choices=News)
    status = models.TextField(choices=DeliveryStatus, default=DeliveryStatus.PENDING)
    attempts = models.PositiveSmallIntegerField(default=0)
    # In our own words: nothing that the receiver said is kept but its status code.
    problem = models.TextField(default="")
    created_at = models.DateTimeField(auto_now_add=True)
    attempted_at = models.DateTimeField(null=True)
    next_attempt_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [
            models.Index(fields=["channel", "created_at"], name="delivery_by_channel"),
            models.Index(fields=["next_attempt_at"], condition=Q(status="pending"), name="delivery_due"),
        ]
