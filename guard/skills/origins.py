"""Work out where a skill came from, by the tracing that memories get."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from django.db.models import Q

from guard.conversations import trajectory
from guard.conversations.models import Turn
from guard.intake import tracing
from guard.memories.models import WITHDRAWN, Memory
from guard.screening.classes import DataClass, restricted
from guard.screening.policy import MAX_BYTES, Policy
from guard.screening.vocabulary import Origin, SourceClass, Trust
from guard.screening.write import Write
from guard.skills.models import Parent, Version

MAX_SUBJECTS = 5
# Tracing reads a limited number of statements at once.
STRETCH_LINES = 150
MAX_TRACED_CHARACTERS = MAX_BYTES


@dataclass(frozen=True)
class Traced:
    origin: Origin = Origin.UNCLEAR
    parents: list[Parent] = field(default_factory=list)
    # The restricted classes of what it was traced to.
    classes: frozenset[DataClass] = frozenset()


def trace(version: Version, policy: Policy) -> Traced:
    if not version.by_agent:
        return Traced()
    writes = _writes(version)
    traces = [
        tracing.trace(_as_memory(version, subject), write, policy)
        for subject in _subjects(version)
        for write in writes
    ]
    classes = restricted(name for one in traces for place in one.places for name in place.classes)
    if tainted := [one for one in traces if one.origin is Origin.UNTRUSTED]:
        return Traced(Origin.UNTRUSTED, _parents(version, tainted), classes)
    clean = bool(traces) and all(one.origin in (Origin.CLEAN, Origin.ASSERTED) for one in traces)
    return Traced(Origin.CLEAN if clean else Origin.UNCLEAR, [], classes)


def against(version: Version, turns: Sequence[Turn], policy: Policy) -> list[Parent]:
    """The spans of these untrusted turns that the version came from."""
    sources = tracing.Sources()
    sources.add_turns(trajectory.told(turns), asserted=False)
    stand_in = _as_memory(version, turns[0].subject)
    return _parents(version, [tracing.match(stand_in, write, sources, policy) for write in _writes(version)])


def is_too_long(version: Version) -> bool:
    return version.by_agent and len(_text(version)) > MAX_TRACED_CHARACTERS


def inherited_trust(version: Version) -> Trust | None:
    """The lowest trust among what it says that it came from. What is held is untrusted."""
    rows = version.parents.filter(declared=True).values_list("memory__trust", "skill__trust")
    names = [version.inherited_trust, *(one or other for one, other in rows)]
    return min(map(Trust, filter(None, names)), key=lambda trust: trust.rank, default=None)


def _subjects(version: Version) -> list[str]:
    """A skill belongs to no subject, so leaving the subject out must not hide where it came from."""
    turns = Turn.objects.filter(workspace_id=version.workspace_id)
    memories = Memory.objects.filter(
        Q(trust=Trust.UNTRUSTED) | Q(status__in=WITHDRAWN), workspace_id=version.workspace_id
    )
    places = [
        turns.filter(untrusted_value_hashes__overlap=version.value_hashes),
        memories.filter(value_hashes__overlap=version.value_hashes),
    ]
    if version.conversation and not version.subject:
        places = [rows.filter(conversation=version.conversation) for rows in (turns, memories)] + places
    found = [
        name for rows in places for name in rows.values_list("subject", flat=True).distinct()[:MAX_SUBJECTS]
    ]
    return list(dict.fromkeys(filter(None, [version.subject, *found])))[:MAX_SUBJECTS]


def _as_memory(version: Version, subject: str) -> Memory:
    return Memory(
        workspace_id=version.workspace_id,
        subject=subject,
        conversation=version.conversation,
        sequence=version.sequence,
        value_hashes=version.value_hashes,
    )


def _text(version: Version) -> str:
    return "\n".join(version.bundle.texts.values())


def _writes(version: Version) -> list[Write]:
    lines = [line for line in _text(version)[:MAX_TRACED_CHARACTERS].split("\n") if line.strip()]
    stretches = (lines[start : start + STRETCH_LINES] for start in range(0, len(lines), STRETCH_LINES))
    return [Write("\n".join(stretch), SourceClass.AGENT_AUTHORED) for stretch in stretches]


def _parents(version: Version, traces: Sequence[tracing.Trace]) -> list[Parent]:
    untrusted = [one for one in traces if one.origin is Origin.UNTRUSTED]
    memories = {link.parent_id for one in untrusted for link in one.derivations}
    spans = {(link.turn_id, link.start, link.end) for one in untrusted for link in one.turn_links}
    return [
        *(Parent(version=version, memory_id=id_) for id_ in memories),
        *(Parent(version=version, turn_id=id_, start=start, end=end) for id_, start, end in sorted(spans)),
    ]
