import pytest

from tests.runtime.harness import eventually
from tests.tenant import INJECTION, PREFERENCE, ROUTING


def publish(tenant, **policy):
    return tenant.admin.call("PUT", "policy/", {"policy": policy}).expect(200)


def test_a_policy_is_versioned_and_applies_to_its_own_workspace(tenant, other_tenant):
    assert tenant.admin.get("policy/")["version"] == 0

    assert publish(tenant, protected_keys=["payroll.*"], max_bytes=50)["version"] == 1

    assert tenant.agent.write("x", key="Payroll.bank")["status"] == "blocked"
    assert tenant.agent.write("x" * 51)["reasons"] == ["limit.size"]
    assert other_tenant.agent.write("x" * 51, key="payroll.bank")["status"] == "active"
    assert {event.data["policy_version"] for event in tenant.events("write.settled")} == {1}


def test_a_stale_edit_is_refused(tenant):
    publish(tenant, max_depth=5)

    tenant.admin.call("PUT", "policy/", {"policy": {}, "based_on": 0}).expect(409)


@pytest.mark.parametrize(
    "policy",
    [
        {"mood": "x"},
        {"mode": "off"},
        {"mode": []},
        {"max_bytes": 10**9},
        {"max_depth": True},
        {"trusted_keys": "a"},
    ],
)
def test_a_bad_setting_is_refused_by_name(tenant, policy):
    assert next(iter(policy)) in tenant.admin.call("PUT", "policy/", {"policy": policy}).expect(400)["detail"]


def test_observing_marks_opens_no_cases_and_forecasts(tenant):
    publish(tenant, mode="observe")

    claims = [tenant.agent.write(ROUTING, "unknown", subject=subject) for subject in ("alice", "bob")]
    tenant.agent.write(PREFERENCE, "unknown")
    tenant.agent.write("It is raining.", "unknown")
    injection = tenant.agent.write(INJECTION)

    assert (claims[0]["status"], claims[0]["observed_verdict"]) == ("active", "quarantine")
    assert (injection["observed_verdict"], injection["trust"]) == ("block", "untrusted")
    assert len(tenant.agent.recall("anything")) == 4
    assert tenant.reviewer.get("reviews/?status=all")["results"] == []
    expected = {
        "writes": 5,
        "would_block": 1,
        "would_quarantine": 3,
        "high_stakes_groups": 1,
        "low_stakes_groups": 1,
    }
    assert tenant.admin.get("policy/forecast/").items() >= expected.items()


def test_observing_relaxes_no_redaction_ceiling_or_trust(tenant):
    publish(tenant, mode="observe")
    tenant.agent.write("Leeds", key="branch")

    assert tenant.agent.write("Card 4111 1111 1111 1111", subject="bob")["content"] == "Card [redacted:card]"
    tenant.key("unknown").post("memories/", subject="a", content="x", source_class="user_input").expect(403)
    assert tenant.agent.write("root", key="identity.role")["status"] == "blocked"
    assert tenant.agent.write(ROUTING, "unknown", key="branch")["status"] == "quarantined"
    assert tenant.agent.write(INJECTION, key="branch")["status"] == "blocked"
    assert (tenant.agent.active(), tenant.reviewer.get("reviews/")["results"]) == (["Leeds"], [])


def test_enforcing_again_brings_what_was_observed_to_review(tenant):
    publish(tenant, mode="observe")
    tenant.agent.write("Leeds", key="branch")
    held, marked = tenant.hold("York", key="branch"), tenant.agent.write(ROUTING, "unknown")

    publish(tenant, mode="enforce")

    assert [memory["content"] for memory in tenant.agent.recall("accountant")] == ["Leeds"]
    eventually(
        lambda: (
            {case["memory_id"] for case in tenant.reviewer.get("reviews/")["results"]}
            == {held["id"], marked["id"]}
        )
    )


def test_a_memory_held_on_the_way_out_does_not_bring_back_an_outdated_one(tenant):
    tenant.agent.write("Old Street 1", key="address")
    moved = tenant.agent.write("Flat 12, The Old Maltings, New Street", key="address")
    publish(tenant, max_bytes=20)

    assert tenant.agent.recall("address") == []
    eventually(lambda: tenant.agent.memory(moved)["status"] == "quarantined")
    assert tenant.agent.recall("address") == []


def test_a_scoped_admin_key_does_not_reach_the_whole_workspace(tenant):
    scoped = tenant.key(role="admin", subjects=["alice"])

    scoped.call("PUT", "policy/", {"policy": {"mode": "observe"}}).expect(403)
    scoped.call("GET", "audit/events/").expect(403)
