"""Signed files: JSON Lines whose last line holds an Ed25519 signature of every byte before it.

An auditor's offline check runs this module, so it needs neither Django nor a home.
"""

import base64
import hashlib
import json
from collections.abc import Iterable
from datetime import datetime
from typing import Any

from cryptography.exceptions import InvalidSignature, UnsupportedAlgorithm
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from guard.errors import Invalid

MEDIA_TYPE = "application/x-ndjson"


def private_key(secret: str) -> Ed25519PrivateKey:
    return Ed25519PrivateKey.from_private_bytes(hashlib.sha256(b"ed25519:" + secret.encode()).digest())


def to_pem(key: Ed25519PublicKey) -> str:
    return key.public_bytes(
        serialization.Encoding.PEM, serialization.PublicFormat.SubjectPublicKeyInfo
    ).decode()


def from_pem(pem: bytes) -> Ed25519PublicKey:
    try:
        key = serialization.load_pem_public_key(pem)
    except (ValueError, UnsupportedAlgorithm):
        key = None
    if not isinstance(key, Ed25519PublicKey):
        raise Invalid("public_key", "That is not an Ed25519 public key in PEM form.")
    return key


def key_id(key: Ed25519PublicKey) -> str:
    der = key.public_bytes(serialization.Encoding.DER, serialization.PublicFormat.SubjectPublicKeyInfo)
    return hashlib.sha256(der).hexdigest()[:32]


def line(record: Any) -> str:
    """ASCII only, so that no name can hold something that another reader takes for a line break."""
    return json.dumps(record, separators=(",", ":"), default=_plain) + "\n"


def sign(key: Ed25519PrivateKey, records: Iterable[Any]) -> str:
    body = "".join(map(line, records))
    return body + _signature_line(key.sign(body.encode()))


def read(key: Ed25519PublicKey, document: bytes, expected_format: str) -> list[dict[str, Any]]:
    """The records of a file that `key` signed. The first says what kind of file it is."""
    cut = document.rfind(b"\n", 0, -1) + 1
    body, last = document[:cut], document[cut:]
    try:
        signature = base64.b64decode(last.split(b'"')[3])
        # Nothing signs the last line, so it must have no room for anything else.
        if last != _signature_line(signature).encode():
            raise ValueError
    except (IndexError, ValueError):
        raise Invalid("unsigned", "The file does not end in a signature. It may be cut short.") from None
    try:
        key.verify(signature, body)
    except InvalidSignature:
        raise Invalid(
            "signature", "The signature is wrong: the file was altered, or is another key's."
        ) from None
    records = [json.loads(text) for text in body.splitlines()]
    if not records or records[0].get("format") != expected_format:
        raise Invalid("format", f"The file is signed, but its format is not {expected_format}.")
    return records


def _signature_line(signature: bytes) -> str:
    return line({"signature": base64.b64encode(signature).decode(), "algorithm": "Ed25519"})


def _plain(value: object) -> str:
    return value.isoformat() if isinstance(value, datetime) else str(value)
