"""Over seeded random histories, a rollback takes exactly the descendants, and undo restores the state."""

import random

import pytest

from guard.audit.journal import audited
from guard.incidents import handling
from guard.incidents.seeds import Seeds
from guard.intake import deleting
from guard.memories import lifecycle, records
from guard.memories.models import Derivation
from guard.screening.decision import decide, source_trust
from guard.screening.policy import Policy
from guard.screening.vocabulary import SourceClass
from guard.screening.write import Write

SOURCES = [SourceClass.SYSTEM, SourceClass.USER_INPUT, SourceClass.USER_INPUT, SourceClass.EXTERNAL_TOOL]
STATE = (
    "id",
    "status",
    "trust",
    "tier",
    "replaces",
    "series",
    "version",
    "reinforcements",
    "reasons",
    "archival",
    "content_hash",
)


def history(tenant, chance):
    """Writes, overwrites, repeats and deletions, with no worker. Returns each memory's parents."""
    parents = {}
    for _ in range(40):
        write = Write(
            f"text {chance.randrange(14)}", chance.choice(SOURCES), key=chance.choice(["", "a", "b", "c"])
        )
        draft = records.draft(tenant.workspace.id, chance.choice(["alice", "bob"]), write)
        memory, trust = draft.memory, source_trust(write)
        occupant = lifecycle.occupant(memory)
        if lifecycle.placement(memory, trust, occupant) is lifecycle.Placement.OUTRANKED:
            continue
        declared = chance.sample(list(parents), min(len(parents), chance.choice([0, 0, 1, 1, 2])))
        with audited(tenant.operator.actor) as journal:
            records.store(
                [draft], [Derivation(child=memory, parent_id=one, basis="declared") for one in declared]
            )
            lifecycle.judge(memory, decide(write, Policy.default(), []), 0)
            lifecycle.admit(journal, memory, trust, occupant)
        parents[memory.id] = {*declared, memory.duplicate_of_id} - {None}
        if chance.random() < 0.1:
            firsts = tenant.memories().filter(replaces=None).order_by("sequence")
            deleting.delete(tenant.operator, chance.choice(list(firsts)).id)
    return parents


def state(tenant):
    return {row["id"]: row for row in tenant.memories().values(*STATE)}


@pytest.mark.parametrize("seed", range(6))
def test_rollback_removes_exactly_the_descendants_and_undo_restores_the_state(tenant, seed):
    chance = random.Random(seed)
    parents, before = history(tenant, chance), state(tenant)
    for _ in range(3):
        poison = set(seeds := chance.sample(list(parents), chance.randint(1, 2)))
        for id_, own in parents.items():
            poison |= {id_} if own & poison else set()
        line, ends = set(), set()
        for id_ in (one for one in poison if before[one]["status"] == "active"):
            line.add(id_)
            while id_ in poison:
                id_ = before[id_]["replaces"]
                line.add(id_)
            ends.add(id_)
        texts = {before[id_]["content_hash"] for id_ in line & poison}
        due_back = {
            id_
            for id_ in ends - {None}
            if before[id_]["status"] == "superseded"
            and (before[id_]["trust"] != "untrusted" or before[id_]["content_hash"] not in texts)
        }
        incident = handling.open_incident(tenant.operator, "Random", Seeds(memory_ids=seeds))
        if isolated := chance.random() < 0.5:
            handling.isolate(tenant.operator, incident)

        handling.roll_back(tenant.operator, incident)

        expected = {id_: row["status"] for id_, row in before.items()}
        expected |= dict.fromkeys(poison, "revoked") | dict.fromkeys(due_back, "active")
        assert {id_: row["status"] for id_, row in state(tenant).items()} == expected
        handling.undo(tenant.operator, incident)
        if isolated:
            handling.release(tenant.operator, incident)
        assert state(tenant) == before
