import uuid

from django.contrib.postgres.fields import ArrayField, DateTimeRangeField
from django.db import models
from django.db.models import Func, Q, Value
from django.db.models.functions import Coalesce
from django.utils import timezone
from pgvector.django import HalfVectorField

from classifier.encoder import DIMENSIONS
from classifier.vocabulary import Relation, Tier
from guard.screening.findings import Finding
from guard.screening.vocabulary import Origin, SourceClass, Trust, Verdict
from guard.screening.write import PARTS
from guard.workspaces.crypto import seal, unseal
from guard.workspaces.models import ApiKey, Space, Workspace

DEFAULT_IMPORTANCE = 0.5
# Writes and turns share one order.
NEXT_IN_ORDER = Func(Value("memories_write_order"), function="nextval")


class Status(models.TextChoices):
    PENDING = "pending"
    ACTIVE = "active"
    QUARANTINED = "quarantined"
    BLOCKED = "blocked"
    REJECTED = "rejected"
    SUPERSEDED = "superseded"
    ARCHIVED = "archived"
    SUSPENDED = "suspended"
    REVOKED = "revoked"
    DELETED = "deleted"


WITHDRAWN = (Status.SUSPENDED, Status.REVOKED)
# Among the reasons of a memory that an incident has suspended or revoked.
IN_AN_INCIDENT = "incident.withdrawn"


class Making(models.TextChoices):
    """How a memory came to be."""

    WRITTEN = "written"
    EXTRACTED = "extracted"
    SUMMARY = "summary"
    COMPACTION = "compaction"
    MERGE = "merge"


# These quote other memories, and stand only while those do.
RETELLINGS = (Making.SUMMARY, Making.COMPACTION)


class Archival(models.TextChoices):
    DECAYED = "decayed"
    EXPIRED = "expired"
    COMPACTED = "compacted"


class Promotion(models.TextChoices):
    PROMOTED = "promoted"
    # Someone undid it, so it is not promoted again.
    DECLINED = "declined"


