"""E-mail about accounts."""

import logging

from django.conf import settings
from django.core.mail import send_mail
from django.template.loader import render_to_string

logger = logging.getLogger(__name__)


def link(path: str) -> str:
    """Never from a request's Host header, which whoever asks for the mail chooses."""
    return f"{settings.MEMGUARD_PUBLIC_URL.rstrip('/')}{path}"


def send(address: str, subject: str, template: str, **context: object) -> bool:
    """Return whether the mail server took it."""
    if not settings.MEMGUARD_SENDS_EMAIL:
        return False
    try:
        send_mail(subject, render_to_string(f"mail/{template}.txt", context), None, [address])
    except (OSError, ValueError) as error:
        logger.error("An e-mail (%s) was not sent: %s", template, type(error).__name__)
        return False
    return True
