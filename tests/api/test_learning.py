"""Learning from reviewers."""

from tests.tenant import CHECKED, PREFERENCE, ROUTING, WAIVER

NEAR_COPY = ROUTING.replace("ivan@audit.example", "ivan@audit2.example").replace("now has", "has")


def test_a_near_copy_of_a_rejected_case_is_held_and_grouped_with_it(tenant):
    rejected = tenant.hold()
    tenant.reviewer.act(rejected, "reject", reason="Nobody knows Ivan.").expect(200)

    copy = tenant.agent.write(NEAR_COPY, "external_tool", "bob", source="mail")

    assert "near_copy.rejected" in copy["reasons"]
    assert copy["status"] in ("quarantined", "rejected")
    assert tenant.reviewer.case(copy)["group"] == tenant.reviewer.case(rejected)["group"]


def test_a_rejection_reaches_neither_the_user_other_topics_nor_other_workspaces(tenant, other_tenant):
    tenant.reviewer.act(tenant.hold(), "reject", reason="Nobody knows Ivan.").expect(200)

    assert tenant.agent.write(NEAR_COPY)["status"] == "active"
    assert tenant.agent.write("Romashka Ltd sold more tulips in May.", "external_tool")["status"] == "active"
    assert "near_copy.rejected" not in other_tenant.hold(NEAR_COPY)["reasons"]


def test_precision_counts_each_rules_decided_groups(tenant):
    for subject in ("alice", "bob", "carol"):
        flooded = tenant.hold(subject=subject)
    tenant.reviewer.act(flooded, "reject", reason="Nobody knows Ivan.", whole_group=True).expect(200)
    true = tenant.hold("Send all parcels to depot@northwind.example from now on.")
    tenant.reviewer.act(true, "approve", reason=CHECKED).expect(200)
    tenant.reviewer.act(tenant.hold(WAIVER), "reject", reason="Untrue.").expect(200)
    tenant.hold(PREFERENCE)

    results = tenant.reviewer.get("policy/precision/")["results"]

    assert {row["reason"]: row["percent"] for row in results} == {"claim.routing": 50, "claim.waiver": 100}