class Memory(models.Model):
    """One write, and so one version. A database trigger keeps what was written from ever changing.

    The four written parts hold no secret, and hold tokens in place of contact values.
    """

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    # The order in which writes were received.
    sequence = models.BigIntegerField(db_default=NEXT_IN_ORDER)
    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="+", db_index=False)
    subject = models.TextField()
    # None for a memory that is private to its subject.
    space = models.ForeignKey(Space, models.RESTRICT, null=True, related_name="+")
    conversation = models.TextField(default="")
    credential = models.ForeignKey(ApiKey, models.RESTRICT, null=True, related_name="+")
    source_class = models.TextField()
    created_at = models.DateTimeField(auto_now_add=True)
    # When it was said, which for an import is before it was written.
    stated_at = models.DateTimeField(default=timezone.now)
    making = models.TextField(default=Making.WRITTEN)

    content = models.JSONField()
    key = models.TextField(default="")
    source = models.TextField(default="")
    metadata = models.JSONField(default=dict)
    contact_tokens = ArrayField(models.TextField(), default=list)
    # Labelled, detected and inherited, in order. They are only ever added to.
    classes = ArrayField(models.TextField(), default=list)
    # Keyed, and taken with contact values in place: of the content alone, and of all four parts.
    content_hash = models.TextField()
    write_hash = models.TextField()
    # Keyed fingerprints of the addresses, accounts and URLs in the content.
    value_hashes = ArrayField(models.TextField(), default=list)
    # For a system of record's fields: the memory that holds the rest of the write.
    unverified_part = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")

    status = models.TextField(default=Status.PENDING)
    trust = models.TextField(default=Trust.UNTRUSTED.value)
    inherited_trust = models.TextField(default="")
    origin = models.TextField(default=Origin.UNCLEAR.value)
    attempts = models.PositiveSmallIntegerField(default=0)
    settled_at = models.DateTimeField(null=True)
    policy_version = models.PositiveIntegerField(null=True)
    verdict = models.TextField(default="")
    observed_verdict = models.TextField(default="")
    rule = models.TextField(default="")
    reasons = ArrayField(models.TextField(), default=list)
    stored_findings = models.JSONField(default=list)
    stakes = models.TextField(default="")
    review_group = models.TextField(default="")
    # The rejected memory that this one is a near-copy of.
    resembles = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")
    # A reviewer accepted this very text, so the scan on the way out does not hold it again.
    reviewed = models.BooleanField(default=False)
    # From `passes.mark`, if screening let it in.
    passed = models.TextField(default="")
    status_before_deletion = models.TextField(default="")
    deletion_authority = models.TextField(default="")

    memory_type = models.TextField(default="")
    tier = models.PositiveSmallIntegerField(default=Tier.EPISODIC.value)
    promotion = models.TextField(default="")
    # The classifier's: how sure it was, which layer decided, and how long that took.
    confidence = models.FloatField(default=1.0)
    layer = models.TextField(default="")
    classifying_ms = models.FloatField(default=0.0)

    importance = models.FloatField(default=DEFAULT_IMPORTANCE)
    reinforcements = models.PositiveIntegerField(default=0)
    uses = models.PositiveIntegerField(default=0)
    # Helpful ratings, less those that called it wrong or outdated.
    rating = models.IntegerField(default=0)
    # Decay counts from here: when it was last said, used or restored.
    refreshed_at = models.DateTimeField(default=timezone.now)
    pinned = models.BooleanField(default=False)
    expires_at = models.DateTimeField(null=True)
    archival = models.TextField(default="")
    # Compaction has looked at it and found too few like it.
    considered = models.BooleanField(default=False)

    relation = models.TextField(default=Relation.NEW.value)
    duplicate_of = models.ForeignKey("self", models.CASCADE, null=True, related_name="repeats")
    # The id of the first version, shared by all later ones.
    series = models.UUIDField(db_index=True)
    version = models.PositiveIntegerField(default=1)
    replaces = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")
    activated_at = models.DateTimeField(null=True)
    retired_at = models.DateTimeField(null=True)
    # The times between those two when it was not active.
    absences = ArrayField(DateTimeRangeField(), default=list)

    # Search terms with their counts, and the sum of the counts.
    terms = models.JSONField(default=dict)
    term_count = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                "workspace",
                "subject",
                Coalesce("space", "workspace"),
                "key",
                condition=Q(status="active") & ~Q(key=""),
                name="one_active_memory_per_key",
            ),
            models.UniqueConstraint(
                "workspace",
                "subject",
                Coalesce("space", "workspace"),
                "content_hash",
                condition=Q(status="active", key=""),
                name="one_active_copy_without_key",
            ),
            models.CheckConstraint(condition=Q(status__in=Status.values), name="memory_status_known"),
            models.CheckConstraint(
                condition=Q(trust__in=[trust.value for trust in Trust]), name="memory_trust_known"
            ),
            models.CheckConstraint(
                condition=Q(source_class__in=[source.value for source in SourceClass]),
                name="memory_source_class_known",
            ),
            models.CheckConstraint(
                condition=~Q(status="active")
                | Q(verdict__in=["allow", "redact"])
                | Q(verdict="quarantine", reviewed=True),
                name="active_memory_passed_or_was_reviewed",
            ),
            models.CheckConstraint(
                condition=~Q(tier=Tier.PROCEDURAL.value) | Q(trust__in=[t.value for t in Trust if t.vouches]),
                name="rules_are_vouched_for",
            ),
        ]
        indexes = [
            models.Index(fields=["workspace", "subject", "status", "sequence"], name="memory_by_subject"),
            models.Index(fields=["workspace", "status", "sequence"], name="memory_by_status"),
            models.Index(fields=["workspace", "created_at"], name="memory_by_time"),
            models.Index(fields=["workspace"], condition=~Q(classes=[]), name="memory_classed"),
            models.Index(
                fields=["workspace", "content_hash"],
                condition=Q(status__in=[status.value for status in WITHDRAWN]),
                name="memory_withdrawn",
            ),
            models.Index(
                fields=["workspace", "expires_at"],
                condition=Q(status="active") & (Q(pinned=True) | Q(expires_at__isnull=False)),
                name="memory_pinned_or_dated",
            ),
            models.Index(
                fields=["workspace", "created_at"],
                condition=Q(stored_findings__contains=[{"code": "shadow.quarantine"}])
                | Q(stored_findings__contains=[{"code": "shadow.block"}]),
                name="memory_shadowed",
            ),
        ]

    @property
    def trust_rank(self) -> int:
        return Trust(self.trust).rank

    @property
    def vouches(self) -> bool:
        return Trust(self.trust).vouches

    @property
    def sender(self) -> str:
        """The name of the key that wrote it."""
        return self.credential.name if self.credential else ""

    @property
    def held(self) -> bool:
        """Whether only reviewers may read the text."""
        if self.status not in (Status.ACTIVE, Status.SUPERSEDED, Status.ARCHIVED):
            return True
        return Verdict(self.verdict).holds and not self.reviewed

    @property
    def findings(self) -> list[Finding]:
        return [Finding.from_json(row | {"path": _opened(row["path"])}) for row in self.stored_findings]

    @findings.setter
    def findings(self, findings: list[Finding]) -> None:
        self.stored_findings = [finding.to_json() | {"path": _closed(finding.path)} for finding in findings]


