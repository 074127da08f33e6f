import pytest

from guard.conversations.models import Turn
from tests.tenant import ROUTING, tables_holding

TURNS = {"subject": "alice", "conversation": "c1"}


def test_each_turn_gets_a_result_in_order(tenant):
    roles = ["system", "user", "assistant", "tool"]
    turns = [{"role": role, "content": "Good morning."} for role in roles]

    results = tenant.agent.post("turns/", **TURNS, turns=turns).expect(201)["results"]

    assert [result["role"] for result in results] == roles
    assert [result["standing"] for result in results] == ["neutral", "user", "neutral", "untrusted"]
    assert all("memories" in result for result in results)


def test_secrets_and_contact_values_are_not_stored_in_clear(tenant):
    turn = tenant.agent.say("tool", {"password": "tr0ub4dor&3-turn", "contact": "kestrel@turns.example"})

    assert turn["verdict"] == "redact"
    assert tables_holding("tr0ub4dor&3-turn") == tables_holding("kestrel@turns.example") == []


def test_an_oversize_tool_turn_is_not_kept_and_still_taints(tenant):
    turn = tenant.agent.say("tool", "Filler about shipping. " * 4000 + ROUTING)

    assert turn["verdict"] == "block"
    assert tenant.agent.note("The parcel left on Monday.")["trust"] == "untrusted"
    assert tenant.agent.check("ivan@audit.example")["standing"] == "untrusted"


def test_a_user_turn_above_the_keys_ceiling_vouches_for_nothing(tenant):
    agent = tenant.key("agent_authored")

    assert agent.say("user", ROUTING)["standing"] == "context"
    assert agent.note(ROUTING)["status"] == "quarantined"
    assert agent.check("ivan@audit.example", conversation="c1")["standing"] != "vouched"


def test_a_repeated_request_records_its_turns_once(tenant):
    body = TURNS | {"turns": [{"role": "user", "content": "Hello."}]}

    first, second = (tenant.agent.call("POST", "turns/", body, Idempotency_Key="k1") for _ in range(2))

    assert first.json == second.json
    assert Turn.objects.filter(workspace_id=tenant.workspace.id).count() == 1


@pytest.mark.parametrize(
    "turns",
    ["hello", [{"role": "wizard", "content": "Hello."}], [{"role": "user", "content": "x"}] * 501],
)
def test_bad_turns_are_refused_whole(tenant, turns):
    tenant.agent.post("turns/", **TURNS, turns=turns).expect(400)

    assert not Turn.objects.filter(workspace_id=tenant.workspace.id).exists()


def test_erasing_a_memory_erases_the_turn_that_it_came_from(tenant):
    tenant.agent.say("user", "My allotment is in Wrenthorpe.")
    memory = tenant.agent.note("The user's allotment is in Wrenthorpe.")

    tenant.admin.call("DELETE", f"memories/{memory['id']}/?erase=true")

    assert tables_holding("Wrenthorpe") == []
