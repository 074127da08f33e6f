"""What a host wants on the memories that a worker will take from its turns."""

import json
import secrets
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import partial
from typing import Any
from uuid import UUID

from guard.conversations.models import Turn
from guard.errors import Invalid
from guard.memories import records
from guard.memories.models import Memory, Status
from guard.screening import classing
from guard.screening.write import Write, clear
from guard.workspaces.consents import has_consent
from guard.workspaces.crypto import fingerprint, seal, unseal

# A key is screened too. These letters spell no word, and look like no number or token.
_CONSONANTS = str.maketrans("0123456789abcdef", "bcdfghjklmnpqrst")


@dataclass(frozen=True)
class Stamp:
    metadata: dict[str, Any] = field(default_factory=dict)
    stated_at: datetime | None = None
    expires_at: datetime | None = None
    # With one, each memory gets a key, and so is not folded into a memory under another prefix.
    key_prefix: str = ""

    def key_for(self, workspace_id: UUID, subject: str, content: Any) -> str:
        """The key of the memory that says the same under this prefix, or else a new one."""
        if not self.key_prefix:
            return ""
        same = Memory.objects.filter(
            workspace_id=workspace_id,
            subject=subject,
            status=Status.ACTIVE,
            key__startswith=self.key_prefix,
            content_hash=fingerprint(workspace_id, "content", clear(Write(content))[0].content),
        )
        return same.values_list("key", flat=True).first() or new_key(self.key_prefix)

    def onto(self, turn: Turn, write: Write) -> records.Draft:
        key = self.key_for(turn.workspace_id, turn.subject, write.content)
        write = replace(write, key=key, metadata=self.metadata)
        draft = records.draft(turn.workspace_id, turn.subject, write, turn.conversation, turn.credential_id)
        memory = draft.memory
        memory.stated_at = memory.refreshed_at = min(self.stated_at or turn.created_at, turn.created_at)
        memory.expires_at = self.expires_at
        return draft


def lettered(digest: str) -> str:
    return digest.translate(_CONSONANTS)


def new_key(prefix: str) -> str:
    return prefix + lettered(secrets.token_hex(6))


def sealed(workspace_id: UUID, subject: str, stamp: Stamp) -> str:
    """Without its secrets, and encrypted for the contact values. A turn keeps it only until it is read."""
    consented = partial(has_consent, workspace_id, subject)
    classed = classing.apply(*clear(Write("", metadata=stamp.metadata)), consented)
    if stamp.metadata and not classed.write.metadata:
        raise Invalid("metadata", f"The metadata cannot be kept. {classed.findings[0].hit.explanation}")
    moments = [moment and moment.isoformat() for moment in (stamp.stated_at, stamp.expires_at)]
    return seal(json.dumps([classed.write.metadata, stamp.key_prefix, *moments]))


def of_turn(turn: Turn) -> Stamp:
    if not turn.sealed_stamp:
        return Stamp()
    metadata, key_prefix, *moments = json.loads(unseal(turn.sealed_stamp))
    stated_at, expires_at = (moment and datetime.fromisoformat(moment) for moment in moments)
    return Stamp(metadata, stated_at, expires_at, key_prefix)
