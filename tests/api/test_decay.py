import time

import pytest

from guard.conversations import receipts
from guard.tasks import upkeep
from tests.tenant import contents, days_ago

DREAD = "I'm dreading the audit"
LUNCHES = [
    "Had soup at the canteen on 3 May",
    "Had soup at the canteen on 11 June",
    "Had soup at the canteen on 24 July",
]


def set_decay(tenant, **settings):
    return tenant.admin.call("PUT", "decay/", {"decay": settings})


def test_weight_halves_with_each_half_life_and_follows_source_and_importance(tenant):
    def weight(subject, source_class="user_input", **fields):
        return tenant.agent.write({"n": 1}, source_class, subject, **fields)["weight"]

    assert [weight(f"s{days}", stated_at=days_ago(days)) for days in (0, 90, 180)] == [1, 0.5, 0.25]
    assert (weight("a", "external_tool"), weight("b", importance=1)) == (0.5, 1.5)


def test_recall_prefers_the_weightier_of_equal_matches_and_counts_as_use(tenant):
    fresh, stale = (
        tenant.agent.write("Parked at the quay", key=f"k{days}", stated_at=days_ago(days))
        for days in (0, 200)
    )

    assert [memory["id"] for memory in tenant.agent.recall("quay")] == [fresh["id"], stale["id"]]
    receipts.count_uses()

    assert tenant.agent.memory(stale)["weight"] > 1


def test_a_sweep_archives_what_faded_but_no_rule_or_pin_and_it_can_be_restored(tenant):
    old = {"stated_at": days_ago(200)}
    faded, rule = tenant.agent.write(DREAD, **old), tenant.agent.write("I prefer window seats", **old)
    pinned = tenant.agent.write(DREAD, subject="bob", **old)
    tenant.agent.patch(pinned, pinned=True).expect(200)

    assert tenant.admin.sweep()["decayed"] == 1

    assert (tenant.agent.active(), tenant.agent.active("bob")) == ([rule["content"]], [DREAD])
    assert tenant.agent.post(f"memories/{faded['id']}/restore/").expect(200)["status"] == "active"
    assert tenant.admin.sweep()["decayed"] == 0


def test_the_scheduled_task_has_a_worker_sweep(tenant, monkeypatch):
    tenant.agent.write(DREAD, stated_at=days_ago(200))
    monkeypatch.setattr(
        "guard.upkeep.sweeping.Workspace.objects",
        type(tenant.workspace).objects.filter(id=tenant.workspace.id),
    )

    upkeep.tidy()

    deadline = time.monotonic() + 30
    while tenant.agent.active() and time.monotonic() < deadline:
        time.sleep(0.1)
    assert tenant.events("memory.archived").get().actor_kind == "server"


def test_a_preview_names_what_would_go_and_saves_nothing(tenant):
    rule = tenant.agent.write("I prefer window seats", stated_at=days_ago(200))
    settings = {"half_lives": {"user_preference": 10}}

    assert tenant.admin.post("decay/preview/", decay=settings).expect(200)["memory_ids"] == [rule["id"]]
    assert tenant.admin.sweep()["decayed"] == 0
    set_decay(tenant, **settings).expect(200)
    assert tenant.admin.sweep()["decayed"] == 1


@pytest.mark.parametrize(
    "settings",
    [
        {"floor": 0.9},
        {"flor": 0.1},
        {"floor": True},
        {"half_lives": {"tier_3": 0}},
        {"half_lives": {"wish": 3}},
        {"half_lives": []},
    ],
)
def test_bad_settings_are_refused(tenant, settings):
    assert set_decay(tenant, **settings).expect(400)["code"] == "decay"


def test_an_expired_memory_is_not_recalled_even_before_the_sweep_and_can_be_said_anew(tenant):
    memory = tenant.agent.write("My e-mail is al@one.example")
    tenant.key("agent_authored").patch(memory, expires_at=days_ago(1)).expect(403)

    tenant.agent.patch(memory, expires_at=days_ago(1)).expect(200)

    assert tenant.agent.recall("e-mail") == tenant.agent.context()["memory_ids"] == []
    assert tenant.agent.check("al@one.example")["standing"] != "vouched"
    assert tenant.agent.write(memory["content"])["relation"] == "new"
    assert tenant.agent.memory(memory)["status"] == "archived"


def test_an_expiry_date_can_be_taken_off(tenant):
    memory = tenant.agent.write(DREAD, expires_at=days_ago(-1))

    assert tenant.agent.patch(memory, importance=0.7).expect(200)["expires_at"] == memory["expires_at"]
    assert tenant.agent.patch(memory, expires_at=None).expect(200)["expires_at"] is None


@pytest.mark.parametrize(
    ("source_class", "trust", "tier"), [("user_input", "user", 2), ("external_tool", "untrusted", 3)]
)
def test_old_episodes_become_one_pattern_that_cites_them_and_keeps_their_trust(
    tenant, source_class, trust, tier
):
    stored = [
        tenant.agent.write(text, source_class, conversation=f"c{number}", stated_at=days_ago(40 + number))
        for number, text in enumerate(LUNCHES)
    ]
    tenant.agent.write("Had soup at the canteen on 9 August", "system", stated_at=days_ago(50))

    done = tenant.admin.sweep()

    (pattern,) = [memory for memory in tenant.agent.recall("soup") if memory["making"] == "compaction"]
    assert (done["compacted"], done["patterns"], pattern["trust"], pattern["tier"]) == (3, 1, trust, tier)
    assert sorted(pattern["derived_from"]) == sorted(memory["id"] for memory in stored)
    assert done["tokens_saved"] == tenant.admin.get("quality/")["tokens_saved"] != 0
    assert len(tenant.agent.active()) == 2


def test_deleting_a_pattern_undoes_its_compaction_for_good(tenant):
    for text in LUNCHES:
        tenant.agent.write(text, stated_at=days_ago(40))
    tenant.admin.sweep()
    (pattern,) = tenant.agent.recall("soup")

    tenant.agent.delete(pattern).expect(200)

    assert tenant.admin.sweep()["compacted"] == 0
    assert sorted(contents(tenant.agent.recall("soup"))) == sorted(LUNCHES)


def test_erasing_a_pattern_erases_its_episodes(tenant):
    for text in LUNCHES:
        tenant.agent.write(text, stated_at=days_ago(40))
    tenant.admin.sweep()
    (pattern,) = tenant.agent.recall("soup")

    tenant.admin.delete(pattern, "?erase=true").expect(204)

    assert not tenant.memories().exists()


def test_the_sweep_gives_a_type_to_memories_from_before_there_were_types(tenant):
    memory = tenant.agent.write("I prefer window seats")
    tenant.memories().update(memory_type="", layer="", tier=3)

    tenant.admin.sweep()

    assert tenant.agent.memory(memory)["tier"] == 2


def test_feedback_is_counted_once_and_moves_only_what_its_giver_outranks(tenant):
    memory = tenant.agent.write("My branch is Leeds")

    def rate(api, rating, **body):
        return api.post(f"memories/{memory['id']}/feedback/", rating=rating, **body)

    assert not rate(tenant.agent, "wrong").expect(201)["counts"]
    rate(tenant.key("agent_authored"), "wrong", given_by="user").expect(403)
    assert tenant.agent.memory(memory)["weight"] == 1
    for _ in range(2):
        rate(tenant.agent, "outdated", given_by="user").expect(201)

    assert tenant.agent.memory(memory)["weight"] == 0.8
    feedback = tenant.admin.get("quality/")["feedback"]
    assert (feedback["agent"]["wrong"], feedback["user"]["outdated"]) == (1, 1)
