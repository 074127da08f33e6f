"""Names that an earlier release had here. The routes are in `audit`, `judge` and `policy`."""

from guard.api.audit import EventQuery, EventReply, Events, VerificationReply, Verify
from guard.api.judge import CurrentJudge, JudgeReply, JudgeRequest
from guard.api.policy import CurrentPolicy, Forecast, PolicyRequest, Precision
from guard.api.policy_replies import ForecastReply, PolicyReply, PrecisionReply

__all__ = [
    "CurrentJudge",
    "CurrentPolicy",
    "EventQuery",
    "EventReply",
    "Events",
    "Forecast",
    "ForecastReply",
    "JudgeReply",
    "JudgeRequest",
    "PolicyReply",
    "PolicyRequest",
    "Precision",
    "PrecisionReply",
    "VerificationReply",
    "Verify",
]
