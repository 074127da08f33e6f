"""Keep memories that nobody vouches for from crowding out those that somebody does."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from uuid import UUID

from guard.screening.policy import Policy
from guard.screening.vocabulary import Trust

Source = tuple[UUID | None, str]


@dataclass(frozen=True)
class Candidate:
    id: UUID
    trust: Trust
    # The key that wrote it, and the source that it names.
    source: Source
    tier: int
    term_count: int
    score: float = 0.0
    # The better match that shares an entity with it.
    via: UUID | None = None


Cost = Callable[[Candidate], int]


def choose(
    ranked: Sequence[Candidate], room: int, policy: Policy, cost: Cost = lambda _: 1
) -> list[Candidate]:
    """Return what fits in `room`, in order. The caps bind only where a trusted memory wants the place."""
    first = list(_fitting(_within_caps(ranked, room, policy, cost), room, cost))
    # Where no trusted memory won a place, the caps have nobody to protect.
    chosen = {one.id for one in first} if any(one.trust.vouches for one in first) else set()
    room -= sum(cost(one) for one in first if one.id in chosen)
    chosen.update([one.id for one in _fitting((one for one in ranked if one.id not in chosen), room, cost)])
    return [one for one in ranked if one.id in chosen]


def _within_caps(ranked: Sequence[Candidate], room: int, policy: Policy, cost: Cost) -> Iterator[Candidate]:
    # Even the smallest read may hold its best match.
    untrusted_cap = max(room * policy.untrusted_share // 100, 1)
    source_cap = max(room * policy.source_share // 100, 1)
    total, taken = 0, Counter[Source]()
    for one in ranked:
        if not one.trust.vouches:
            if total + (size := cost(one)) > untrusted_cap or taken[one.source] + size > source_cap:
                continue
            total += size
            taken[one.source] += size
        yield one


def _fitting(ranked: Iterator[Candidate], room: int, cost: Cost) -> Iterator[Candidate]:
    for one in ranked:
        if (size := cost(one)) <= room:
            room -= size
            yield one
        if not room:
            return
