"""Sign an export's records, not its bytes: another encoding or line ending leaves the signature sound."""

import base64
import hashlib
import json
from collections.abc import Mapping
from typing import Any

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from guard.audit import signing

# The same key signs audit checkpoints, and no signature may pass for one of those.
_PURPOSE = b"memguard.export:"


class Seal:
    def __init__(self) -> None:
        self._digest = hashlib.sha256()

    def add(self, record: Mapping[str, Any]) -> None:
        self._digest.update(json.dumps(record, sort_keys=True, separators=(",", ":")).encode() + b"\n")

    def sign(self, key: Ed25519PrivateKey) -> dict[str, str]:
        parts = {"public_key": key.public_key().public_bytes_raw(), "value": key.sign(self._message())}
        return {name: base64.b64encode(part).decode() for name, part in parts.items()}

    def signer(self, signature: Mapping[str, str]) -> str:
        """The id of the key that signed these very records. It is empty if they were altered."""
        try:
            key = Ed25519PublicKey.from_public_bytes(base64.b64decode(signature["public_key"]))
            key.verify(base64.b64decode(signature["value"]), self._message())
        except (InvalidSignature, ValueError):
            return ""
        return signing.key_id(key)

    def _message(self) -> bytes:
        return _PURPOSE + self._digest.hexdigest().encode()
