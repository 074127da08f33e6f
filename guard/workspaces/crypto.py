"""Keyed fingerprints and encryption at rest."""

import base64
import hashlib
import hmac
import json
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any
from uuid import UUID

from cryptography.fernet import Fernet, InvalidToken
from django.conf import settings


def fingerprint(workspace_id: UUID, purpose: str, *values: Any) -> str:
    """Equal JSON values match within one workspace and purpose, and cannot be guessed without the key."""
    message = json.dumps([str(workspace_id), purpose, *values], sort_keys=True, separators=(",", ":"))
    return hmac.new(settings.MEMGUARD_FINGERPRINT_KEY.encode(), message.encode(), "sha256").hexdigest()[:32]


def seal(text: str) -> str:
    return _cipher(encryption_keys()[0]).encrypt(text.encode()).decode()


def unseal(sealed: str) -> str:
    try:
        return opened(sealed, encryption_keys())[1]
    except InvalidToken:
        # A restore may have added an old key and left the current one alone.
        return opened(sealed, settings.HOME.encryption_keys())[1]


def opened(sealed: str, keys: Sequence[str]) -> tuple[str, str]:
    """Return the key that opens it, and the text. Raises InvalidToken if none does."""
    for key in keys:
        with suppress(InvalidToken):
            return key, _cipher(key).decrypt(sealed).decode()
    raise InvalidToken


def encryption_keys() -> Sequence[str]:
    """The current key, then the old ones. A running process follows a rotation from its next call."""
    return _keys(settings.HOME.encryption_key_stamp())


@lru_cache(1)
def _keys(_stamp: object) -> Sequence[str]:
    return settings.HOME.encryption_keys()


@lru_cache(16)
def _cipher(key: str) -> Fernet:
    return Fernet(base64.urlsafe_b64encode(hashlib.sha256(key.encode()).digest()))
