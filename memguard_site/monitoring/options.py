"""Settings for logs, metrics and the backlog. A malformed one stops start-up."""

import os
import re

from django.core.exceptions import ImproperlyConfigured

LEVELS = ("debug", "info", "warning", "error")


def log_level() -> str:
    given = os.environ.get("MEMGUARD_LOG_LEVEL", "").lower() or "info"
    if given not in LEVELS:
        raise ImproperlyConfigured(f"MEMGUARD_LOG_LEVEL must be one of: {', '.join(LEVELS)}.")
    return given.upper()


def metrics_token() -> str:
    given = os.environ.get("MEMGUARD_METRICS_TOKEN", "")
    if given and not re.fullmatch(r"[!-~]{16,}", given):
        raise ImproperlyConfigured(
            "MEMGUARD_METRICS_TOKEN must be 16 or more ASCII characters, without spaces. "
            "`openssl rand -hex 32` makes one."
        )
    return given


def backlog_limit() -> int:
    """Unfinished writes, turns and skills of one workspace."""
    given = os.environ.get("MEMGUARD_BACKLOG_LIMIT") or "10000"
    if not re.fullmatch(r"[1-9][0-9]{0,8}", given):
        raise ImproperlyConfigured("MEMGUARD_BACKLOG_LIMIT must be a whole number above 0.")
    return int(given)
