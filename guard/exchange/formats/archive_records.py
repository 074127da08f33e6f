"""What an export holds, once it is read. archive.schema.json describes each member."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any
from uuid import UUID

Record = dict[str, Any]


@dataclass(frozen=True, slots=True, repr=False)
class MemoryRecord:
    """One version. All of it is only the file's word, and its text may hold secrets."""

    line: int
    id: UUID
    subject: str
    key: str
    content: Any
    source: str
    metadata: dict[str, Any]
    space: str | None
    conversation: str
    source_class: str
    classes: list[str]
    status: str
    trust: str
    importance: float
    stated_at: datetime
    expires_at: datetime | None
    # The other members, by name.
    state: Record


@dataclass(frozen=True, repr=False)
class Archive:
    workspace_id: UUID
    workspace: str
    exported_at: datetime
    # Oldest first. The other records are their members by name, with `line`.
    memories: list[MemoryRecord]
    links: list[Record]
    conflicts: list[Record]
    consents: list[Record]
    spaces: list[Record]
    writers: list[Record]
    settings: Record | None
    # How many memories the export left out, because their class was closed to whoever made it.
    withheld: int
    # The id of the key whose signature fits the records. Empty for a file that is unsigned or altered.
    signer: str
    # It has a signature, which does not fit.
    altered: bool
