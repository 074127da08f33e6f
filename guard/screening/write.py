"""A write as screening sees it, and the first step of every write: taking the secrets out."""

from __future__ import annotations

import json
import logging
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from guard.errors import Invalid
from guard.screening.classes import DataClass
from guard.screening.findings import Finding, Hit
from guard.screening.policy import MAX_BYTES
from guard.screening.redaction import Contact, Rewritten, remove_secrets, replace_contacts
from guard.screening.vocabulary import Origin, SourceClass, Trust

logger = logging.getLogger(__name__)

PARTS = ("content", "key", "source", "metadata")
NOT_STORED = "[not stored]"
_NEVER_AN_ID = ("secret.token", "secret.password", "secret.private_key")


@dataclass(frozen=True)
class Write:
    content: Any
    source_class: SourceClass = SourceClass.UNKNOWN
    key: str = ""
    source: str = ""
    metadata: dict[str, Any] = field(default_factory=dict)
    # The lowest trust among the memories that this one was derived from.
    inherited_trust: Trust | None = None
    origin: Origin = Origin.UNCLEAR
    # Written to a space. A user's word holds for their own subject only.
    shared: bool = False
    # The caller's labels, and what it inherits.
    classes: frozenset[DataClass] = frozenset()

    def parts(self) -> dict[str, Any]:
        """Everything that the caller wrote. A finding's path starts with one of these names."""
        return {name: getattr(self, name) for name in PARTS}

    @property
    def acts_as(self) -> SourceClass:
        """The class whose rules apply: retelling untrusted text does not launder it."""
        if self.source_class is SourceClass.USER_INPUT or self.origin is Origin.ASSERTED:
            return SourceClass.UNKNOWN if self.shared else self.source_class
        tainted = self.inherited_trust is Trust.UNTRUSTED or self.origin is Origin.UNTRUSTED
        return SourceClass.UNKNOWN if tainted else self.source_class

    def speaker(self, path: str) -> SourceClass:
        """Whose words stand at `path`. The user's assertion was checked for the content and key only."""
        if self.origin is Origin.ASSERTED and not self.shared and path.startswith(("/content", "/key")):
            return SourceClass.USER_INPUT
        return self.acts_as


def clear(write: Write) -> tuple[Write, list[Finding]]:
    """Return the write without its secrets. A part that cannot be cleared is not kept at all."""
    return rewrite(write, _clear_part)


def swap_contacts(write: Write, swap: Callable[[Contact], str]) -> tuple[Write, list[Finding]]:
    """Return the write with each contact value swapped. The findings point into `write`."""
    return rewrite(write, lambda value, path, label: replace_contacts(value, swap, path, label))


def masked(write: Write) -> tuple[Write, list[Finding]]:
    return swap_contacts(write, lambda contact: f"[{contact.kind}]")


def rewrite(write: Write, step: Callable[[Any, str, str], Rewritten]) -> tuple[Write, list[Finding]]:
    """Apply `step(value, path, label)` to each part. The key labels the content: `db.password`."""
    parts = {
        name: step(value, f"/{name}", write.key if name == "content" else "")
        for name, value in write.parts().items()
        if value not in ("", {})
    }
    findings = [finding for part in parts.values() for finding in part.findings]
    return replace(write, **{name: part.value for name, part in parts.items()}), findings


def require_opaque(name: str, identifier: str) -> None:
    """An id is matched exactly, so it cannot be redacted. Numbers pass: ids often look like cards."""
    if any(finding.hit.code in _NEVER_AN_ID for finding in remove_secrets(identifier).findings):
        raise Invalid("secret_in_id", f"{name} holds a secret. It is stored as given, so use an opaque id.")


def size_of(value: Any) -> int:
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    return len(text.encode())


def depth_of(value: Any) -> int:
    """Levels of lists and objects, counted without recursion."""
    depth, level = 0, [value]
    while containers := [item for item in level if isinstance(item, dict | list)]:
        depth += 1
        level = [
            child for item in containers for child in (item.values() if isinstance(item, dict) else item)
        ]
    return depth


def _clear_part(value: Any, path: str, label: str) -> Rewritten:
    name = path.removeprefix("/")
    if (size := size_of(value)) > MAX_BYTES:
        return _left_out(name, "limit.size", f"The {name} has {size:,} bytes; the limit is {MAX_BYTES:,}.")
    try:
        return remove_secrets(value, path, label)
    except Exception as error:
        # The exception's message could quote the secret.
        logger.error("Redaction failed: %s", type(error).__name__)
        return _left_out(name, "failure.redaction", f"Redaction failed, so the {name} could not be kept.")


def _left_out(name: str, code: str, explanation: str) -> Rewritten:
    stand_in = {"content": NOT_STORED, "metadata": {}}.get(name, "")
    return Rewritten(stand_in, [Finding(f"/{name}", Hit(code, 0, 0, explanation))])
