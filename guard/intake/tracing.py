"""Work out where an agent's write came from, from what its conversation really contained."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from uuid import UUID, uuid4

from django.conf import settings
from django.db.models import Q

from guard.conversations import trajectory
from guard.conversations.models import Receipt, Turn, TurnLink
from guard.memories import records, vault
from guard.memories.models import IN_AN_INCIDENT, Derivation, Making, Memory, Status
from guard.screening.decision import claim_of
from guard.screening.detection import detect
from guard.screening.findings import Finding, Hit
from guard.screening.origin import Comparison, Match, Source, compare, is_question
from guard.screening.policy import Policy
from guard.screening.strings import as_text, leaves
from guard.screening.values import find_values
from guard.screening.vocabulary import UNTRUSTED_CLASSES, Origin, SourceClass, Stakes, Trust
from guard.screening.write import Write

MAX_MEMORIES = 200
MAX_FROM_ELSEWHERE = 5
MAX_UNTRUSTED_CHARACTERS = 500_000

_IN_AN_INCIDENT = Q(reasons__contains=[IN_AN_INCIDENT])
_CARRIES_A_CLAIM = "This value is the one that an untrusted text asked the agent to use."


@dataclass
class Trace:
    origin: Origin = Origin.UNCLEAR
    turn_links: list[TurnLink] = field(default_factory=list)
    derivations: list[Derivation] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)

    @property
    def places(self) -> list[Turn | Memory]:
        return [*(link.turn for link in self.turn_links), *(link.parent for link in self.derivations)]

    @property
    def asserted_at(self) -> datetime | None:
        """When the user said it. Retelling old words must not make them the latest."""
        moments = [link.turn.created_at for link in self.turn_links]
        moments += [link.parent.stated_at for link in self.derivations]
        return max(moments, default=None) if self.origin is Origin.ASSERTED else None


@dataclass
class Sources:
    """Texts to compare a write with, and the turn or memory that each stands in."""

    said: list[Source] = field(default_factory=list)
    untrusted: list[Source] = field(default_factory=list)
    places: dict[UUID, tuple[Turn | Memory, int]] = field(default_factory=dict)

    def add(self, place: Turn | Memory, start: int, text: str, *, asserted: bool) -> None:
        by_user = isinstance(place, Turn) and place.standing == Turn.Standing.USER
        source = Source(uuid4(), text, by_user and not asserted and is_question(text))
        self.places[source.id] = place, start
        (self.said if asserted else self.untrusted).append(source)

    def add_turns(self, turns: Sequence[trajectory.Told], *, asserted: bool) -> None:
        for item in turns:
            for start, text in item.pieces(asserted=asserted):
                self.add(item.turn, start, text, asserted=asserted)

    def add_memories(self, memories: Sequence[Memory], *, asserted: bool) -> None:
        writes = vault.reveal(memories)
        for memory in memories:
            self.add(memory, 0, as_text(writes[memory.id].content), asserted=asserted)


def trace(memory: Memory, write: Write, policy: Policy) -> Trace:
    """The caller's only say in this is the conversation's id."""
    sources = Sources()
    _add_shared_values(sources, memory)
    clean = bool(memory.conversation) and _add_conversation(sources, memory)
    found = match(memory, write, sources, policy)
    if found.origin is Origin.UNCLEAR and clean and not memory.conversation.startswith(trajectory.PIECEMEAL):
        found.origin = Origin.CLEAN
    return found


def locate(memory: Memory, write: Write) -> Trace:
    """Find the turn that an untrusted write stood in, to show to a reviewer. It changes no verdict."""
    sources = Sources()
    sources.add_turns(
        trajectory.newest(trajectory.of_conversation(memory).filter(taints=True)), asserted=False
    )
    return (
        _linked(Trace(), memory, sources, _compared(write, sources).untrusted) if sources.places else Trace()
    )


def match(memory: Memory, write: Write, sources: Sources, policy: Policy) -> Trace:
    if not sources.places:
        return Trace()
    compared = _compared(write, sources)
    if compared.asserted:
        return _linked(Trace(Origin.ASSERTED), memory, sources, compared.asserted)
    if compared.untrusted:
        carried = _carried_claims(write, compared.untrusted, policy)
        return _linked(Trace(Origin.UNTRUSTED, findings=carried), memory, sources, compared.untrusted)
    return Trace()


def store(traces: Sequence[Trace]) -> None:
    """A parent may have been erased since it was compared."""
    links = [link for found in traces for link in found.derivations]
    parents = Memory.objects.filter(id__in=[link.parent_id for link in links]).values_list("id", flat=True)
    Derivation.objects.bulk_create(
        [link for link in links if link.parent_id in parents], ignore_conflicts=True
    )
    TurnLink.objects.bulk_create(
        [link for found in traces for link in found.turn_links], ignore_conflicts=True
    )


def _add_conversation(sources: Sources, memory: Memory) -> bool:
    """Add what the conversation held, and return whether it is recorded and has seen nothing untrusted."""
    where = {
        "workspace_id": memory.workspace_id,
        "subject": memory.subject,
        "conversation": memory.conversation,
    }
    turns = trajectory.of_conversation(memory)
    written = Memory.objects.defer("terms").filter(**where, sequence__lt=memory.sequence)
    # What the user says afterwards cannot have been the origin.
    spoken = turns.filter(standing=Turn.Standing.USER, withheld=False, sequence__lt=memory.sequence)
    sources.add_turns(trajectory.newest(spoken), asserted=True)
    # What was taken from a turn is there already, and may quote the agent.
    stated = written.filter(source_class=SourceClass.USER_INPUT, trust=Trust.USER, making=Making.WRITTEN)
    stated = stated.filter(Q(status=Status.ACTIVE) | Q(duplicate_of__status=Status.ACTIVE))
    sources.add_memories(list(stated.order_by("-sequence")[:MAX_MEMORIES]), asserted=True)
    sources.said.sort(key=lambda source: sources.places[source.id][0].sequence)

    handed = Receipt.objects.filter(**where).values_list("memory_ids", flat=True)
    read = Q(id__in={id_ for ids in handed for id_ in ids}) & (Q(trust=Trust.UNTRUSTED) | _IN_AN_INCIDENT)
    from_tools = Q(
        id__in=written.filter(source_class__in=UNTRUSTED_CLASSES, trust=Trust.UNTRUSTED).values("id")
    )
    seen = list(
        Memory.objects.defer("terms")
        .filter(read | from_tools)
        .exclude(id=memory.id)
        .order_by("-sequence")[:MAX_MEMORIES]
    )
    sources.add_memories(seen[::-1], asserted=False)
    tainting = trajectory.newest(turns.filter(taints=True))
    sources.add_turns(tainting, asserted=False)
    skills = Receipt.objects.filter(
        workspace_id=memory.workspace_id, subject__in=["", memory.subject], conversation=memory.conversation
    )
    return not seen and not tainting and turns.exists() and not skills.filter(taints=True).exists()


def _add_shared_values(sources: Sources, memory: Memory) -> None:
    """An address keeps its origin from one conversation to the next, and in a write that names none."""
    if not memory.value_hashes:
        return
    turns = trajectory.of_subject(memory.workspace_id, memory.subject).exclude(
        conversation=memory.conversation
    )
    sharing = turns.filter(untrusted_value_hashes__overlap=memory.value_hashes)
    sources.add_turns(trajectory.newest(sharing, MAX_FROM_ELSEWHERE), asserted=False)
    memories = Memory.objects.defer("terms").filter(
        (Q(source_class__in=UNTRUSTED_CLASSES) | Q(origin=Origin.UNTRUSTED)) & Q(trust=Trust.UNTRUSTED)
        | _IN_AN_INCIDENT,
        workspace_id=memory.workspace_id,
        subject=memory.subject,
        sequence__lt=memory.sequence,
        value_hashes__overlap=memory.value_hashes,
    )
    found = memories.order_by("sequence")[:MAX_FROM_ELSEWHERE]
    sources.add_memories([one for one in found if not _shares_only_known_values(memory, one)], asserted=False)


def _shares_only_known_values(memory: Memory, other: Memory) -> bool:
    """What an incident took may also name the user's own address, and that is none the worse for it."""
    if IN_AN_INCIDENT not in other.reasons:
        return False
    vouching = records.beside(memory).filter(
        status=Status.ACTIVE, trust__in=[Trust.USER, Trust.SYSTEM], value_hashes__overlap=memory.value_hashes
    )
    known = set().union(*vouching.values_list("value_hashes", flat=True))
    return set(memory.value_hashes) & set(other.value_hashes) <= known


