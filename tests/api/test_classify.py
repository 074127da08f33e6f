import json

import pytest

from guard.conversations.models import Turn
from tests.llm_server import Answer, completion
from tests.tenant import PREFERENCE

RULES = "rules:\n- {type: decision, phrases: [signed off]}  # ours\n"


def test_classify_answers_in_order_and_stores_nothing(tenant):
    items = [{"content": "记住，我不喜欢在代码中使用破折号"}, {"content": "thanks"}, {"content": {"a": 1}}]

    first, chatter, _ = tenant.agent.post("classify/", items=items).expect(200)["results"]

    expected = {"matched": True, "memory_type": "user_preference", "tier": 2, "layer": "rules"}
    assert first.items() >= (expected | {"content": "不喜欢在代码中使用破折号"}).items()
    assert (chatter["matched"], chatter["memory_type"], chatter["tier"]) == (False, None, None)
    assert not tenant.memories().exists()
    assert not Turn.objects.filter(workspace=tenant.workspace).exists()


def test_classify_reads_the_context_and_returns_no_secret(tenant):
    chosen = tenant.agent.classify("the second one", ("assistant", "Would you like the train or the ferry?"))
    secret = tenant.agent.classify("My database is postgres://app:hunter2@db/app")

    assert (chosen["content"], chosen["layer"]) == ("the ferry", "structure")
    assert "hunter2" not in json.dumps(secret)


@pytest.mark.parametrize(
    ("source_class", "content", "memory_type", "tier"),
    [
        ("user_input", "I prefer window seats", "user_preference", 2),
        ("user_input", "Ivan is my accountant", "relationship", 4),
        ("user_input", "thanks", None, 3),
        ("user_input", {"seat": "window"}, None, 3),
        ("agent_authored", "I prefer window seats", "user_preference", 3),
    ],
)
def test_a_write_is_stored_as_it_is_in_the_tier_of_its_type_and_trust(
    tenant, source_class, content, memory_type, tier
):
    memory = tenant.agent.write(content, source_class)

    assert (memory["content"], memory["memory_type"], memory["tier"]) == (content, memory_type, tier)


def test_an_approved_preference_rises_to_tier_2(tenant):
    held = tenant.hold(PREFERENCE)

    tenant.reviewer.act(held, "approve").expect(200)

    assert (held["tier"], tenant.agent.memory(held)["tier"]) == (3, 2)


def test_a_workspaces_rules_apply_to_it_alone(tenant, other_tenant):
    tenant.admin.call("PUT", "rules/", {"rules": RULES}).expect(200)

    assert tenant.admin.get("rules/")["rules"] == RULES
    assert tenant.agent.extract("Budget signed off")[0]["layer"] == "rules"
    assert other_tenant.agent.classify("Budget signed off")["layer"] == "model"


def test_bad_or_stale_rules_are_refused(tenant):
    tenant.admin.call("PUT", "rules/", {"rules": RULES, "based_on": 0}).expect(200)

    assert "Rule 1" in tenant.admin.call("PUT", "rules/", {"rules": "rules: [x]"}).expect(400)["detail"]
    tenant.admin.call("PUT", "rules/", {"rules": "", "based_on": 0}).expect(409)
    assert tenant.admin.get("rules/")["rules"] == RULES


@pytest.mark.parametrize(
    ("budget", "ask_llm", "layer"), [(2, True, "llm"), (1, True, "model"), (2, False, "model")]
)
def test_the_llm_decides_when_asked_for_on_half_the_budget(
    tenant, llm_server, unsure_message, budget, ask_llm, layer
):
    llm_server.answers = [Answer(completion({"type": "decision"}))]
    judge = {"url": llm_server.url, "model": "small", "daily_budget": budget}
    tenant.admin.call("PUT", "judge/", judge).expect(200)
    tenant.admin.call("PUT", "rules/", {"ask_llm": ask_llm}).expect(200)

    assert [tenant.agent.classify(unsure_message)["layer"] for _ in range(2)] == [layer, layer]
    assert tenant.admin.get("quality/")["llm_questions"] == (layer == "llm")
