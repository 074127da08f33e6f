"""Mem0's four ids. The user is the subject, the run is the conversation, and the rest are tags."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.db.models import Max

from guard.conversations.trajectory import PIECEMEAL
from guard.errors import Invalid
from guard.exchange.formats import mem0 as files
from guard.intake import stamps
from guard.memories.models import Memory, Status
from guard.screening.redaction import remove_secrets
from guard.workspaces.crypto import fingerprint

USER, AGENT, APP, RUN = IDS = ("user_id", "agent_id", "app_id", "run_id")
WILDCARD = "*"
TAGS, NO_USER = files.TAGS, files.NO_USER
MAX_USER_LENGTH, MAX_TAG_LENGTH = 255, 240


def identifier(name: str, value: Any) -> str:
    text = str(value) if type(value) is int else value
    longest = MAX_USER_LENGTH if name == USER else MAX_TAG_LENGTH
    if not isinstance(text, str) or not text.strip() or len(text) > longest or "\0" in text:
        raise Invalid("invalid", f"{name}: Must be a string of 1 to {longest} characters.")
    if name == USER and text.startswith(NO_USER):
        raise Invalid("invalid", f"{name}: Must not start with `{NO_USER}`.")
    return text


def subject_of(name: str, value: str) -> str:
    return value if name == USER else files.subject_without_user(name, value)


def tags_of(metadata: Mapping[str, Any]) -> dict[str, str]:
    """Our own API can put anything there."""
    tags = metadata.get(TAGS)
    return {name: one for name, one in tags.items() if isinstance(one, str)} if isinstance(tags, dict) else {}


def ids_of(subject: str, metadata: Mapping[str, Any]) -> dict[str, str | None]:
    tags = tags_of(metadata)
    user = None if subject.startswith(NO_USER) else subject
    return {USER: user} | {name: tags.get(name) for name in (AGENT, APP, RUN)}


@dataclass(frozen=True)
class Scope:
    # At least one, in the order of `IDS`.
    ids: dict[str, str]

    @property
    def subject(self) -> str:
        return subject_of(*next(iter(self.ids.items())))

    def tagged(self, metadata: dict[str, Any]) -> dict[str, Any]:
        tags = {name: value for name, value in self.ids.items() if name != USER}
        return metadata | {TAGS: tags} if tags else metadata

    def key_prefix(self, workspace_id: UUID) -> str:
        """Keys keep the scopes of one subject apart, so that deleting one takes nothing from another."""
        digest = fingerprint(workspace_id, "mem0", self.ids)
        return f"{TAGS}.{stamps.lettered(digest[:8])}" if len(self.ids) > 1 else ""

    def conversation(self, workspace_id: UUID) -> str:
        """With no run, calls share one conversation, so that a tool's text is traced from one to the next.

        A deletion starts another, since within one what was deleted cannot be said again.
        """
        if RUN in self.ids:
            return self.ids[RUN]
        deleted = Memory.objects.filter(
            workspace_id=workspace_id, subject=self.subject, status=Status.DELETED
        )
        last = deleted.aggregate(at=Max("retired_at"))["at"]
        return PIECEMEAL + stamps.lettered(fingerprint(workspace_id, "mem0", self.ids, str(last))[:12])


def of_write(options: Mapping[str, Any]) -> Scope:
    """The ids may stand beside the messages, or in `filters`."""
    filters = options["filters"]
    if unknown := sorted(filters.keys() - set(IDS)):
        raise Invalid(
            "invalid", f"filters/{unknown[0][:100]}: In add(), filters holds only {', '.join(IDS)}."
        )
    ids = {}
    for name in IDS:
        given = {identifier(name, one[name]) for one in (options, filters) if one.get(name) is not None}
        if len(given) > 1 or WILDCARD in given:
            raise Invalid("invalid", f"{name}: A memory is stored under one id, and no wildcard.")
        for value in given:
            if name != USER and remove_secrets(value).value != value:
                raise Invalid("secret_in_id", f"{name} looks like a secret, and would be redacted.")
            ids[name] = value
    if not ids:
        raise Invalid("invalid", f"Give at least one of {', '.join(IDS)}.")
    return Scope(ids)