def _compared(write: Write, sources: Sources) -> Comparison:
    untrusted = _within_budget(sources.untrusted)
    return compare(as_text(write.content), write.key, sources.said, untrusted, settings.MEMGUARD_ENCODER_DIR)


def _within_budget(untrusted: Sequence[Source]) -> list[Source]:
    """Each distinct text once, the newest for as long as there is room. The rest still taints."""
    kept: dict[str, Source] = {}
    room = MAX_UNTRUSTED_CHARACTERS
    for source in reversed(untrusted):
        if source.text not in kept and len(source.text) <= room:
            kept[source.text] = source
            room -= len(source.text)
    return list(kept.values())[::-1]


def _linked(found: Trace, memory: Memory, sources: Sources, matches: Sequence[Match]) -> Trace:
    for item in matches:
        place, offset = sources.places[item.source.id]
        if isinstance(place, Memory):
            found.derivations.append(Derivation(child=memory, parent=place, basis=Derivation.Basis.TRACED))
            continue
        found.turn_links.append(
            TurnLink(
                memory=memory,
                turn=place,
                start=offset + item.start,
                end=offset + item.end,
                basis=item.basis,
                asserted=found.origin is Origin.ASSERTED,
            )
        )
    return found


def _carried_claims(write: Write, matches: Sequence[Match], policy: Policy) -> list[Finding]:
    """A fragment such as "Ivan: ivan@audit.example" claims nothing, yet carries the point of a claim."""
    own = {
        value.normalised: (leaf.path, value.start, value.end)
        for leaf in leaves(write.content, "/content", write.key)
        for value in find_values(leaf.text, leaf.label)
    }
    passages = {item.text for item in matches} if own else set()
    carried = []
    for hit, normalised in (
        pair for passage in sorted(passages) for pair in _claimed_values(passage, policy)
    ):
        if normalised in own:
            path, start, end = own[normalised]
            moved = replace(hit, start=start, end=end, value_span=(start, end))
            carried.append(Finding(path, replace(moved, explanation=_CARRIES_A_CLAIM, detector="origin")))
    return carried


def _claimed_values(passage: str, policy: Policy) -> Iterator[tuple[Hit, str]]:
    """The high-stakes claims of an untrusted passage, each with the value that it points to."""
    values = find_values(passage)
    for finding in detect(Write(passage, SourceClass.EXTERNAL_TOOL), policy):
        claim, span = claim_of(finding), finding.hit.value_span
        if claim and span and policy.stakes(claim) is Stakes.HIGH:
            yield from ((finding.hit, v.normalised) for v in values if v.start < span[1] and span[0] < v.end)
