"""What signed checkpoints say the chain was. Each is kept twice: in the database, and as a file."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from uuid import UUID

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from django.conf import settings
from django.db.models import QuerySet

from guard.audit import signing
from guard.audit.models import Checkpoint
from guard.errors import Invalid

FORMAT = "memguard.checkpoint/1"


@dataclass(frozen=True)
class Anchor:
    number: int
    digest: str
    signed_at: datetime


def server_key() -> Ed25519PrivateKey:
    return signing.private_key(settings.MEMGUARD_SIGNING_KEY)


def server_key_id() -> str:
    return signing.key_id(server_key().public_key())


def read(workspace_id: UUID, document: bytes, key: Ed25519PublicKey | None = None) -> Anchor:
    record = signing.read(key or server_key().public_key(), document, FORMAT)[0]
    if record["workspace_id"] != str(workspace_id):
        raise Invalid("checkpoint", "The checkpoint is another workspace's.")
    return Anchor(record["number"], record["digest"], datetime.fromisoformat(record["signed_at"]))


def documents(workspace_id: UUID, since: int = 0) -> dict[bytes, int]:
    """Every kept checkpoint from event `since` on, with the number that it is filed under."""
    kept = rows(workspace_id).filter(number__gte=since).values_list("document", "number")
    found = {document.encode(): number for document, number in kept}
    for number, file in _files(workspace_id).items():
        if number >= since:
            with suppress(FileNotFoundError):
                found[file.read_bytes()] = number
    return found


def newest_number(workspace_id: UUID) -> int:
    stored = rows(workspace_id).order_by("-number").values_list("number", flat=True)[:1]
    return max([0, *stored, *_files(workspace_id)])


def rows(workspace_id: UUID) -> QuerySet[Checkpoint]:
    """Those of an earlier signing key cannot be checked, and are left out."""
    return Checkpoint.objects.filter(workspace_id=workspace_id, key_id=server_key_id())


def file_of(checkpoint: Checkpoint) -> Path:
    return _folder(checkpoint.workspace_id) / f"{checkpoint.number:012}.{checkpoint.key_id}.jsonl"


def _folder(workspace_id: UUID) -> Path:
    return Path(settings.MEMGUARD_CHECKPOINT_DIR) / str(workspace_id)


def _files(workspace_id: UUID) -> dict[int, Path]:
    found = _folder(workspace_id).glob(f"{'[0-9]' * 12}.{server_key_id()}.jsonl")
    return {int(file.name[:12]): file for file in found}
