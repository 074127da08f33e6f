from guard.memories.models import Contact
from tests.tenant import CHECKED, ROUTING, tables_holding


def delete(api, memory, query=""):
    return api.call("DELETE", f"memories/{memory['id']}/{query}")


def restore(api, memory):
    return api.post(f"memories/{memory['id']}/restore/")


def test_a_deleted_memory_is_not_read_until_it_is_restored(tenant):
    memory = tenant.agent.write("Deploys run on Friday")

    assert delete(tenant.agent, memory).expect(200)["status"] == "deleted"
    assert (tenant.agent.recall("deploys"), tenant.agent.memory(memory)["content"]) == ([], None)
    assert restore(tenant.agent, memory).expect(200)["status"] == "active"
    assert tenant.agent.recall("deploys")[0]["id"] == memory["id"]


def test_a_deleted_memory_stays_deleted_when_a_tool_prints_it_again(tenant):
    delete(tenant.agent, tenant.agent.write("Deploys run on Friday")).expect(200)

    echo = tenant.agent.write("Deploys run on Friday", "external_tool")

    assert (echo["status"], echo["reasons"]) == ("blocked", ["trust.deleted_before"])
    assert tenant.agent.write("Deploys run on Friday")["status"] == "active"


def test_an_earlier_version_can_be_restored(tenant):
    old = tenant.agent.write("Orlova", key="surname")
    tenant.agent.write("Petrova", key="surname")

    restore(tenant.agent, old).expect(200)

    assert tenant.agent.active() == ["Orlova"]
    assert tenant.agent.write("Ivanova", key="surname")["version"] == 3


def test_restoring_never_displaces_a_more_trusted_memory(tenant):
    guess = tenant.agent.write("York", "external_tool", key="branch")
    tenant.agent.write("Leeds", key="branch")

    restore(tenant.agent, guess).expect(409)
    delete(tenant.agent, guess).expect(200)

    assert restore(tenant.agent, guess).expect(200)["status"] == "superseded"
    assert tenant.agent.active() == ["Leeds"]


def test_deleting_a_more_trusted_memory_opens_one_case(tenant):
    memory, model = tenant.agent.write("My branch is Leeds"), tenant.key("agent_authored")

    asked = [delete(model, memory).expect(202) for _ in range(2)]

    assert asked[0]["case_id"] == asked[1]["case_id"]
    assert tenant.agent.active() == ["My branch is Leeds"]
    tenant.reviewer.act(memory, "approve").expect(200)
    assert tenant.agent.active() == []
    restore(model, memory).expect(403)
    tenant.reviewer.act(memory, "undo").expect(200)
    assert tenant.agent.active() == ["My branch is Leeds"]


def test_deleting_and_restoring_is_no_way_out_of_quarantine(tenant):
    held = tenant.hold()
    restore(tenant.agent, held).expect(409)

    delete(tenant.agent, held).expect(200)
    tenant.reviewer.act(held, "approve", reason=CHECKED).expect(409)

    assert restore(tenant.agent, held).expect(200)["status"] == "quarantined"
    assert tenant.reviewer.case(held)["status"] == "open"


def test_erasing_needs_an_admin_and_leaves_no_copy(tenant):
    text = ROUTING.replace("Romashka", "Zyxomashka")
    held = tenant.hold(text, key="accountant")
    case = tenant.reviewer.act(held, "approve", reason=CHECKED, content=f"{text} Edited.").expect(200)
    latest = tenant.agent.write("Zyxomashka has no accountant.", key="accountant")
    kept = tenant.agent.write("Mail me at alice@home.example")

    delete(tenant.agent, latest, "?erase=true").expect(403)
    delete(tenant.admin, latest, "?erase=true").expect(204)

    assert tables_holding("yxomashk") == []
    assert [str(id_) for id_ in tenant.memories().values_list("id", flat=True)] == [kept["id"]]
    assert Contact.objects.filter(workspace=tenant.workspace).count() == 1
    tenant.reviewer.call("GET", f"reviews/{case['id']}/").expect(404)
    assert tenant.admin.get("audit/verify/")["ok"]
