from django.db import models

from guard.workspaces.models import Workspace


class PolicyVersion(models.Model):
    """A published policy. A workspace that has none runs on the default, which is version 0."""

    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="+")
    number = models.PositiveIntegerField()
    document = models.JSONField()
    author_name = models.TextField()
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint("workspace", "number", name="policy_number_unique")]


class Judge(models.Model):
    """The OpenAI-compatible endpoint that a workspace asks about doubtful writes."""

    workspace = models.OneToOneField(Workspace, models.CASCADE, primary_key=True, related_name="+")
    url = models.TextField()
    model = models.TextField()
    sealed_api_key = models.TextField(default="")
    daily_budget = models.PositiveIntegerField()
    timeout_seconds = models.FloatField()


class JudgeDay(models.Model):
    """How much of one day's budget (UTC) is spent."""

    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="+", db_index=False)
    day = models.DateField()
    questions = models.PositiveIntegerField(default=0)
    # How many of those the classifier asked.
    classifications = models.PositiveIntegerField(default=0)
    failures = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint("workspace", "day", name="judge_day_unique")]


class JudgeAnswer(models.Model):
    """A cached answer. It holds no text: the question is a keyed fingerprint, and the answer a kind."""

    question_hash = models.TextField(primary_key=True)
    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="+")
    kind = models.TextField()
    created_at = models.DateTimeField(auto_now_add=True, db_index=True)


class EngineSettings(models.Model):
    """How a workspace classifies and forgets. One that has no row runs on the defaults."""

    workspace = models.OneToOneField(Workspace, models.CASCADE, primary_key=True, related_name="+")
    revision = models.PositiveIntegerField(default=0)
    decay = models.JSONField(default=dict)
    # As the admin wrote it, comments included.
    rules = models.TextField(default="")
    ask_llm = models.BooleanField(default=False)
