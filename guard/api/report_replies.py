"""How a report is rendered."""

from typing import Any

from rest_framework import serializers

from guard.api.audit import EventReply, VerificationReply


def _counts(help_text: str) -> serializers.DictField:
    return serializers.DictField(child=serializers.IntegerField(), help_text=help_text)


class TallyReply(serializers.Serializer[Any]):
    name = serializers.CharField()
    label = serializers.CharField()  # type: ignore[assignment]
    total = serializers.IntegerField()
    verdicts = _counts("By verdict.")


class ReasonCountReply(serializers.Serializer[Any]):
    code = serializers.CharField()
    count = serializers.IntegerField()
    references = serializers.ListField(child=serializers.CharField())


class WriteFiguresReply(serializers.Serializer[Any]):
    total = serializers.IntegerField()
    verdicts = _counts("By verdict.")
    observed = serializers.IntegerField(help_text="Let in by observe mode, where enforcing would have held.")
    redacted = serializers.IntegerField(help_text="With something removed or encrypted.")
    by_day = TallyReply(many=True)
    by_source = TallyReply(many=True)
    by_key = TallyReply(many=True)
    by_rule = TallyReply(many=True)
    redactions = ReasonCountReply(many=True)
    findings = ReasonCountReply(many=True)


class SkillFiguresReply(serializers.Serializer[Any]):
    settled = _counts("By the status in which each left the gates.")
    findings = ReasonCountReply(many=True)


class QueueFiguresReply(serializers.Serializer[Any]):
    waiting_at_start = serializers.IntegerField()
    opened = serializers.IntegerField()
    decided = serializers.IntegerField()
    lapsed = serializers.IntegerField(help_text="Expired, withdrawn, erased or closed by the server.")
    waiting_at_end = serializers.IntegerField()
    median_seconds = serializers.IntegerField(allow_null=True)
    p90_seconds = serializers.IntegerField(allow_null=True)
    longest_seconds = serializers.IntegerField(allow_null=True)
    oldest_waiting_seconds = serializers.IntegerField(allow_null=True)


class BacklogReply(serializers.Serializer[Any]):
    day = serializers.DateField()
    memories = serializers.IntegerField()
    skills = serializers.IntegerField()


class ReviewFiguresReply(serializers.Serializer[Any]):
    memories = QueueFiguresReply()
    skills = QueueFiguresReply()
    backlog = BacklogReply(many=True)


class DeciderReply(serializers.Serializer[Any]):
    id = serializers.UUIDField(allow_null=True)
    kind = serializers.CharField()
    name = serializers.CharField()
    memories_approved = serializers.IntegerField()
    skills_approved = serializers.IntegerField()
    rejected = serializers.IntegerField()
    other = serializers.IntegerField()


class DecidedReply(serializers.Serializer[Any]):
    number = serializers.IntegerField()
    at = serializers.DateTimeField()
    action = serializers.CharField()
    description = serializers.CharField()
    decider_id = serializers.UUIDField(allow_null=True)
    decider_kind = serializers.CharField()
    decider_name = serializers.CharField()
    object_kind = serializers.CharField()
    object_id = serializers.CharField()
    undone = serializers.BooleanField(help_text="Taken back before the period ended.")


class ReportedIncidentReply(serializers.Serializer[Any]):
    id = serializers.UUIDField()
    opened_at = serializers.DateTimeField()
    opened_by = serializers.CharField()
    status = serializers.CharField(help_text="When the period ended.")
    closed_at = serializers.DateTimeField(allow_null=True)
    memories = serializers.IntegerField(help_text="Rolled back, and not undone.")
    skills = serializers.IntegerField()


class ObservingReply(serializers.Serializer[Any]):
    began_at = serializers.DateTimeField()
    began_by = serializers.CharField()
    policy_version = serializers.IntegerField()
    began_before_period = serializers.BooleanField()
    ended_at = serializers.DateTimeField(allow_null=True)
    ended_by = serializers.CharField(allow_null=True)


class ChainStatusReply(VerificationReply):
    checked_from = serializers.IntegerField()
    signed_up_to = serializers.IntegerField(help_text="The last event that a checkpoint covers.")


class PeriodReportReply(serializers.Serializer[Any]):
    workspace_id = serializers.UUIDField()
    workspace = serializers.CharField()
    since = serializers.DateField()
    until = serializers.DateField()
    time_zone = serializers.CharField()
    start = serializers.DateTimeField()
    end = serializers.DateTimeField()
    made_at = serializers.DateTimeField()
    complete = serializers.BooleanField(help_text="The period has ended.")
    first_event = serializers.IntegerField()
    last_event = serializers.IntegerField()
    events = serializers.IntegerField()
    actions = _counts("Events by action.")
    writes = WriteFiguresReply()
    skills = SkillFiguresReply()
    reviews = ReviewFiguresReply()
    deciders = DeciderReply(many=True)
    decisions = DecidedReply(many=True)
    incidents = ReportedIncidentReply(many=True)
    observe_periods = ObservingReply(many=True)
    access_changes = EventReply(many=True)
    policy_changes = EventReply(many=True)
    chain = ChainStatusReply()
