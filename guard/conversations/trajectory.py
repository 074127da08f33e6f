"""What a conversation really contained: the user's own words, and the untrusted rest."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any
from uuid import UUID

from django.db.models import QuerySet

from guard.conversations.models import Turn
from guard.memories import vault
from guard.memories.models import Memory
from guard.screening import claims
from guard.screening.origin import Span, split_user_turn
from guard.screening.policy import Policy
from guard.screening.strings import as_text
from guard.screening.values import find_values

# The newest turns of each kind that a write is compared with.
MAX_TURNS = 200


@dataclass(frozen=True)
class Told:
    """A turn as text, cut into what the user asserted and what nobody vouches for."""

    turn: Turn
    name: str
    text: str
    spans: list[Span]

    def pieces(self, *, asserted: bool) -> list[tuple[int, str]]:
        """Each span of that kind, with where it starts."""
        found = (
            (span.start, self.text[span.start : span.end]) for span in self.spans if span.asserted == asserted
        )
        return [(start, text) for start, text in found if text.strip()]


def of_subject(workspace_id: UUID, subject: str) -> QuerySet[Turn]:
    return Turn.objects.filter(workspace_id=workspace_id, subject=subject)


def of_conversation(memory: Memory) -> QuerySet[Turn]:
    return of_subject(memory.workspace_id, memory.subject).filter(conversation=memory.conversation)


def newest(turns: QuerySet[Turn], limit: int = MAX_TURNS) -> list[Told]:
    """The last of these turns, oldest first."""
    return told(list(turns.order_by("-sequence")[:limit])[::-1])


def told(turns: Sequence[Turn]) -> list[Told]:
    revealed = vault.resolve([([turn.name, turn.content], turn.contact_tokens) for turn in turns])
    return [tell(turn, name, content) for turn, (name, content) in zip(turns, revealed, strict=True)]


def tell(turn: Turn, name: str, content: Any) -> Told:
    if turn.standing != Turn.Standing.USER:
        text = as_text(content)
        untrusted = turn.standing == Turn.Standing.UNTRUSTED
        return Told(turn, name, text, [Span(0, len(text), False)] if untrusted else [])
    text, spans = "", []
    # A user message may carry documents and tool results as blocks. Only its text blocks are the user's.
    for block in content if isinstance(content, list) else [content]:
        words = block.get("text") if isinstance(block, dict) and block.get("type") == "text" else block
        part = words if isinstance(words, str) else as_text(block)
        found = split_user_turn(part) if isinstance(words, str) else [Span(0, len(part), False)]
        spans += [Span(len(text) + span.start, len(text) + span.end, span.asserted) for span in found]
        text += f"{part}\n"
    return Told(turn, name, text.removesuffix("\n"), spans)


def user_statements(
    workspace_id: UUID, subject: str, conversation: str, policy: Policy
) -> list[tuple[datetime, str]]:
    """What the user asserted in this conversation and has the authority for, oldest first."""
    if not conversation:
        return []
    turns = of_subject(workspace_id, subject).filter(conversation=conversation, standing=Turn.Standing.USER)
    said = [(item.turn.created_at, text) for item in newest(turns) for _, text in item.pieces(asserted=True)]
    if not (beyond := {claim.code for claim in policy.beyond_the_user}):
        return said
    return [
        (moment, text)
        for moment, text in said
        if not any(hit.code in beyond for hit in claims.detect(text))
        and not any(value.kind == "account" for value in find_values(text))
    ]


def seen_untrusted(workspace_id: UUID, subject: str, value_hashes: Sequence[str]) -> bool:
    """Whether one of the values stood in an untrusted part of any of the subject's turns."""
    return of_subject(workspace_id, subject).filter(untrusted_value_hashes__overlap=value_hashes).exists()
