"""Keyed fingerprints and encryption at rest."""

import base64
import hashlib
import hmac
import json
from functools import cache
from typing import Any
from uuid import UUID

from cryptography.fernet import Fernet
from django.conf import settings


def fingerprint(workspace_id: UUID, purpose: str, *values: Any) -> str:
    """Equal JSON values match within one workspace and purpose, and cannot be guessed without the key."""
    message = json.dumps([str(workspace_id), purpose, *values], sort_keys=True, separators=(",", ":"))
    return hmac.new(settings.MEMGUARD_FINGERPRINT_KEY.encode(), message.encode(), "sha256").hexdigest()[:32]


def seal(text: str) -> str:
    return _cipher().encrypt(text.encode()).decode()


def unseal(sealed: str) -> str:
    return _cipher().decrypt(sealed).decode()


@cache
def _cipher() -> Fernet:
    digest = hashlib.sha256(settings.MEMGUARD_ENCRYPTION_KEY.encode()).digest()
    return Fernet(base64.urlsafe_b64encode(digest))
