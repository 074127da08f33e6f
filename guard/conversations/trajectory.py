"""What a conversation really contained: the user's own words, and the untrusted rest."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any
from uuid import UUID

from django.db.models import Q, QuerySet

from guard.conversations.models import Turn
from guard.memories import vault
from guard.memories.models import Memory
from guard.screening import claims
from guard.screening.classes import RESTRICTED
from guard.screening.origin import Span, split_user_turn
from guard.screening.policy import Policy
from guard.screening.redaction import remove_secrets
from guard.screening.strings import as_text
from guard.screening.values import find_values
from guard.workspaces import clearance
from guard.workspaces.access import Caller

# The newest turns of each kind that a write is compared with.
MAX_TURNS = 200
# How the name of a conversation begins that the Mem0 routes made up. It may be any part of a real one.
PIECEMEAL = "mem0-"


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


def disclose(turns: Sequence[Turn]) -> list[tuple[str, Any]]:
    """Each turn's name and content, with any secret removed that recording let through."""
    revealed = vault.resolve([([turn.name, turn.content], turn.contact_tokens) for turn in turns])
    return [(remove_secrets(name).value, remove_secrets(content).value) for name, content in revealed]


def retold(turns: Sequence[Turn]) -> list[Told]:
    """For text that goes on, to a reader or into a memory. `told` is for comparing only."""
    return [tell(turn, *said) for turn, said in zip(turns, disclose(turns), strict=True)]


def shown(caller: Caller, turns: Sequence[Turn]) -> list[Told]:
    """For a page. A turn that is closed to the caller says why in place of its text."""
    closed = clearance.closed(caller, turns)
    return [
        Told(item.turn, "", clearance.why(closed[item.turn.id]), []) if item.turn.id in closed else item
        for item in retold(turns)
    ]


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
    workspace_id: UUID, subject: str, conversation: str, policy: Policy, reader: Caller | None = None
) -> list[tuple[datetime, str]]:
    """What the user asserted in this conversation and has the authority for, oldest first."""
    if not conversation:
        return []
    turns = of_subject(workspace_id, subject).filter(
        conversation=conversation, standing=Turn.Standing.USER, withheld=False
    )
    turns = turns.filter(open_to(reader))
    last = retold(list(turns.order_by("-sequence")[:MAX_TURNS])[::-1])
    said = [(item.turn.created_at, text) for item in last for _, text in item.pieces(asserted=True)]
    if not (beyond := {claim.code for claim in policy.beyond_the_user}):
        return said
    return [
        (moment, text)
        for moment, text in said
        if not any(hit.code in beyond for hit in claims.detect(text))
        and not any(value.kind == "account" for value in find_values(text))
    ]


def open_to(reader: Caller | None) -> Q:
    """With no reader named, every restricted class is closed."""
    return clearance.open_to(reader) if reader else ~Q(classes__overlap=sorted(RESTRICTED))


def seen_untrusted(workspace_id: UUID, subject: str, value_hashes: Sequence[str]) -> bool:
    """Whether one of the values stood in an untrusted part of any of the subject's turns."""
    return of_subject(workspace_id, subject).filter(untrusted_value_hashes__overlap=value_hashes).exists()
