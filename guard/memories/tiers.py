"""A memory's tier follows from its type and trust, and a recurring pattern's from its promotion."""

from django.db.models import Q

from classifier.vocabulary import MemoryType, Tier
from guard.audit.actions import Action
from guard.audit.journal import Journal
from guard.memories.models import WITHDRAWN, Making, Memory, Promotion, Status
from guard.screening.vocabulary import Trust

PROMOTING_CONVERSATIONS = 3


def tier_of(memory: Memory) -> Tier:
    if not memory.memory_type or memory.trust == Trust.UNTRUSTED:
        return Tier.EPISODIC
    tier = Tier.PROCEDURAL if memory.promotion == Promotion.PROMOTED else MemoryType(memory.memory_type).tier
    return Tier.EPISODIC if tier is Tier.PROCEDURAL and not memory.vouches else tier


def conversations_of(memory: Memory) -> set[str]:
    """Where it was said at its own trust: itself, its repeats, and the episodes of a pattern."""
    sayings = Q(duplicate_of=memory)
    if memory.making == Making.COMPACTION:
        sayings |= Q(id__in=memory.parent_links.values("parent"))
    others = Memory.objects.filter(sayings, trust=memory.trust).exclude(status__in=WITHDRAWN)
    return {memory.conversation, *others.values_list("conversation", flat=True).distinct()} - {""}


def is_recurring(memory: Memory) -> bool:
    return len(conversations_of(memory)) >= PROMOTING_CONVERSATIONS


def promote_if_recurring(journal: Journal, memory: Memory) -> None:
    is_pattern = memory.memory_type == MemoryType.TASK_PATTERN and memory.status == Status.ACTIVE
    if not is_pattern or memory.promotion or not memory.vouches:
        return
    if (count := len(conversations_of(memory))) >= PROMOTING_CONVERSATIONS:
        _set_promotion(memory, Promotion.PROMOTED)
        journal.add(Action.MEMORY_PROMOTED, memory.id, conversations=count, trust=memory.trust)


def demote(journal: Journal, memory: Memory) -> None:
    _set_promotion(memory, Promotion.DECLINED)
    journal.add(Action.MEMORY_DEMOTED, memory.id)


def _set_promotion(memory: Memory, promotion: Promotion) -> None:
    memory.promotion = promotion
    memory.tier = tier_of(memory)
    memory.save(update_fields=["promotion", "tier"])
