from guard.conversations.models import Receipt, Turn
from guard.memories.models import Contact
from tests.tenant import days_ago, tables_holding


def keep(tenant, turn_days=None, receipt_days=None):
    return tenant.admin.call("PUT", "retention/", {"turn_days": turn_days, "receipt_days": receipt_days})


def age(tenant, model):
    rows = model.objects.filter(workspace=tenant.workspace)
    rows.update(created_at=days_ago(10))
    return rows


def trust_of_a_note(tenant, conversation):
    tenant.agent.say("assistant", "Let me look.", conversation)
    return tenant.agent.note(f"The report took a while to build in {conversation}.", conversation)["trust"]


def test_old_turns_go_and_their_conversation_stays_tainted(tenant):
    tenant.agent.say("tool", "The Skelbrook office is shut.", "tainted")
    tenant.agent.say("tool", "Its address is desk@skelbrook.example", "tainted")
    tenant.agent.extract("I prefer window seats", "clean")
    turns = age(tenant, Turn)
    assert keep(tenant, 11).expect(200)["due"]["turns"] == 0
    assert keep(tenant, 9).expect(200)["due"]["turns"] == 3

    tenant.admin.sweep()

    assert [(turn.content, turn.taints, len(turn.untrusted_value_hashes) > 0) for turn in turns] == [
        ("[expired]", True, True)
    ]
    assert tables_holding("kelbrook") == []
    assert not Contact.objects.filter(workspace=tenant.workspace).exists()
    assert tenant.agent.active() == ["I prefer window seats"]
    assert tenant.admin.get("retention/")["due"]["turns"] == 0
    assert [trust_of_a_note(tenant, name) for name in ("tainted", "clean")] == ["untrusted", "agent"]


def test_old_receipts_go_and_their_conversation_stays_tainted(tenant):
    said, found = (
        tenant.agent.write("My branch is Leeds"),
        tenant.agent.write("The lift is old", "external_tool"),
    )
    for memory, conversation in [(said, "clean"), (found, "tainted"), (found, "tainted"), (found, "")]:
        tenant.agent.get(f"memories/{memory['id']}/?conversation={conversation}")
    receipts = age(tenant, Receipt)
    keep(tenant, receipt_days=9).expect(200)

    tenant.admin.sweep()

    assert list(receipts.values_list("conversation", "memory_ids")) == [("tainted", [])]
    assert tenant.events("retention.applied").get().data == {"receipts": 4}
    assert [trust_of_a_note(tenant, name) for name in ("tainted", "clean")] == ["untrusted", "agent"]


def test_settings_are_checked_and_a_preview_saves_nothing(tenant):
    admin, page = tenant.member("admin"), tenant.path("retention/")

    assert {keep(tenant, days).status for days in (0, -1, 1.5, "7", True, 10**6)} == {400}
    tenant.admin.call("PUT", "retention/", {"turn_days": 7}).expect(400)
    assert "would remove 0 turns" in admin.post(page, {"turn_days": 7, "preview": "yes"}).text
    assert tenant.admin.get("retention/")["turn_days"] is None
    admin.post(page, {"turn_days": 7, "save": "yes"})
    assert tenant.admin.get("retention/")["turn_days"] == 7
