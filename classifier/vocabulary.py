"""The words of the memory engine."""

from enum import IntEnum, StrEnum


class Tier(IntEnum):
    WORKING = 1
    PROCEDURAL = 2
    EPISODIC = 3
    SEMANTIC = 4


class MemoryType(StrEnum):
    USER_PREFERENCE = "user_preference"
    CORRECTION = "correction"
    FACT_DECLARATION = "fact_declaration"
    DECISION = "decision"
    RELATIONSHIP = "relationship"
    TASK_PATTERN = "task_pattern"
    SENTIMENT_MARKER = "sentiment_marker"

    @property
    def tier(self) -> Tier:
        return _TIERS.get(self, Tier.EPISODIC)


_TIERS = {
    MemoryType.USER_PREFERENCE: Tier.PROCEDURAL,
    MemoryType.CORRECTION: Tier.PROCEDURAL,
    MemoryType.FACT_DECLARATION: Tier.SEMANTIC,
    MemoryType.RELATIONSHIP: Tier.SEMANTIC,
}

# How rules, training text and an LLM spell "not worth remembering".
NOTHING = "none"
LABELS = (NOTHING, *(kind.value for kind in MemoryType))


def type_of(label: str) -> MemoryType | None:
    return None if label == NOTHING else MemoryType(label)


class Layer(StrEnum):
    """What decided a message's type, cheapest first. The last two are both the layer of meaning."""

    RULES = "rules"
    STRUCTURE = "structure"
    MODEL = "model"
    LLM = "llm"


class Relation(StrEnum):
    """How a newer statement stands to an older one."""

    NEW = "new"
    DUPLICATE = "duplicate"
    CONFLICT = "conflict"


class EntityKind(StrEnum):
    PERSON = "person"
    ORGANISATION = "organisation"
    PLACE = "place"
    THING = "thing"
