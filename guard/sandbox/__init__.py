"""Trial runs of a skill's scripts under bubblewrap. No Django."""

from guard.sandbox.report import Breach, Limits, Report, Request, Unavailable
from guard.sandbox.trial import run

__all__ = ["Breach", "Limits", "Report", "Request", "Unavailable", "run"]
