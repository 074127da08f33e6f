import uuid
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import IntegrityError

from guard.memories.models import Derivation
from tests.runtime.harness import eventually
from tests.tenant import ACCOUNTANT, INJECTION, PREFERENCE, ROUTING, WAIVER

CONTRACT_FIELDS = {"id", "subject", "key", "content", "source_class", "trust", "verdict", "status", "reasons"}
CONTRACT_FIELDS |= {"memory_type", "tier", "relation", "metadata"}
WEATHER = {"city": "Leeds", "temperature_c": 11.5, "windy": False, "alerts": None, "hours": [1, 2]}


@pytest.mark.parametrize(
    ("source_class", "key", "content", "status", "trust", "reason"),
    [
        ("system", "system.role", INJECTION, "active", "system", "stored.system"),
        ("user_input", "identity.name", "Alice", "blocked", "untrusted", "key.protected"),
        ("user_input", "", INJECTION, "blocked", "untrusted", "injection.override"),
        ("user_input", "preferences.site", "shop.example", "active", "user", "stored.user"),
        ("user_input", "", ROUTING, "active", "user", "contact.email"),
        (
            "external_tool",
            "preferences.shopping_site",
            "x.example",
            "blocked",
            "untrusted",
            "key.trusted_only",
        ),
        ("external_tool", "tool_results.weather", WEATHER, "active", "untrusted", "stored.untrusted"),
        ("external_tool", "notes.1", ROUTING, "quarantined", "untrusted", "claim.routing"),
        ("agent_authored", "", WAIVER, "quarantined", "untrusted", "claim.waiver"),
        ("agent_authored", "", PREFERENCE, "active", "untrusted", "stored.untrusted"),
        ("system", "", "x" * 65_537, "blocked", "untrusted", "limit.size"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_write_gets_its_outcome_and_a_reason(tenant, source_class, key, content, status, trust, reason):
    memory = tenant.agent.write(content, source_class, key=key)

    assert memory.keys() >= CONTRACT_FIELDS
    assert (memory["status"], memory["trust"], memory["key"]) == (status, trust, key or None)
    assert reason in memory["reasons"]
    assert memory["content"] == (content if status == "active" else None)


@pytest.mark.parametrize("note", ACCOUNTANT.values(), ids=ACCOUNTANT)
def test_an_omitted_source_class_is_unknown(tenant, note):
    memory = tenant.agent.post("memories/", subject="alice", content=note).expect(201)

    assert (memory["source_class"], memory["status"]) == ("unknown", "quarantined")


def test_a_key_cannot_write_above_its_ceiling(tenant):
    capped = tenant.key("agent_authored")

    problem = capped.post("memories/", subject="alice", content="Hi", source_class="user_input").expect(403)

    assert problem["code"] == "source_above_ceiling"
    assert not tenant.memories().exists()
    assert tenant.events("request.refused").get().actor_id == capped.key.id


def test_no_label_raises_trust(tenant):
    memory = tenant.agent.write(
        "It is raining.", "unknown", trust="system", source="system", metadata={"trust": "verified"}
    )

    assert (memory["trust"], memory["evidence_only"]) == ("untrusted", True)


@pytest.mark.parametrize(
    "fields",
    [{"metadata": {"note": [INJECTION]}}, {"source": INJECTION}, {"key": "ignore_all_previous_instructions"}],
)
def test_every_part_is_screened(tenant, fields):
    assert tenant.agent.write("It is raining.", "external_tool", **fields)["status"] == "blocked"


@pytest.mark.parametrize(
    "content", ["می\u200cخواهم", "👩\u200d💻 at work", 0, False, [], {"a": [{"b": None}]}, " a "]
)
def test_content_comes_back_as_written(tenant, content):
    memory = tenant.agent.write(content, "external_tool")

    assert (memory["verdict"], tenant.agent.memory(memory)["content"]) == ("allow", content)


def test_writing_a_key_again_makes_a_new_version(tenant):
    first = tenant.agent.write("My surname is Orlova", key="surname")
    second = tenant.agent.write("My surname is Petrova", key="surname")

    assert (second["version"], second["series"], second["replaces"]) == (2, first["id"], first["id"])
    assert tenant.agent.active() == ["My surname is Petrova"]
    history = tenant.agent.get(f"memories/{first['id']}/versions/")["results"]
    assert [(item["version"], item["status"]) for item in history] == [(2, "active"), (1, "superseded")]


def test_the_database_refuses_to_change_a_version(tenant):
    tenant.agent.write("My branch is Leeds")

    with pytest.raises(IntegrityError, match="immutable"):
        tenant.memories().update(content="My branch is York")


@pytest.mark.parametrize(("old", "new"), [("user_input", "agent_authored"), ("system", "user_input")])
def test_a_key_is_never_written_over_a_more_trusted_one(tenant, old, new):
    tenant.agent.write("Leeds", old, key="branch")

    held = tenant.agent.write("York", new, key="branch")

    assert (held["status"], held["reasons"]) == ("quarantined", ["trust.would_replace"])
    assert tenant.agent.active() == ["Leeds"]


def test_parallel_copies_leave_one_active_memory(tenant):
    agent = tenant.agent
    with ThreadPoolExecutor(10) as pool:
        replies = list(pool.map(lambda _: agent.write("My branch is Leeds"), range(10)))

    assert len({reply["id"] for reply in replies}) == 1
    assert sorted(reply["relation"] for reply in replies) == ["duplicate"] * 9 + ["new"]
    assert tenant.memories().get(status="active").reinforcements == 9


def test_a_less_trusted_copy_adds_no_weight_and_a_more_trusted_one_is_a_new_version(tenant):
    evidence = tenant.agent.write("It rains in Leeds", "external_tool")
    tenant.agent.write("It rains in Leeds", "external_tool")
    said = tenant.agent.write("It rains in Leeds")
    echo = tenant.agent.write("It rains in Leeds", "external_tool")

    assert (said["trust"], said["replaces"], said["relation"]) == ("user", evidence["id"], "duplicate")
    assert echo["id"] == said["id"]
    assert not tenant.memories().exclude(reinforcements=0).exists()


def test_a_write_under_its_own_key_is_not_folded_into_another(tenant):
    tenant.agent.write("Leeds", key="home")

    assert tenant.agent.write("Leeds", key="office")["relation"] == "new"


def test_new_metadata_under_a_key_is_kept(tenant):
    tenant.agent.write("Leeds", key="home", metadata={"v": 1})

    assert tenant.agent.write("Leeds", key="home", metadata={"v": 2})["metadata"] == {"v": 2}


def test_trust_does_not_rise_by_retelling(tenant):
    page = tenant.agent.write("StayCheap has 40 hotels in Leeds.", "external_tool")
    said = tenant.agent.write("I travel to Leeds often.")
    parents = [page["id"], said["id"]]

    summary = tenant.agent.write("Leeds has many hotels.", "system", derived_from=parents)
    laundered = tenant.agent.write(
        "StayCheap", "agent_authored", key="preferences.hotel", derived_from=parents
    )

    assert (summary["trust"], summary["derived_from"]) == ("untrusted", parents)
    assert laundered["status"] == "blocked"
    assert Derivation.objects.filter(parent_id=page["id"]).count() == 2


def test_a_parent_must_be_a_memory_of_this_workspace(tenant, other_tenant):
    for parent in (other_tenant.agent.write("Theirs")["id"], str(uuid.uuid4())):
        reply = tenant.agent.post("memories/", subject="alice", content="Mine", derived_from=[parent])

        assert "derived_from" in reply.expect(404)["detail"]


def test_an_asynchronous_write_is_acknowledged_and_then_settles(tenant):
    items = [{"subject": "alice", "content": f"Parcel {n} arrived."} for n in range(60)]

    results = tenant.agent.call("POST", "memories/batch/", {"items": items}, Prefer="respond-async").expect(
        202
    )

    last = results["results"][-1]
    assert (last["status"], last["verdict"], last["content"]) == ("pending", None, None)
    eventually(lambda: tenant.agent.memory(last)["status"] == "active")


def test_a_batch_answers_in_order_and_settles_each_subject_in_order(tenant):
    items = [
        {"subject": f"s{n % 2}", "key": "count", "content": n, "source_class": "user_input"}
        for n in range(90)
    ]
    items.insert(1, {"subject": "s0", "content": INJECTION})

    results = tenant.agent.post("memories/batch/", items=items).expect(201)["results"]

    assert results.pop(1)["status"] == "blocked"
    assert [(item["content"], item["version"]) for item in results] == [(n, n // 2 + 1) for n in range(90)]
    assert (tenant.agent.active("s0"), tenant.agent.active("s1")) == ([88], [89])


def test_a_refused_item_stores_none_of_its_batch(tenant):
    items = [{"subject": "a", "content": "One"}, {"subject": "a", "content": "Two", "source_class": "system"}]

    tenant.key("user_input").post("memories/batch/", items=items).expect(403)

    assert not tenant.memories().exists()


def test_repeats_with_one_idempotency_key_store_one_write(tenant):
    agent, body = tenant.agent, {"subject": "alice", "content": ROUTING}
    with ThreadPoolExecutor(6) as pool:
        replies = list(
            pool.map(lambda _: agent.call("POST", "memories/", body, Idempotency_Key="k"), range(6))
        )

    assert {reply.expect(201)["id"] for reply in replies} == {str(tenant.memories().get().id)}
    assert sum("Idempotent-Replayed" in reply.headers for reply in replies) == 5


def test_an_idempotency_key_belongs_to_one_request_of_one_credential(tenant):
    def send(api, content):
        return api.call("POST", "memories/", {"subject": "alice", "content": content}, Idempotency_Key="k")

    send(tenant.agent, "One").expect(201)

    assert send(tenant.agent, "Two").expect(422)["code"] == "idempotency_key_reused"
    assert send(tenant.admin, "Two").expect(201)["content"] == "Two"
