from concurrent.futures import ThreadPoolExecutor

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


def test_erasing_takes_a_keys_whole_past_and_no_other_key(tenant):
    delete(tenant.agent, tenant.agent.write("Ivan", key="accountant")).expect(200)
    doomed = tenant.agent.write(True, key="accountant")
    for key, content in [("allergy", "peanuts"), ("allergy", True), ("snack", "peanuts")]:
        tenant.agent.write(content, key=key)

    delete(tenant.admin, doomed, "?erase=true").expect(204)

    assert sorted(tenant.memories().values_list("key", flat=True)) == ["allergy", "allergy", "snack"]


def test_erasing_does_not_take_a_contact_from_a_write_that_races_it(tenant):
    agent, admin = tenant.agent, tenant.admin
    for round_ in range(20):
        old, new = agent.write("Old: bob@corp.example", subject=f"s{round_}"), "New: bob@corp.example"
        with ThreadPoolExecutor(2) as pool:
            erased = pool.submit(delete, admin, old, "?erase=true")
            written = agent.write(new, subject=f"s{round_}")

        erased.result().expect(204)
        assert agent.memory(written)["content"] == new


def test_a_low_key_cannot_undo_a_higher_keys_deletion_or_echo_it_back(tenant):
    tool = tenant.key("external_tool")
    memory = tool.write("Deploys run on Friday", "external_tool")
    delete(tenant.admin, memory).expect(200)

    restore(tool, memory).expect(403)
    assert tool.write("Deploys run on Friday", "external_tool")["status"] == "blocked"


def test_a_tools_result_can_be_dropped_and_stored_again_under_its_key(tenant):
    delete(tenant.agent, tenant.agent.write("Rain", "external_tool", key="weather")).expect(200)

    assert tenant.agent.write("Rain", "external_tool", key="weather")["status"] == "active"


def test_a_held_write_is_not_anyones_to_delete(tenant):
    held = tenant.hold()

    delete(tenant.key("external_tool"), held).expect(403)
    tenant.reviewer.act(held, "escalate", reason="Odd").expect(200)
    delete(tenant.agent, held).expect(403)
    delete(tenant.admin, held).expect(200)


def test_restoring_displaces_a_less_trusted_squatter(tenant):
    said = tenant.agent.write("Leeds", key="branch")
    delete(tenant.agent, said).expect(200)
    tenant.agent.write("York", "external_tool", key="branch")

    restore(tenant.agent, said).expect(200)

    assert tenant.agent.active() == ["Leeds"]


def test_a_deleted_memory_cannot_be_approved_and_returns_with_one_case(tenant):
    held = tenant.hold()
    write_case = tenant.reviewer.act(held, "approve", reason=CHECKED).expect(200)["id"]
    deletion_case = delete(tenant.key("external_tool"), held).expect(202)["case_id"]
    tenant.reviewer.post(f"reviews/{write_case}/undo/").expect(200)
    tenant.reviewer.post(f"reviews/{deletion_case}/approve/").expect(200)

    tenant.reviewer.post(f"reviews/{write_case}/approve/", reason=CHECKED).expect(409)
    tenant.reviewer.post(f"reviews/{deletion_case}/undo/").expect(200)

    assert tenant.agent.memory(held)["status"] == "quarantined"
    assert tenant.reviewer.get(f"reviews/{write_case}/")["status"] == "open"


def test_undoing_an_approval_keeps_a_deletion_and_brings_back_what_was_displaced(tenant):
    tenant.agent.write("Leeds", key="branch")
    held = tenant.hold("York", key="branch")
    tenant.reviewer.act(held, "approve", replace_more_trusted=True).expect(200)
    delete(tenant.agent, held).expect(200)

    tenant.reviewer.act(held, "undo").expect(200)

    assert (tenant.agent.active(), tenant.agent.memory(held)["status"]) == (["Leeds"], "deleted")
    assert restore(tenant.agent, held).expect(200)["status"] == "quarantined"


def bulk_delete(api, **body):
    return api.post("memories/bulk-delete/", **body)


def test_a_bulk_delete_takes_what_meets_every_filter_and_can_be_undone(tenant):
    tool = tenant.key("external_tool")
    doomed = [
        tool.write(text, "external_tool", source="feed")["id"] for text in ("Rain in Hull", "The lift is old")
    ]
    tool.write("Rain in Hull", "external_tool", subject="bob", source="feed")
    tool.write("The shop opened in 1990", "external_tool", source="wiki")
    tenant.agent.write("My branch is Leeds", source="feed")
    wanted = {"subject": "alice", "source": "feed"}

    assert bulk_delete(tool, filter=wanted, dry_run=True).expect(200) == {
        "ids": [],
        "remaining": 2,
        "skipped": 1,
    }
    assert bulk_delete(tool, filter=wanted).expect(200) == {"ids": doomed[::-1], "remaining": 0, "skipped": 1}

    assert (len(tool.active()), len(tool.active("bob"))) == (2, 1)
    assert tool.post("memories/bulk-restore/", ids=doomed).expect(200) == {"ids": doomed}
    assert len(tool.active()) == 4


def test_a_bulk_delete_keeps_to_the_keys_scope_and_ceiling(tenant, other_tenant):
    ids = [
        tenant.agent.write("Rain in Hull", "external_tool", subject=name)["id"] for name in ("alice", "bob")
    ]
    scoped = tenant.key(subjects=["alice"])

    bulk_delete(scoped, filter={"subject": "bob"}).expect(403)
    assert bulk_delete(other_tenant.agent, filter={"ids": ids}).expect(200)["ids"] == []
    assert bulk_delete(scoped, filter={"ids": ids}).expect(200)["ids"] == ids[:1]
    tenant.key("external_tool").post("memories/bulk-restore/", ids=ids).expect(403)
