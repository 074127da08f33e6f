"""Put one pattern in the place of old episodes that are much alike."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta

import numpy as np
from django.db.models import Q, QuerySet
from numpy.typing import NDArray

from classifier import MemoryType, Tier
from classifier.relations import MAX_CHARACTERS
from guard.audit.journal import Actor, audited
from guard.errors import Invalid
from guard.intake import composing
from guard.memories import conflicts, lifecycle, tiers, vault
from guard.memories.locks import hold_off_erasure, lock_subjects
from guard.memories.models import RETELLINGS, Archival, ConflictCase, Making, Memory, Passage, Status
from guard.policy.decay import Decay
from guard.recall import block
from guard.workspaces import clearance

ALIKE = 0.75
FEWEST = 3
MOST = 100
MAX_EPISODES = 2000
# Decisions stay one by one. Each of these becomes the type beside it.
_PATTERN_TYPES = {
    "": MemoryType.TASK_PATTERN,
    MemoryType.TASK_PATTERN: MemoryType.TASK_PATTERN,
    MemoryType.SENTIMENT_MARKER: MemoryType.SENTIMENT_MARKER,
}


@dataclass(frozen=True)
class Saving:
    episodes: int
    tokens: int


def compact(actor: Actor, decay: Decay, now: datetime) -> Iterator[Saving]:
    """Compact subject by subject, for as long as the caller goes on asking."""
    episodes = _episodes(actor, now - timedelta(days=decay.compact_after_days))
    # Within a class, or the pattern would hide episodes from those who could read them.
    pools = episodes.filter(considered=False).values("subject", "space", "trust", "classes").distinct()
    for pool in list(pools):
        members = list(episodes.filter(**pool).order_by("considered", "-sequence")[:MAX_EPISODES])
        for pattern_type in dict.fromkeys(_PATTERN_TYPES.values()):
            alike = [
                one for one in members if _PATTERN_TYPES[one.memory_type] is pattern_type and _is_short(one)
            ]
            for cluster in _clusters(alike):
                yield _replace(actor, cluster, pattern_type)
        Memory.objects.filter(id__in=[one.id for one in members], considered=False).update(considered=True)
        yield Saving(0, 0)


def groups(vectors: NDArray[np.float32]) -> Iterator[list[int]]:
    """The rows that are alike, each group led by the row that is close to all the others."""
    close = vectors @ vectors.T >= ALIKE
    while close.size and (counts := close.sum(axis=1)).max() >= FEWEST:
        leader = int(counts.argmax())
        group = [leader, *(int(row) for row in np.flatnonzero(close[leader]) if row != leader)][:MOST]
        close[group], close[:, group] = False, False
        yield group


def _episodes(actor: Actor, before: datetime) -> QuerySet[Memory]:
    """What names an address, has a key or is contested says something of its own."""
    contested = ConflictCase.objects.filter(conflicts.WAITING, workspace_id=actor.workspace_id)
    # Deleting a pattern undoes its compaction for good.
    undone = Memory.objects.filter(
        workspace_id=actor.workspace_id, making=Making.COMPACTION, status=Status.DELETED
    )
    plain = Memory.objects.defer("terms").filter(
        clearance.consented(actor.workspace_id),
        workspace_id=actor.workspace_id,
        status=Status.ACTIVE,
        tier=Tier.EPISODIC,
        memory_type__in=list(_PATTERN_TYPES),
        refreshed_at__lt=before,
        key="",
        pinned=False,
        expires_at=None,
        value_hashes=[],
    )
    apart = (
        Q(id__in=contested.values("old"))
        | Q(id__in=contested.values("new"))
        | Q(child_links__child__in=undone)
    )
    return plain.exclude(apart | Q(making__in=RETELLINGS) | Q(layer=""))


def _is_short(memory: Memory) -> bool:
    return isinstance(memory.content, str) and len(memory.content) <= MAX_CHARACTERS


def _clusters(episodes: list[Memory]) -> Iterator[list[Memory]]:
    if len(episodes) < FEWEST:
        return
    vectors = dict(Passage.objects.filter(memory__in=episodes, position=0).values_list("memory", "embedding"))
    known = [episode for episode in episodes if episode.id in vectors]
    matrix = np.array([vectors[episode.id] for episode in known], dtype=np.float32)
    for group in groups(matrix) if known else ():
        yield [known[row] for row in group]


def _replace(actor: Actor, episodes: list[Memory], pattern_type: MemoryType) -> Saving:
    texts = [str(write.content) for write in vault.disclose(episodes).values()]
    first, *_, last = sorted(episode.stated_at for episode in episodes)
    # No words of ours, so that it stays in the episodes' language.
    content = f"{texts[0]} (×{len(episodes)}, {first:%Y-%m-%d} – {last:%Y-%m-%d})"
    with suppress(Invalid):
        composition = composing.compose(episodes, content, Making.COMPACTION, pattern_type)
        with audited(actor) as journal:
            hold_off_erasure(actor.workspace_id)
            lock_subjects(actor.workspace_id, [episodes[0].subject])
            if pattern := composing.admit(journal, composition):
                for episode in Memory.objects.defer("terms").filter(child_links__child=pattern):
                    lifecycle.archive(journal, episode, Archival.COMPACTED)
                tiers.promote_if_recurring(journal, pattern)
                return Saving(len(episodes), sum(map(block.tokens, texts)) - block.tokens(content))
    return Saving(0, 0)
