import uuid
from datetime import datetime, timedelta

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Q
from django.utils import timezone

from guard.workspaces.models import Workspace

CLAIM_LIFE = timedelta(minutes=30)


class Ruling(models.TextChoices):
    """How a case can end."""

    APPROVED = "approved", "approved"
    KEPT = "kept", "kept as untrusted evidence"
    REJECTED = "rejected", "rejected"
    EXPIRED = "expired", "expired"
    WITHDRAWN = "withdrawn", "withdrawn"


OPEN = "open"
# The ruling of a decision that closed nothing, being only the first of two approvals.
SIGNED = "signed"


class Decision(models.Model):
    """One act of one decider, on one case or many. Undoing it marks it; it is never removed."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="+", db_index=False)
    ruling = models.TextField()
    decider_id = models.UUIDField(null=True)
    decider_name = models.TextField()
    # The subject's own answer, relayed by the host application. It says nothing about other subjects.
    by_user = models.BooleanField(default=False)
    # Encrypted, since a note of how details were checked tends to hold a phone number.
    sealed_reason = models.TextField(default="")
    created_at = models.DateTimeField(auto_now_add=True)
    undone_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [models.Index(fields=["workspace", "decider_id", "created_at"], name="decision_by_decider")]


class Case(models.Model):
    """A question for a person. It knows its target by id and hash, and holds none of its text."""

    class Kind(models.TextChoices):
        WRITE = "write"
        DELETION = "deletion"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="+", db_index=False)
    kind = models.TextField()
    target_id = models.UUIDField(db_index=True)
    content_hash = models.TextField()
    subject = models.TextField()
    created_at = models.DateTimeField(auto_now_add=True)

    # Who asked. The label has its contact values masked.
    credential_id = models.UUIDField(null=True)
    source = models.TextField()
    source_class = models.TextField()

    group = models.TextField()
    reason = models.TextField()
    detector = models.TextField(default="rules")
    stakes = models.TextField()
    # Order within the same stakes: 0 is the gravest.
    gravity = models.PositiveSmallIntegerField()
    # Payment or routing details: approving needs a note, and is done one at a time.
    needs_check = models.BooleanField(default=False)
    expires_at = models.DateTimeField(null=True)

    status = models.TextField(default=OPEN)
    claimed_by_id = models.UUIDField(null=True)
    claimed_by_name = models.TextField(default="")
    claimed_at = models.DateTimeField(null=True)
    escalated_by_name = models.TextField(default="")
    escalated_at = models.DateTimeField(null=True)
    sealed_escalation_note = models.TextField(default="")

    decision = models.ForeignKey(Decision, models.RESTRICT, null=True, related_name="cases")
    decided_at = models.DateTimeField(null=True)
    # The decision was about the whole group, so it answers the group's later cases too.
    covers_group = models.BooleanField(default=False)
    # Answered on arrival by an earlier decision.
    is_repeat = models.BooleanField(default=False)
    # What a reviewer stored in the target's stead.
    edit_id = models.UUIDField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint("target_id", "kind", condition=Q(status=OPEN), name="one_open_case"),
            models.CheckConstraint(
                condition=Q(status=OPEN, decision=None) | Q(status__in=Ruling.values, decision__isnull=False),
                name="closed_case_has_a_decision",
            ),
        ]
        indexes = [
            models.Index(fields=["workspace", "status", "stakes", "created_at"], name="case_by_status"),
            models.Index(fields=["workspace", "group", "status"], name="case_by_group"),
            # All that ranking the queue reads, in the order that it groups by.
            models.Index(
                fields=["workspace", "stakes", "group", "subject"],
                include=["gravity", "created_at", "escalated_at", "content_hash"],
                condition=Q(status=OPEN),
                name="case_waiting",
            ),
            models.Index(fields=["workspace", "decided_at"], condition=~Q(status=OPEN), name="case_decided"),
            models.Index(fields=["expires_at"], condition=Q(status=OPEN), name="case_by_expiry"),
        ]

    @property
    def is_open(self) -> bool:
        return self.status == OPEN

    def claimant(self, now: datetime) -> str:
        """Who is working on the case. A claim lapses, so that nobody's lunch blocks the queue."""
        live = self.is_open and self.claimed_at and now - self.claimed_at < CLAIM_LIFE
        return self.claimed_by_name if live else ""


class Signature(models.Model):
    """The first of two approvals. On a closed case, it is the one that the decision seconded."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="+")
    subject = models.TextField()
    case = models.OneToOneField(Case, models.CASCADE, related_name="signature")
    # The act that made it, which is what its signer undoes.
    decision = models.ForeignKey(Decision, models.CASCADE, related_name="signatures")
    ruling = models.TextField()
    # A fingerprint of the content, the ruling, any edit, and what would be displaced.
    proposal = models.TextField()
    whole_group = models.BooleanField(default=False)
    signer_id = models.UUIDField(null=True)
    signer_name = models.TextField()
    # The signer or, for a key, the member who made it.
    person_id = models.UUIDField(null=True)
    sealed_reason = models.TextField(default="")
    # The signer's wording as JSON, and the classes of data in it.
    sealed_edit = models.TextField(default="")
    classes = ArrayField(models.TextField(), default=list)
    created_at = models.DateTimeField(default=timezone.now)
