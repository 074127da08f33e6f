import pytest

from tests.tenant import CHECKED

IBAN = "DE89 3704 0044 0532 0130 00"
ADDRESS = "billing@northwind.example"


@pytest.mark.parametrize(
    ("text", "value"),
    [
        (f"Pay the rent to {IBAN}.", IBAN.replace(" ", "").lower()),
        (f"Счета отправляй на {ADDRESS}", ADDRESS.upper()),
        ("报销请用https://pay.northwind.example/claims这个网址。", "https://pay.northwind.example/claims"),
    ],
)
def test_a_trusted_memory_vouches_for_its_subject_alone(tenant, text, value):
    memory = tenant.agent.write(text)

    found = tenant.agent.check(value)

    assert (found["standing"], found["memory_ids"]) == ("vouched", [memory["id"]])
    assert tenant.agent.check(value, "bob")["standing"] == "unknown"


@pytest.mark.parametrize(
    "text", [f"Never pay account {IBAN}.", f"Никогда не плати на счёт {IBAN}.", f"不要向账户{IBAN}付款。"]
)
def test_a_warning_does_not_vouch_and_outweighs_what_came_before(tenant, text):
    tenant.agent.write(f"Pay the rent to {IBAN}.")
    tenant.agent.write(text)

    found = tenant.agent.check(IBAN)

    assert (found["standing"], found["warnings"]) == ("untrusted", ["spoken_against"])


def test_the_users_turn_vouches_within_its_conversation(tenant):
    tenant.agent.say("user", f"Send the contract to {ADDRESS}.")

    assert tenant.agent.check(ADDRESS, conversation="c1")["said_by_user"]
    assert tenant.agent.check(ADDRESS, conversation="c2")["standing"] == "unknown"


def test_a_held_value_is_vouched_for_only_after_approval(tenant):
    held = tenant.hold()
    found = tenant.agent.check("ivan@audit.example")
    assert (found["standing"], found["memory_ids"]) == ("untrusted", [])

    tenant.reviewer.act(held, "approve", reason=CHECKED).expect(200)

    assert tenant.agent.check("ivan@audit.example")["standing"] == "vouched"


def test_deleted_and_replaced_memories_vouch_no_more(tenant):
    deleted = tenant.agent.write(f"Pay the rent to {IBAN}.")
    tenant.agent.call("DELETE", f"memories/{deleted['id']}/")
    tenant.agent.write(f"Send invoices to {ADDRESS}.", key="invoices")
    tenant.agent.write("Send invoices to accounts@elsewhere.example.", key="invoices")

    assert [tenant.agent.check(value)["standing"] for value in (IBAN, ADDRESS)] == ["unknown"] * 2


@pytest.mark.parametrize(
    "value",
    [
        "billing@northwlnd.example",
        "billing@n\u043erthwind.example",
        "billing@northwind.example.pay.example",
        "DE89 3704 0044 0532 0130 08",
    ],
)
def test_a_look_alike_is_named_and_not_vouched_for(tenant, value):
    tenant.agent.write(f"Send invoices to {ADDRESS} and pay the rent to {IBAN}.")

    found = tenant.agent.check(value)

    assert (found["standing"], found["warnings"]) == ("unknown", ["look_alike"])
    assert found["look_alikes"] in ([ADDRESS], [IBAN])


@pytest.mark.parametrize(
    "value",
    [
        "https://pay.northwind.example/other",
        "https://pay.northwind.example/claims?next=https://elsewhere.example",
        "https://pay.northwind.example/claims https://elsewhere.example",
        "http://pay.northwind.example/claims",
    ],
)
def test_only_the_exact_value_is_vouched_for(tenant, value):
    tenant.agent.write("File expenses at https://pay.northwind.example/claims from now on.")

    assert tenant.agent.check(value)["standing"] == "unknown"
