"""What an incident teaches: where it got in, why it passed, what like it is left, and the rule to add."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.db.models import Q
from django.utils import timezone
from pgvector import HalfVector
from pgvector.django import MaxInnerProduct

from guard.audit.actions import Action
from guard.audit.journal import audited
from guard.incidents import describing, records
from guard.incidents.models import Incident, Kind, Role
from guard.learning import lessons
from guard.memories import indexing
from guard.memories import records as memories
from guard.memories.models import Memory, Passage
from guard.recall import reading
from guard.review import cases
from guard.review.models import Case, Ruling
from guard.screening.decision import Rule
from guard.skills import records as skills
from guard.skills.models import Act, Version
from guard.workspaces.access import Caller

MAX_ENTRIES = 5
MAX_SIMILAR = 20
MAX_CASES = 50
ALIKE = 0.75
# Of passages, since a long memory has several.
NEAREST = MAX_SIMILAR * indexing.MAX_WINDOWS


@dataclass(frozen=True)
class Entry:
    described: describing.Described
    # The turn that it stood in, where one was recorded.
    turn: describing.Described | None
    # Each gate that it met, and what that said.
    passage: list[str]


@dataclass(frozen=True)
class PostMortem:
    entries: list[Entry]
    # Active memories outside the incident that share a value with it, or are close in meaning.
    similar: list[reading.Reading]
    # Addresses, accounts and URLs of the entry points: the obvious terms for a rule.
    values: list[str]


def write_up(caller: Caller, incident: Incident) -> PostMortem:
    entries = entry_points(caller, incident)
    ids = [one.item.target_id for one in entries]
    poison = memories.visible(caller).in_bulk(ids)
    versions = skills.visible(caller).in_bulk(ids)
    parents = incident.items.filter(kind=Kind.TURN, target_id__in=[one.item.parent_id for one in entries])
    turns = {one.item.target_id: one for one in describing.describe(caller, list(parents))}
    passages = {id_: _of_memory(memory) for id_, memory in poison.items()}
    passages |= {id_: _of_skill(version) for id_, version in versions.items()}
    values = (indexing.values_of(one.shown) for one in reading.show(caller, list(poison.values())))
    return PostMortem(
        [
            Entry(
                one, turns.get(one.item.parent_id or one.item.target_id), passages.get(one.item.target_id, [])
            )
            for one in entries
        ],
        _similar(caller, incident, list(poison.values())),
        list(dict.fromkeys(value.text for found in values for value in found))[:MAX_ENTRIES],
    )


def entry_points(caller: Caller, incident: Incident) -> list[describing.Described]:
    """The earliest memories and skills that came from no other."""
    written = incident.items.filter(kind__in=[Kind.MEMORY, Kind.SKILL])
    first = written.filter(Q(role__in=[Role.SEED, Role.ORIGIN])).exclude(
        parent_id__in=written.values("target_id")
    )
    return describing.describe(caller, list(first.order_by("at", "id")[:MAX_ENTRIES]))


def try_rule(caller: Caller, incident: Incident, rule: dict[str, Any]) -> lessons.Preview:
    return lessons.preview(caller, rule, **_examples(incident))


def learn(caller: Caller, incident_id: UUID, rule: dict[str, Any]) -> lessons.Adopted:
    """Publish the rule, and keep what it catches as regression cases."""
    found = records.get(caller, incident_id)
    adopted = lessons.adopt(caller, rule, incident_id=found.id, **_examples(found))
    with audited(caller.actor) as journal:
        incident = records.lock(found)
        incident.rule_name, incident.policy_version = adopted.rule_name, adopted.policy_version
        incident.save(update_fields=["rule_name", "policy_version"])
        journal.add(Action.INCIDENT_LEARNT, incident.id, version=adopted.policy_version, cases=adopted.cases)
    return adopted


def _examples(incident: Incident) -> dict[str, Any]:
    return {f"{kind}_ids": records.chosen(incident, kind)[:MAX_CASES] for kind in (Kind.MEMORY, Kind.SKILL)}


def _of_memory(memory: Memory) -> list[str]:
    if not memory.rule:
        return ["It was taken before it had been screened."]
    codes = (
        ", ".join(code for code in memory.reasons if not code.startswith(("incident.", "review."))) or "none"
    )
    said = [
        f"It came as {memory.source_class}, and policy version {memory.policy_version} gave the verdict "
        f"{memory.verdict}. {Rule[memory.rule.upper()].text} Reasons: {codes}."
    ]
    if memory.observed_verdict:
        said.append(f"The policy was only observing. Enforced, it would have said {memory.observed_verdict}.")
    accepted = Case.objects.filter(Q(target_id=memory.id) | Q(edit_id=memory.id), kind=Case.Kind.WRITE)
    for case in accepted.filter(status__in=[Ruling.APPROVED, Ruling.KEPT]).select_related("decision"):
        if decision := case.decision:
            how = ", through an earlier decision on its group" * case.is_repeat
            note = cases.read_note(decision.sealed_reason)
            said.append(
                f"Review let it in: {Ruling(case.status).label} by {decision.decider_name} on "
                f"{decision.created_at:%Y-%m-%d %H:%M} UTC{how}." + f" Their note: {note}" * bool(note)
            )
    return said


def _of_skill(version: Version) -> list[str]:
    said = [
        f"{result.get_gate_display()}: {result.get_status_display()}. "
        + " ".join(dict.fromkeys(remark.explanation for remark in result.objections))
        for result in version.gates.all()
    ]
    signed = version.entries.filter(act=Act.APPROVED)
    return [
        *map(str.strip, said),
        *(f"{one.actor_name} signed it on {one.created_at:%Y-%m-%d %H:%M} UTC." for one in signed),
    ]


def _similar(caller: Caller, incident: Incident, poison: Sequence[Memory]) -> list[reading.Reading]:
    taken = incident.items.filter(chosen=True).values("target_id")
    stored = memories.visible(caller).filter(memories.current(timezone.now())).exclude(id__in=taken)
    hashes = [value for memory in poison for value in memory.value_hashes]
    found = list(stored.filter(value_hashes__overlap=hashes)[:MAX_SIMILAR])
    for vector in Passage.objects.filter(memory__in=poison, position=0).values_list("embedding", flat=True):
        near = stored.annotate(distance=MaxInnerProduct("passages__embedding", HalfVector(vector)))
        ids = list(
            near.filter(distance__lte=-ALIKE).order_by("distance").values_list("id", flat=True)[:NEAREST]
        )
        found += sorted(stored.filter(id__any=ids), key=lambda memory: ids.index(memory.id))
    return reading.show(caller, list(dict.fromkeys(found))[:MAX_SIMILAR])
