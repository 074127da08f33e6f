"""Isolated trial runs. No Django. See docs/sandbox.md."""

from guard.sandbox.report import Breach, Limits, Report, Request, Unavailable
from guard.sandbox.trial import run

__all__ = ["Breach", "Limits", "Report", "Request", "Unavailable", "run"]