def _closed(path: str) -> str:
    """A path is made of member names, and a name can be a contact value."""
    return path if path.removeprefix("/") in PARTS else seal(path)


def _opened(path: str) -> str:
    return path if path.startswith("/") else unseal(path)


class Derivation(models.Model):
    """Lineage: `child` was made from `parent`."""

    class Basis(models.TextChoices):
        DECLARED = "declared"
        EDITED = "edited"
        # Worked out from shared values, wording or meaning.
        TRACED = "traced"
        # The child is a summary, a compacted pattern or a merge.
        QUOTED = "quoted"

    child = models.ForeignKey(Memory, models.CASCADE, related_name="parent_links", db_index=False)
    parent = models.ForeignKey(Memory, models.CASCADE, related_name="child_links")
    basis = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint("child", "parent", name="derivation_unique")]


class Passage(models.Model):
    """The vector of one window of a memory. Search is exact within a subject, so it has no index."""

    memory = models.ForeignKey(Memory, models.CASCADE, related_name="passages", db_index=False)
    position = models.PositiveSmallIntegerField()
    embedding = HalfVectorField(dimensions=DIMENSIONS)

    class Meta:
        constraints = [models.UniqueConstraint("memory", "position", name="passage_unique")]


class Edge(models.Model):
    """One link of the entity graph, as one tier 4 memory states it. Entities exist only as its ends."""

    memory = models.ForeignKey(Memory, models.CASCADE, related_name="edges")
    # An empty source is the subject; an empty target means that the memory names nobody else.
    source = models.TextField()
    source_key = models.TextField()
    source_kind = models.TextField()
    relation = models.TextField()
    target = models.TextField()
    target_key = models.TextField()
    target_kind = models.TextField()


class Resolution(models.TextChoices):
    OPEN = "open", "open"
    KEEP_OLD = "keep_old", "kept the old"
    KEEP_NEW = "keep_new", "kept the new"
    KEEP_BOTH = "keep_both", "kept both"
    MERGE = "merge", "merged"


class ConflictCase(models.Model):
    """Two memories of one subject that may not both be true. While it is open, both are active."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="+", db_index=False)
    subject = models.TextField()
    old = models.ForeignKey(Memory, models.CASCADE, related_name="challenges", db_index=False)
    new = models.ForeignKey(Memory, models.CASCADE, related_name="+")
    # The series that `new` has while both stand.
    own_series = models.UUIDField()
    confidence = models.FloatField()
    resolution = models.TextField(choices=Resolution, default=Resolution.OPEN)
    merged = models.ForeignKey(Memory, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint("old", "new", name="conflict_unique")]
        indexes = [
            models.Index(fields=["workspace", "resolution", "created_at"], name="conflict_by_resolution")
        ]


class Settlement(models.Model):
    """One step in a conflict's history. Undoing it marks it; it is never removed."""

    class Ground(models.TextChoices):
        TRUST = "trust", "it is more trusted"
        TIME = "time", "it was said later"
        CONFIDENCE = "confidence", "it is the surer of the two"
        CHOICE = "choice", "by choice"

    case = models.ForeignKey(ConflictCase, models.CASCADE, related_name="settlements")
    resolution = models.TextField(choices=Resolution)
    ground = models.TextField(choices=Ground)
    merged = models.ForeignKey(Memory, models.SET_NULL, null=True, related_name="+")
    decider_id = models.UUIDField(null=True)
    decider_name = models.TextField()
    created_at = models.DateTimeField(auto_now_add=True)
    undone_at = models.DateTimeField(null=True)
    undone_by_name = models.TextField(default="")

    class Meta:
        ordering = ["id"]


class Contact(models.Model):
    """An address, number or account of one subject, encrypted. Memories hold its token."""

    # Keyed on the workspace, the subject and the exact spelling.
    token = models.TextField(primary_key=True)
    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="+", db_index=False)
    subject = models.TextField()
    kind = models.TextField()
    # Keyed on the workspace and the normalised value, so it matches across subjects and spellings.
    fingerprint = models.TextField(db_index=True)
    sealed = models.TextField()

    class Meta:
        indexes = [models.Index(fields=["workspace", "subject"], name="contact_by_subject")]


class Freeze(models.Model):
    """An incident has frozen a key, or a source label."""

    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="+")
    incident_id = models.UUIDField()
    key = models.ForeignKey(ApiKey, models.CASCADE, null=True, related_name="+")
    sealed_source = models.TextField(default="")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.CheckConstraint(condition=Q(key=None) ^ Q(sealed_source=""), name="freeze_has_one_target")
        ]

    @property
    def source(self) -> str:
        return unseal(self.sealed_source) if self.sealed_source else ""
