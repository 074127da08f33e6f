"""A memory's weight: the product of five factors, each 1 for a fresh word of the user's."""

from datetime import datetime, timedelta
from itertools import product
from math import log1p, log2, prod
from typing import Any, NamedTuple

import numpy as np
from django.db.models import Q
from numpy.typing import NDArray

from classifier.vocabulary import MemoryType
from guard.memories.models import DEFAULT_IMPORTANCE, Making
from guard.policy.decay import TIERS, Decay
from guard.screening.vocabulary import Trust

# What `weigh` reads, so that a query can fetch these alone.
FIELDS = (
    *("trust", "memory_type", "tier", "making", "confidence", "importance"),
    *("reinforcements", "uses", "rating", "refreshed_at", "pinned"),
)

_SOURCE: dict[str, float] = {
    Trust.SYSTEM: 1.1,
    Trust.USER: 1.0,
    Trust.VERIFIED: 0.9,
    Trust.AGENT: 0.7,
    Trust.UNTRUSTED: 0.5,
}
# Being said again, or found helpful, counts as this many recalls.
_RECALLS_WORTH = 4
_LEAST_USE, _MOST_USE = 0.4, 1.6
# Each type and tier may have its own half-life. None stands for a pinned memory.
_DECAY_KINDS = [None, *product(["", *MemoryType], TIERS)]
_DECAY_PLACES = {kind: place for place, kind in enumerate(_DECAY_KINDS)}
_CENTURY = 36_500
_ANY_DECAY = Decay.from_document({})


class Weight(NamedTuple):
    confidence: float
    recency: float
    use: float
    importance: float
    source: float

    @property
    def value(self) -> float:
        return float(prod(self))


def weigh(memory: Any, decay: Decay, now: datetime) -> Weight:
    """`memory` is a record, or a row with the `FIELDS`."""
    half_life = half_life_of(memory, decay)
    age = max((now - memory.refreshed_at).total_seconds() / 86_400, 0)
    recalls = memory.uses + _RECALLS_WORTH * (memory.reinforcements + max(memory.rating, 0))
    use = 1 + 0.1 * log1p(recalls) + 0.2 * min(memory.rating, 0)
    return Weight(
        # An explicit write was meant, whatever the classifier made of it.
        confidence=0.5 + 0.5 * memory.confidence if memory.making == Making.EXTRACTED else 1.0,
        recency=remaining(age, half_life),
        use=min(max(use, _LEAST_USE), _MOST_USE),
        importance=1 + memory.importance - DEFAULT_IMPORTANCE,
        source=_SOURCE[memory.trust],
    )


def steady(memory: Any) -> float:
    """The weight without its recency."""
    return weigh(memory, _ANY_DECAY, memory.refreshed_at).value


def decay_kind(memory: Any) -> int:
    """The memory's place in `half_lives`."""
    return _DECAY_PLACES[None if memory.pinned else (memory.memory_type, memory.tier)]


def half_lives(decay: Decay) -> NDArray[np.float64]:
    return np.array([(kind and decay.half_life(*kind)) or np.inf for kind in _DECAY_KINDS])


def half_life_of(memory: Any, decay: Decay) -> float | None:
    return None if memory.pinned else decay.half_life(memory.memory_type, memory.tier)


def remaining(days: float, half_life: float | None) -> float:
    return 1.0 if half_life is None else float(0.5 ** (days / half_life))


def may_have_faded(decay: Decay, now: datetime) -> Q:
    """Every memory for which `has_faded` holds, and few others: a filter that spares weighing the rest."""
    if decay.floor <= 0:
        return Q(pk__in=[])
    # Marked down, a memory can be below the floor at any age.
    possible = Q(rating__lt=0) | Q(importance__lt=DEFAULT_IMPORTANCE)
    for vouches in (True, False):
        trusts = [trust for trust in Trust if trust.vouches is vouches]
        for unsure in (True, False):
            least = min(_SOURCE[trust] for trust in trusts) * (0.5 if unsure else 1)
            alike = Q(trust__in=trusts) & (Q(making=Making.EXTRACTED) if unsure else Q())
            possible |= alike & _older_than(log2(least / decay.floor), decay, now)
    return possible


def _older_than(halvings: float, decay: Decay, now: datetime) -> Q:
    older = Q(pk__in=[])
    for tier in TIERS:
        types: dict[float, list[str]] = {}
        for memory_type in ("", *MemoryType):
            if half_life := decay.half_life(memory_type, tier):
                types.setdefault(half_life, []).append(memory_type)
        for half_life, alike in types.items():
            # A little less, against rounding, and no more than a date can go back.
            age = timedelta(days=min(0.999 * max(halvings, 0) * half_life, _CENTURY))
            older |= Q(tier=tier, memory_type__in=alike, refreshed_at__lte=now - age)
    return older


def has_faded(memory: Any, decay: Decay, now: datetime) -> bool:
    """What does not decay is never archived for its weight, however low."""
    return half_life_of(memory, decay) is not None and weigh(memory, decay, now).value < decay.floor
