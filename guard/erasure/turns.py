"""Erase the turns that hold what an erased memory said."""

from collections.abc import Sequence

from guard.conversations import trajectory
from guard.conversations.models import Turn, TurnLink
from guard.memories.models import Memory
from guard.screening.strings import as_text

ERASED = "[erased]"
# A shorter text, such as "Leeds", stands in turns of other conversations that have nothing to do with it.
SHORTEST_COPY = 8


def erase_copies(memories: Sequence[Memory]) -> set[str]:
    """Blank the subject's turns that these memories were traced to or stand in. Return their contact tokens.

    The whole text goes, since a turn with a part cut out could say the opposite. The turn still taints.
    """
    said = {(memory.conversation, _plain(memory.content)) for memory in memories}
    traced = set(TurnLink.objects.filter(memory__in=memories).values_list("turn_id", flat=True))
    tokens: set[str] = set()
    doomed = []
    for turn in trajectory.of_subject(memories[0].workspace_id, memories[0].subject).iterator(100):
        if turn.id in traced or _quotes(turn, said):
            doomed.append(turn.id)
            tokens.update(turn.contact_tokens)
    TurnLink.objects.filter(turn__in=doomed).delete()
    Turn.objects.filter(id__in=doomed).update(
        content=ERASED, name="", contact_tokens=[], untrusted_value_hashes=[]
    )
    return tokens


def _quotes(turn: Turn, said: set[tuple[str, str]]) -> bool:
    own = _plain(turn.content)
    return any(
        text and text in own and (len(text.encode()) >= SHORTEST_COPY or conversation == turn.conversation)
        for conversation, text in said
    )


def _plain(content: object) -> str:
    return " ".join(as_text(content).casefold().split()).strip(".。!！")
