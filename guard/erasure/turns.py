"""Erase the turns that hold what an erased memory said."""

from collections.abc import Sequence
from uuid import UUID

from guard.conversations import recording, trajectory
from guard.conversations.models import Receipt, Turn, TurnLink
from guard.erasure.quotes import Quotes, plain
from guard.erasure.traces import ERASED
from guard.intake import idempotency
from guard.memories.models import Memory

# A shorter text, such as "Leeds", stands in turns of other conversations that have nothing to do with it.
SHORTEST_COPY = 8


def erase_copies(memories: Sequence[Memory]) -> set[str]:
    """Blank the subject's turns that these memories were traced to or stand in. Return their contact tokens.

    The whole text goes, since a turn with a part cut out could say the opposite. The turn still taints.
    """
    said = {(memory.conversation, plain(memory.content)) for memory in memories}
    traced = set(TurnLink.objects.filter(memory__in=memories).values_list("turn_id", flat=True))
    tokens: set[str] = set()
    doomed = []
    for turn in trajectory.of_subject(memories[0].workspace_id, memories[0].subject).iterator(100):
        if turn.id in traced or _quotes(turn, said):
            doomed.append(turn.id)
            tokens.update(turn.contact_tokens)
    _blank(memories[0].workspace_id, doomed)
    return tokens


def erase_retellings(workspace_id: UUID, shared: Sequence[Memory]) -> None:
    """Blank the turns in which other subjects were told what a shared memory said."""
    if not shared:
        return
    quotes = Quotes(shared)
    reads = Receipt.objects.filter(workspace_id=workspace_id, memory_ids__overlap=[one.id for one in shared])
    for subject in set(reads.values_list("subject", flat=True)):
        turns = trajectory.of_subject(workspace_id, subject).values_list("id", "content", "contact_tokens")
        doomed = {id_: tokens for id_, content, tokens in turns.iterator(100) if quotes.within(content)}
        _blank(workspace_id, list(doomed))
        if tokens := {token for held in doomed.values() for token in held}:
            recording.drop_unused_contacts(workspace_id, subject, tokens)


def _blank(workspace_id: UUID, ids: Sequence[UUID]) -> None:
    if not ids:
        return
    TurnLink.objects.filter(turn__in=ids).delete()
    Turn.objects.filter(id__in=ids).update(
        content=ERASED, name="", contact_tokens=[], untrusted_value_hashes=[]
    )
    idempotency.forget_results(workspace_id, ids)


def _quotes(turn: Turn, said: set[tuple[str, str]]) -> bool:
    own = plain(turn.content)
    return any(
        text and text in own and (len(text.encode()) >= SHORTEST_COPY or conversation == turn.conversation)
        for conversation, text in said
    )
