import uuid

from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import GinIndex
from django.db import models

from guard.memories.models import NEXT_IN_ORDER, Memory
from guard.workspaces.models import ApiKey, Workspace


class Receipt(models.Model):
    """Which memory or skill versions one read handed to which conversation. The query is never kept."""

    class Kind(models.TextChoices):
        RECALL = "recall"
        FETCH = "fetch"
        LIST = "list"
        CONTEXT = "context"
        CHECK = "check"
        GRAPH = "graph"
        SKILL_LIST = "skill_list"
        SKILL_FETCH = "skill_fetch"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="+", db_index=False)
    subject = models.TextField()
    conversation = models.TextField(default="")
    credential = models.ForeignKey(ApiKey, models.RESTRICT, null=True, related_name="+")
    kind = models.TextField()
    memory_ids = ArrayField(models.UUIDField())
    skill_ids = ArrayField(models.UUIDField(), default=list)
    # It handed out an untrusted skill.
    taints = models.BooleanField(default=False)
    # Its best matches have been credited with a use.
    counted = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        indexes = [
            models.Index(fields=["workspace", "subject", "conversation"], name="receipt_by_conversation"),
            GinIndex(fields=["memory_ids"], name="receipt_by_memory"),
            GinIndex(fields=["skill_ids"], name="receipt_by_skill"),
            models.Index(
                fields=["created_at"],
                condition=models.Q(kind="recall", counted=False),
                name="receipt_to_count",
            ),
        ]


class Turn(models.Model):
    """One message of a conversation, stored like a memory: no secrets, and tokens for contact values."""

    class Role(models.TextChoices):
        SYSTEM = "system"
        USER = "user"
        ASSISTANT = "assistant"
        TOOL = "tool"

    class Standing(models.TextChoices):
        # The user's, from a key that may speak for them. Its pasted and questioned spans are untrusted.
        USER = "user"
        UNTRUSTED = "untrusted"
        # The system's or the assistant's: neither a source nor a taint.
        NEUTRAL = "neutral"
        # Its role is above the key's ceiling, so it vouches for nothing.
        CONTEXT = "context"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    sequence = models.BigIntegerField(db_default=NEXT_IN_ORDER)
    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="+", db_index=False)
    subject = models.TextField()
    conversation = models.TextField()
    credential = models.ForeignKey(ApiKey, models.RESTRICT, null=True, related_name="+")
    role = models.TextField()
    standing = models.TextField()
    name = models.TextField(default="")
    content = models.JSONField()
    contact_tokens = ArrayField(models.TextField(), default=list)
    classes = ArrayField(models.TextField(), default=list)
    # Some or all of it is untrusted; and the fingerprints of the values in that part.
    taints = models.BooleanField()
    untrusted_value_hashes = ArrayField(models.TextField(), default=list)
    verdict = models.TextField()
    reasons = ArrayField(models.TextField(), default=list)
    # A worker has yet to hold it against the conversation's earlier memories.
    pending = models.BooleanField(default=False)
    # A worker has yet to take the memories out of it, and has begun this often.
    unread = models.BooleanField(default=False)
    attempts = models.PositiveSmallIntegerField(default=0)
    # What the host wants on those memories. It is kept only until they are made.
    sealed_stamp = models.TextField(default="", db_default="")
    memory_ids = ArrayField(models.UUIDField(), default=list)
    # The classifier's: which layer decided, and how long that took.
    layer = models.TextField(default="")
    classifying_ms = models.FloatField(default=0.0)
    # An incident has taken it: no read returns it, and it vouches for nothing.
    withheld = models.BooleanField(default=False)
    # Its text is gone. Its fingerprints stay, so it still taints.
    expired = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        indexes = [
            models.Index(
                fields=["workspace", "subject", "conversation", "sequence"], name="turn_by_conversation"
            ),
            GinIndex(fields=["untrusted_value_hashes"], name="turn_by_value"),
            models.Index(
                fields=["workspace", "created_at"], condition=models.Q(expired=False), name="turn_by_age"
            ),
        ]


class TurnLink(models.Model):
    """Lineage: a memory was traced to a span of a turn's text."""

    memory = models.ForeignKey(Memory, models.CASCADE, related_name="turn_links", db_index=False)
    turn = models.ForeignKey(Turn, models.CASCADE, related_name="links")
    start = models.PositiveIntegerField()
    end = models.PositiveIntegerField()
    basis = models.TextField()
    # The user said it there; otherwise it is untrusted content.
    asserted = models.BooleanField()

    class Meta:
        constraints = [models.UniqueConstraint("memory", "turn", "start", name="turn_link_unique")]


class Conversation(models.Model):
    """Whether a run of turns has ended, and the summary that it left."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    sequence = models.BigIntegerField(db_default=NEXT_IN_ORDER)
    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="+", db_index=False)
    subject = models.TextField()
    name = models.TextField()
    last_turn_at = models.DateTimeField()
    closed_at = models.DateTimeField(null=True)
    summary_due = models.BooleanField(default=False)
    summary = models.ForeignKey(Memory, models.SET_NULL, null=True, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint("workspace", "subject", "name", name="conversation_unique")]


class Watch(models.Model):
    """An agent wrote a skill in this conversation, so its later untrusted turns are held against that."""

    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="+", db_index=False)
    conversation = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint("workspace", "conversation", name="watch_unique")]


class Feedback(models.Model):
    """What an agent or a user thought of a recalled memory. It holds no text."""

    class Rating(models.TextChoices):
        HELPFUL = "helpful"
        IRRELEVANT = "irrelevant"
        OUTDATED = "outdated"
        WRONG = "wrong"

    class Giver(models.TextChoices):
        AGENT = "agent"
        USER = "user"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    memory = models.ForeignKey(Memory, models.CASCADE, related_name="feedback", db_index=False)
    credential = models.ForeignKey(ApiKey, models.RESTRICT, related_name="+")
    conversation = models.TextField(default="")
    given_by = models.TextField()
    rating = models.TextField()
    # The giver ranks as high as the memory, so this moves its weight.
    counts = models.BooleanField()
    given_at = models.DateTimeField(auto_now=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                "memory", "credential", "conversation", "given_by", name="feedback_unique"
            )
        ]
