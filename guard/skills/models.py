import base64
import uuid

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Q
from pgvector.django import HalfVectorField

from classifier.encoder import DIMENSIONS
from guard.conversations.models import Turn
from guard.memories.models import NEXT_IN_ORDER, Memory
from guard.screening.skill.bundle import Bundle
from guard.screening.skill.remarks import Remark, Severity
from guard.screening.vocabulary import Origin, SourceClass, Trust
from guard.workspaces.crypto import unseal
from guard.workspaces.models import ApiKey, Workspace


class SkillStatus(models.TextChoices):
    PENDING = "pending", "in the gates"
    ACTIVE = "active", "live"
    QUARANTINED = "quarantined", "needs review"
    CHANGES_REQUESTED = "changes_requested", "changes requested"
    REJECTED = "rejected", "rejected"
    # Its author sent another while it waited.
    WITHDRAWN = "withdrawn", "withdrawn"
    SUPERSEDED = "superseded", "superseded"
    RETIRED = "retired", "retired"
    SUSPENDED = "suspended", "suspended"
    REVOKED = "revoked", "revoked"


# These have passed every gate, and nothing has been held against them since.
RESTORABLE = (SkillStatus.SUPERSEDED, SkillStatus.RETIRED)


class Version(models.Model):
    """One submission of a skill. A database trigger lets its files be erased, and never changed."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    sequence = models.BigIntegerField(db_default=NEXT_IN_ORDER)
    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="+", db_index=False)
    # Empty where the front matter gave no usable name.
    name = models.TextField()
    number = models.PositiveIntegerField()
    created_at = models.DateTimeField(auto_now_add=True)

    texts = models.JSONField()
    # In base64.
    binaries = models.JSONField()
    content_hash = models.TextField()
    description = models.TextField()
    trigger = models.TextField()
    value_hashes = ArrayField(models.TextField(), default=list)
    # Remarks on what was taken out before it was stored.
    removals = models.JSONField(default=list)
    classes = ArrayField(models.TextField(), default=list)

    credential = models.ForeignKey(ApiKey, models.RESTRICT, null=True, related_name="+")
    author_id = models.UUIDField(null=True)
    author_name = models.TextField()
    source_class = models.TextField()
    source = models.TextField(default="")
    # For whom and where the agent learnt it. Every subject's agent can use it.
    subject = models.TextField(default="")
    conversation = models.TextField(default="")

    status = models.TextField(choices=SkillStatus, default=SkillStatus.PENDING)
    trust = models.TextField(default=Trust.UNTRUSTED.value)
    origin = models.TextField(default=Origin.UNCLEAR.value)
    # The lowest among its declared parents when it was sent. One of them may be erased afterwards.
    inherited_trust = models.TextField(default="")
    reviewed = models.BooleanField(default=False)
    # How often the next gate has been begun.
    attempts = models.PositiveSmallIntegerField(default=0)
    policy_version = models.PositiveIntegerField(null=True)
    replaces = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")

    tier = models.TextField(default="")
    tools = ArrayField(models.TextField(), default=list)
    inferred = ArrayField(models.TextField(), default=list)
    embedding = HalfVectorField(dimensions=DIMENSIONS, null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint("workspace", "name", "number", name="skill_version_unique"),
            models.UniqueConstraint("workspace", "name", condition=Q(status="active"), name="one_live_skill"),
            models.CheckConstraint(condition=Q(status__in=SkillStatus.values), name="skill_status_known"),
            models.CheckConstraint(condition=~Q(status="active", name=""), name="live_skill_has_a_name"),
        ]
        indexes = [models.Index(fields=["workspace", "status", "sequence"], name="skill_by_status")]

    @property
    def bundle(self) -> Bundle:
        binaries = {path: base64.b64decode(data) for path, data in sorted(self.binaries.items())}
        return Bundle(dict(sorted(self.texts.items())), binaries)

    @property
    def by_agent(self) -> bool:
        return self.source_class == SourceClass.AGENT_AUTHORED

    @property
    def title(self) -> str:
        return f"{self.name} v{self.number}" if self.name else "A skill with no name"


class Gate(models.IntegerChoices):
    SENSITIVE_DATA = 1, "Sensitive data"
    SCHEMA = 2, "Schema"
    STATIC_DANGER = 3, "Static danger"
    SANDBOX_TRIAL = 4, "Sandbox trial"
    HUMAN_REVIEW = 5, "Human review"


class GateStatus(models.TextChoices):
    PASSED = "passed", "passed"
    REVIEW = "review", "needs review"
    REJECTED = "rejected", "rejected"
    NOT_APPLICABLE = "not_applicable", "not applicable"
    SKIPPED = "skipped", "skipped"


class GateResult(models.Model):
    version = models.ForeignKey(Version, models.CASCADE, related_name="gates", db_index=False)
    gate = models.PositiveSmallIntegerField(choices=Gate)
    status = models.TextField(choices=GateStatus)
    stored_remarks = models.JSONField(default=list)
    evidence = models.JSONField(default=dict)
    seconds = models.FloatField(default=0.0)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["gate"]
        constraints = [models.UniqueConstraint("version", "gate", name="gate_result_unique")]

    @property
    def remarks(self) -> list[Remark]:
        return [Remark.from_json(row) for row in self.stored_remarks]

    @property
    def objections(self) -> list[Remark]:
        return [remark for remark in self.remarks if remark.severity is not Severity.INFO]


class Parent(models.Model):
    """Lineage: a version came from a memory, another skill, or a span of a turn."""

    version = models.ForeignKey(Version, models.CASCADE, related_name="parents")
    memory = models.ForeignKey(Memory, models.CASCADE, null=True, related_name="skill_links")
    skill = models.ForeignKey(Version, models.CASCADE, null=True, related_name="child_links")
    turn = models.ForeignKey(Turn, models.CASCADE, null=True, related_name="skill_links")
    start = models.PositiveIntegerField(default=0)
    end = models.PositiveIntegerField(default=0)
    declared = models.BooleanField(default=False)


class Act(models.TextChoices):
    COMMENTED = "commented", "commented"
    APPROVED = "approved", "approved"
    CHANGES_REQUESTED = "changes_requested", "requested changes"
    REJECTED = "rejected", "rejected it"
    WENT_LIVE = "went_live", "made it live"
    ROLLED_BACK = "rolled_back", "rolled back to it"
    LEFT = "left", "took it out of use"


class Entry(models.Model):
    """The permanent record of a version. A database trigger lets only the comment be erased."""

    version = models.ForeignKey(Version, models.RESTRICT, related_name="entries")
    act = models.TextField(choices=Act)
    # What the actor had before them.
    content_hash = models.TextField()
    actor_id = models.UUIDField(null=True)
    actor_name = models.TextField()
    # The member who made the key that acted, or else the actor.
    person_id = models.UUIDField(null=True)
    file = models.TextField(default="")
    line = models.PositiveIntegerField(default=0)
    sealed_comment = models.TextField(default="")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["id"]

    @property
    def comment(self) -> str:
        return unseal(self.sealed_comment) if self.sealed_comment else ""


class Outcome(models.Model):
    """How one use of a version went. It holds no text."""

    version = models.ForeignKey(Version, models.CASCADE, related_name="outcomes", db_index=False)
    # Receipts may be kept for less long than outcomes.
    receipt_id = models.UUIDField()
    # A keyed fingerprint of the receipt's conversation. Empty where it named none.
    conversation_hash = models.TextField()
    succeeded = models.BooleanField()
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint("version", "receipt_id", name="outcome_unique")]
