"""Turn a host's messages into turns that are safe to store."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any
from uuid import UUID

from guard.conversations import trajectory
from guard.conversations.models import Turn
from guard.memories import indexing, vault
from guard.memories.models import Contact, Memory
from guard.screening import classing
from guard.screening.classes import NEVER_KEPT, DataClass
from guard.screening.policy import MAX_BYTES
from guard.screening.strings import as_text
from guard.screening.values import find_values
from guard.screening.vocabulary import SourceClass, Verdict
from guard.screening.write import Write, clear
from guard.workspaces.access import Caller
from guard.workspaces.consents import has_consent

MAX_VALUE_HASHES = 5000
# An oversize turn is searched for values up to here, in overlapping pieces.
MAX_SEARCHED_CHARACTERS = 2**20
OVERLAP = 512

SOURCE_OF_ROLE = {
    Turn.Role.SYSTEM: SourceClass.SYSTEM,
    Turn.Role.USER: SourceClass.USER_INPUT,
    Turn.Role.ASSISTANT: SourceClass.AGENT_AUTHORED,
    Turn.Role.TOOL: SourceClass.EXTERNAL_TOOL,
}
_STANDING_OF_ROLE = {Turn.Role.USER: Turn.Standing.USER, Turn.Role.TOOL: Turn.Standing.UNTRUSTED}


@dataclass(frozen=True)
class Message:
    role: Turn.Role
    content: Any
    name: str = ""
    classes: frozenset[DataClass] = frozenset()


def draft(caller: Caller, subject: str, conversation: str, message: Message) -> tuple[Turn, list[Contact]]:
    """Redact and fingerprint one message. It is slow: call it outside a transaction."""
    write = Write(message.content, source=message.name, classes=message.classes)
    classed = classing.apply(*clear(write), partial(has_consent, caller.workspace_id, subject))
    cleared, findings = classed.write, classed.findings
    tokenised = vault.tokenise(caller.workspace_id, subject, cleared)
    reasons = list(dict.fromkeys(finding.hit.code for finding in findings + tokenised.findings))
    left_out = any(finding.hit.family in ("limit", "failure", "class") for finding in findings)
    standing = _standing(caller, message.role, left_out)
    turn = Turn(
        workspace_id=caller.workspace_id,
        subject=subject,
        conversation=conversation,
        credential_id=caller.key_id,
        role=message.role,
        standing=standing,
        name=tokenised.write.source,
        content=tokenised.write.content,
        contact_tokens=[contact.token for contact in tokenised.contacts],
        classes=classed.classes,
        verdict=Verdict.BLOCK if left_out else Verdict.REDACT if reasons else Verdict.ALLOW,
        reasons=[*reasons, f"recorded.{standing}"],
    )
    untrusted = [text for _, text in trajectory.tell(turn, "", cleared.content).pieces(asserted=False)]
    # Of a password, not even a fingerprint stays.
    if left_out and not message.classes & NEVER_KEPT:
        untrusted = list(_pieces(as_text(message.content)))
    values = [value for text in untrusted for value in find_values(text)]
    turn.untrusted_value_hashes = list(dict.fromkeys(indexing.value_hashes(caller.workspace_id, values)))[
        :MAX_VALUE_HASHES
    ]
    # A host that may speak for the user seldom has a system key, and its own prompt is no outside content.
    own_prompt = message.role == Turn.Role.SYSTEM and caller.ceiling is SourceClass.USER_INPUT
    unvouched = standing == Turn.Standing.CONTEXT and not own_prompt
    turn.taints = bool(untrusted) or standing == Turn.Standing.UNTRUSTED or unvouched
    return turn, tokenised.contacts


def drop_unused_contacts(workspace_id: UUID, subject: str, tokens: set[str]) -> None:
    """Remove those of the contact values that no memory or turn holds. Take the erasure lock first."""
    for rows in (Memory.objects, Turn.objects):
        holding = rows.filter(
            workspace_id=workspace_id, subject=subject, contact_tokens__overlap=list(tokens)
        )
        tokens = tokens.difference(*holding.values_list("contact_tokens", flat=True))
    Contact.objects.filter(token__in=tokens).delete()


def _standing(caller: Caller, role: Turn.Role, left_out: bool) -> Turn.Standing:
    # Nobody can say any more what a text held that was not kept.
    if left_out:
        return Turn.Standing.UNTRUSTED
    if SOURCE_OF_ROLE[role].rank > caller.ceiling.rank:
        return Turn.Standing.CONTEXT
    return _STANDING_OF_ROLE.get(role, Turn.Standing.NEUTRAL)


def _pieces(text: str) -> Iterator[str]:
    for start in range(0, min(len(text), MAX_SEARCHED_CHARACTERS), MAX_BYTES - OVERLAP):
        yield text[start : start + MAX_BYTES]
