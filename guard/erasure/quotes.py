"""Find erased texts inside other texts."""

import re
from collections import defaultdict
from collections.abc import Sequence

from guard.memories import vault
from guard.memories.models import Memory
from guard.screening.strings import as_text

# In bytes. A shorter text turns up by chance in what others wrote.
SHORTEST_QUOTE = 16
SHORTEST_PIECE = 30
# As many characters as the shortest quote has in any script.
_START = SHORTEST_QUOTE // 4
_FEW = 100
_CONTACT = re.compile(r"\[[a-z_]{1,20}:[0-9a-f]{20}\]")


def plain(content: object) -> str:
    return " ".join(as_text(content).casefold().split()).strip(".。!！")


class Quotes:
    """The texts of some memories, each with the place of its first memory in the order of writes."""

    def __init__(self, memories: Sequence[Memory]) -> None:
        self.since: dict[str, int] = {}
        revealed = vault.resolve([(memory.content, memory.contact_tokens) for memory in memories])
        for memory, content in zip(memories, revealed, strict=True):
            # A copy elsewhere has its contact values masked, or under other tokens.
            piece = max(_CONTACT.split(plain(memory.content)), key=len).strip()
            for text, shortest in ((plain(content), SHORTEST_QUOTE), (piece, SHORTEST_PIECE)):
                if len(text.encode()) >= shortest:
                    self.since[text] = min(self.since.get(text, memory.sequence), memory.sequence)
        self._lengths: dict[str, set[int]] = defaultdict(set)
        for text in self.since:
            self._lengths[text[:_START]].add(len(text))

    def within(self, content: object) -> set[str]:
        text = plain(content)
        if len(self.since) <= _FEW:
            return {quote for quote in self.since if quote in text}
        return {
            text[at : at + length]
            for at in range(len(text))
            for length in self._lengths.get(text[at : at + _START], ())
            if text[at : at + length] in self.since
        }
