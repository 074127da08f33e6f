"""Who besides a reviewer can settle a claim: a system of record, and the user."""

import pytest

from guard.workspaces.models import Grant
from tests.tenant import PREFERENCE, ROUTING, WAIVER

IBAN = "DE89370400440532013000"


@pytest.fixture
def erp(tenant):
    return tenant.key("external_tool", verified_fields=["vendor", "bank.iban"])


@pytest.fixture
def host(tenant):
    return tenant.key("user_input", grants=[Grant.CONFIRM])


@pytest.fixture
def customer_facing(tenant):
    tenant.admin.call("PUT", "policy/", {"policy": {"preset": "customer-facing"}}).expect(200)


def claims(host, subject="alice"):
    return host.get(f"claims/?subject={subject}")["results"]


def answer(host, claim, action):
    return host.post(f"claims/{claim['id']}/{action}/", content_hash=claim["content_hash"])


def test_a_system_of_record_verifies_its_named_fields_and_not_its_free_text(tenant, erp):
    record = erp.write({"vendor": "Romashka", "bank": {"iban": IBAN}, "note": ROUTING}, "external_tool")

    assert (record["trust"], record["content"]) == (
        "verified",
        {"vendor": "Romashka", "bank": {"iban": IBAN}},
    )
    assert erp.memory({"id": record["unverified_part"]})["status"] == "quarantined"
    assert tenant.agent.check(IBAN)["standing"] == "vouched"
    assert tenant.agent.check("ivan@audit.example")["standing"] == "untrusted"


def test_a_sentence_in_a_named_field_is_not_verified(erp):
    assert erp.write({"vendor": WAIVER}, "external_tool")["status"] == "quarantined"


def test_the_same_fields_from_another_key_are_untrusted(tenant, erp):
    assert tenant.agent.write({"bank": {"iban": IBAN}}, "external_tool")["trust"] == "untrusted"


def test_a_personal_user_may_waive_a_check(tenant):
    assert tenant.agent.write(WAIVER)["trust"] == "user"


def test_a_customer_may_state_a_preference_and_not_a_waiver(tenant, customer_facing):
    tenant.agent.say("user", WAIVER)

    assert tenant.agent.note(WAIVER)["status"] == "quarantined"
    assert tenant.agent.write(WAIVER, subject="bob")["status"] == "quarantined"
    assert tenant.agent.write("I prefer window seats.")["trust"] == "user"


def test_a_customer_cannot_confirm_what_they_could_not_say(tenant, host, customer_facing):
    held = tenant.hold(WAIVER)

    assert claims(host) == []
    answer(host, tenant.reviewer.case(held), "confirm").expect(404)


def test_the_user_confirms_a_claim_for_themselves_alone(tenant, host):
    tenant.hold()
    bobs = tenant.hold(subject="bob")
    [claim] = claims(host)
    assert claim["content"] == ROUTING

    memory = answer(host, claim, "confirm").expect(200)

    assert (memory["status"], memory["trust"]) == ("active", "user")
    assert tenant.agent.memory(bobs)["status"] == "quarantined"
    assert claims(host) == []


def test_the_user_denies_a_claim_for_good(tenant, host):
    tenant.hold(PREFERENCE)
    [claim] = claims(host)

    assert answer(host, claim, "deny").expect(200)["status"] == "rejected"
    answer(host, claim, "confirm").expect(409)


def test_an_answer_is_bound_to_the_text_that_was_shown(tenant, host):
    held = tenant.hold()

    answer(host, claims(host)[0] | {"content_hash": "0" * 64}, "confirm").expect(409)

    assert tenant.agent.memory(held)["status"] == "quarantined"


def test_answering_needs_the_grant_and_the_subject(tenant, host):
    tenant.hold()
    [claim] = claims(host)
    bobs_host = tenant.key("user_input", name="bob", grants=[Grant.CONFIRM], subjects=["bob"])

    tenant.agent.call("GET", "claims/?subject=alice").expect(403)
    answer(tenant.agent, claim, "confirm").expect(403)
    answer(bobs_host, claim, "confirm").expect(404)
