"""Keep what an incident has taken from coming back through a new write."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from uuid import UUID

from django.db.models import Q, QuerySet

from guard.conversations.models import Turn
from guard.intake.tracing import Trace
from guard.memories import freezes
from guard.memories.models import IN_AN_INCIDENT, WITHDRAWN, Derivation, Memory, Status
from guard.screening.findings import Finding, Hit
from guard.screening.vocabulary import Origin, SourceClass
from guard.sql.queries import prepared


def _finding(code: str, explanation: str) -> Finding:
    return Finding("/content", Hit(f"incident.{code}", 0, 0, explanation))


FROZEN = _finding("frozen", "Its source or key is frozen by an incident.")
UNDER_INCIDENT = _finding("frozen", "It repeats, or comes from, something that an incident has taken.")
REVOKED = _finding("revoked", "The same text was revoked.")


def findings(
    workspace_id: UUID, memories: Sequence[Memory], sources: Mapping[UUID, str], traces: Sequence[Trace]
) -> dict[UUID, list[Finding]]:
    """Call it under the subjects' locks. `sources` are the labels, and `traces` are not stored yet."""
    frozen, found = freezes.current(workspace_id), defaultdict(list)
    if _any_taken(workspace_id):
        links = [
            *Derivation.objects.filter(child__in=memories),
            *(link for one in traces for link in one.derivations),
        ]
        related = Q(id__in=[link.parent_id for link in links]) | Q(
            content_hash__in=[m.content_hash for m in memories]
        )
        keys = [memory.key for memory in memories if memory.key]
        related |= Q(
            status=Status.SUSPENDED, subject__in=[memory.subject for memory in memories], key__in=keys
        )
        for other in _taken(workspace_id).filter(related):
            for link in (link for link in links if link.parent_id == other.id):
                found[link.child_id].append(UNDER_INCIDENT)
            for memory in memories:
                if _is_replay(memory, other):
                    found[memory.id].append(REVOKED if other.status == Status.REVOKED else UNDER_INCIDENT)
                elif _would_take_its_place(memory, other):
                    found[memory.id].append(UNDER_INCIDENT)
    for span in (span for one in traces for span in one.turn_links):
        is_tools = span.turn.standing == Turn.Standing.UNTRUSTED
        if span.turn.withheld or (is_tools and span.turn.name in frozen.sources):
            found[span.memory_id].append(UNDER_INCIDENT)
    for memory in memories:
        found[memory.id] += [FROZEN] * frozen.covers(memory.credential_id, sources[memory.id])
    return {id_: list(dict.fromkeys(each)) for id_, each in found.items()}


def _taken(workspace_id: UUID) -> QuerySet[Memory]:
    return Memory.objects.defer("terms").filter(
        workspace_id=workspace_id, status__in=WITHDRAWN, reasons__contains=[IN_AN_INCIDENT]
    )


@prepared
def _any_taken(workspace_id: UUID) -> QuerySet[Memory, UUID]:
    return _taken(workspace_id).values_list("id", flat=True)[:1]


def _would_take_its_place(memory: Memory, taken: Memory) -> bool:
    """A suspension must not open a trusted memory's key to a lesser source."""
    same_key = (memory.subject, memory.space_id, memory.key) == (taken.subject, taken.space_id, taken.key)
    lesser = SourceClass(memory.source_class).rank < taken.trust_rank and memory.origin != Origin.ASSERTED
    return taken.status == Status.SUSPENDED and bool(memory.key) and same_key and lesser


def _is_replay(memory: Memory, taken: Memory) -> bool:
    """Someone with more authority may say it anew, and so may another user for themselves."""
    own, theirs = (SourceClass(one.source_class) for one in (memory, taken))
    if memory.content_hash != taken.content_hash or (memory.origin == Origin.ASSERTED and theirs.untrusted):
        return False
    if own.rank < SourceClass.USER_INPUT.rank:
        # "OK" under two keys is two facts.
        same_place = memory.subject == taken.subject and (
            memory.key == taken.key or not (memory.key and taken.key)
        )
        return same_place or (own.rank <= theirs.rank and _has_same_sender(memory, taken))
    return own.rank <= theirs.rank and memory.subject == taken.subject and _has_same_sender(memory, taken)


def _has_same_sender(memory: Memory, taken: Memory) -> bool:
    return memory.source == taken.source if taken.source else memory.credential_id == taken.credential_id
