"""What the engine takes and gives."""

from dataclasses import dataclass

from classifier.vocabulary import Layer, MemoryType, Tier


@dataclass(frozen=True)
class Message:
    role: str
    content: str


@dataclass(frozen=True)
class Classification:
    # None for what is not worth remembering.
    memory_type: MemoryType | None
    # What to store, worded to be understood alone.
    content: str
    confidence: float
    layer: Layer
    # The part of `content` that is the assistant's wording, for which the user may not have vouched.
    borrowed: str = ""
    # `content` without that part. Empty where nothing would be left, as for an accepted proposal.
    own_words: str = ""

    @property
    def matched(self) -> bool:
        return self.memory_type is not None

    @property
    def tier(self) -> Tier | None:
        return self.memory_type.tier if self.memory_type else None


@dataclass(frozen=True)
class Result(Classification):
    """The message's main point, and each memory that it holds."""

    memories: tuple[Classification, ...] = ()
