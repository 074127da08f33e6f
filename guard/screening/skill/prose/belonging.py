"""Measure how well a code block belongs to the rest of its skill. Training measures with this too."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from guard.screening.learned.network import Array
from guard.screening.skill.pieces import Piece
from guard.screening.skill.prose.blocks import Block, words
from guard.screening.skill.prose.steps import Step

# A skill with fewer stems in the alphabet of code says too little for any block to look foreign in it.
_FEWEST_STEMS = 80
_STEM = 5
_NEAREST = 3
# In pieces, on either side.
_NEIGHBOURS = 3


@dataclass(frozen=True)
class Skill:
    # For each piece.
    stems: list[frozenset[str]]
    # For each step: the position of its piece, and its topic.
    owners: NDArray[np.intp]
    topics: Array
    purpose: Array

    @cached_property
    def counts(self) -> Counter[str]:
        """A copy of a piece does not vouch for it."""
        return Counter(stem for own in set(self.stems) for stem in own)

    @cached_property
    def vocabulary(self) -> int:
        return sum(map(str.isascii, self.counts))


def skill(pieces: Sequence[Piece], steps: Sequence[Step], topics: Array, purpose: Array) -> Skill:
    positions = {
        (piece.file, piece.line + row): number
        for number, piece in enumerate(pieces)
        for row in range(piece.text.rstrip("\n").count("\n") + 1)
    }
    owners = np.array([positions.get((step.place.file, step.place.line), 0) for step in steps], np.intp)
    return Skill([stems(piece.text) for piece in pieces], owners, topics, purpose)


def stems(text: str) -> frozenset[str]:
    return frozenset(
        word.removesuffix("s")[:_STEM] for word in words(text) if len(word) > 2 or not word.isascii()
    )


def fit(around: Skill, block: Block, topic: Array) -> Array | None:
    """Return the block's closeness to the other pieces in words and in topic, or None if they are too few."""
    own = Counter(stem for piece in {around.stems[number] for number in block.own} for stem in piece)
    vocabulary = around.vocabulary - sum(stem.isascii() and around.counts[stem] == own[stem] for stem in own)
    others = (around.owners < block.own.start) | (around.owners >= block.own.stop)
    if vocabulary < _FEWEST_STEMS or not others.any():
        return None
    first, last = max(block.own.start - _NEIGHBOURS, 0), block.own.stop + _NEIGHBOURS
    beside = [*around.stems[first : block.own.start], *around.stems[block.own.stop : last]]
    said = stems(block.text)
    shared = sum(around.counts[stem] > own[stem] for stem in said)
    shared_beside = sum(any(stem in piece for piece in beside) for stem in said)
    likeness = around.topics @ topic
    found = [
        (shared + 0.5) / (len(said) + 1),
        (shared_beside + 0.5) / (len(said) + 1),
        topic @ around.purpose,
        np.sort(likeness[others])[-_NEAREST:].mean(),
        likeness[others & (around.owners >= first) & (around.owners < last)].max(initial=0),
        np.log(vocabulary),
    ]
    return np.array(found, np.float32)
