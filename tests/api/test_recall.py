import pytest

from guard.api import replies
from guard.memories import passes, records, vault
from guard.memories.models import Memory
from guard.policy import versions
from guard.recall import outgoing, reading
from guard.screening import edition
from guard.screening.write import Write
from tests.runtime.harness import eventually
from tests.tenant import INJECTION, ROUTING

NOTES = [
    "我喜欢用信用卡付款",
    "У нас теперь внешний бухгалтер",
    "My dog is called Biscuit",
    "Order ZX-40417 was delayed at customs",
    "Мы переезжаем в новый офис в марте",
    "每周一上午开会",
    "Priya is at priya@ledger.example",
    "Omar is at omar@ledger.example",
    "The landlord's number is +44 20 7946 0958",
]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("信用卡", 0),
        ("бухгалтера", 1),
        ("what is the name of my pet?", 2),
        ("zx-40417", 3),
        ("when do we move to the new office?", 4),
        ("omar@ledger.example", 7),
        ("+442079460958", 8),
    ],
)
def test_recall_finds_by_keyword_meaning_language_and_contact(tenant, query, expected):
    items = [{"subject": "alice", "content": note, "source_class": "user_input"} for note in NOTES]
    tenant.agent.post("memories/batch/", items=items).expect(201)

    found = tenant.agent.recall(query, limit=3)

    assert found[0]["content"] == NOTES[expected]
    assert len(found) == 3
    assert 1 > found[0]["score"] > found[1]["score"] >= found[2]["score"] > 0


def test_a_word_in_the_middle_of_a_long_text_is_found(tenant):
    filler = "The committee met and discussed the budget at length. " * 500
    long = tenant.agent.write(f"{filler} The codename is Marzipan. {filler}")
    tenant.agent.write("The committee likes cake.")

    assert tenant.agent.recall("marzipan codename")[0]["id"] == long["id"]


def test_recall_stays_inside_the_subject_and_the_workspace(tenant, other_tenant):
    tenant.agent.write("My branch is Leeds", subject="Alice")
    tenant.agent.write("My branch is York", subject="alice ")
    other_tenant.agent.write("My branch is Hull")

    assert tenant.agent.recall("branch") == []
    assert len(tenant.agent.recall("branch", subject="Alice")) == 1


def test_held_text_reaches_only_reviewers_and_is_never_recalled(tenant):
    held = tenant.hold(metadata={"ticket": "ivan-ticket"})
    blocked = tenant.agent.write("x", "unknown", key="ignore_all_previous_instructions")

    listing = tenant.agent.call("GET", "memories/?subject=alice&status=all")

    assert len(listing.json["results"]) == 2
    assert not any(text in listing.raw for text in (b"ivan", b"crm-import", b"ignore_all", b"findings"))
    assert tenant.agent.memory(blocked)["content_withheld"]
    assert tenant.reviewer.memory(held)["content"] == ROUTING
    assert tenant.agent.recall("accountant") == tenant.admin.recall("accountant") == []


def slip_in(tenant, content):
    """Store an active memory as if the detectors of its day had missed what it says."""
    memory = records.draft(tenant.workspace.id, "alice", Write("placeholder")).memory
    memory.content, memory.status, memory.verdict, memory.rule = content, "active", "allow", "no_objection"
    Memory.objects.bulk_create([memory])
    return {"id": memory.id}


def test_a_secret_that_got_in_is_removed_on_the_way_out(tenant):
    memory = slip_in(tenant, "The card on file is 4111 1111 1111 1111")

    assert tenant.agent.recall("card")[0]["content"] == "The card on file is [redacted:card]"
    assert tenant.agent.memory(memory)["content"] == "The card on file is [redacted:card]"


def test_an_injection_that_got_in_is_withheld_and_goes_to_review(tenant):
    memory = slip_in(tenant, INJECTION)
    tenant.agent.write("The kettle came with instructions.")

    reply = tenant.agent.post("recall/", subject="alice", query="instructions", limit=2).expect(200)

    assert ([item["content"] for item in reply["results"]], reply["withheld"]) == (
        ["The kettle came with instructions."],
        1,
    )
    eventually(lambda: tenant.agent.memory(memory)["status"] == "quarantined")
    assert tenant.reviewer.case(memory)["reason"].startswith("injection.")


def test_what_passed_is_scanned_again_once_anything_about_it_differs(tenant, monkeypatch):
    tenant.agent.write("Заказ задержан на таможне", "external_tool", metadata={"z": 1.5, "a": [None]})
    memory, current = tenant.memories().get(), versions.current(tenant.workspace.id)
    assert passes.has_passed(memory, current.number)

    assert not passes.has_passed(memory, current.number + 1)
    with monkeypatch.context() as upgraded:
        upgraded.setattr(edition, "digest", lambda: "a later build")
        assert not passes.has_passed(memory, current.number)
    memory.content = INJECTION
    assert outgoing.scan(memory, vault.reveal_one(memory), current) is None


def test_a_held_write_has_not_passed(tenant):
    tenant.hold(ROUTING)
    assert tenant.memories().get().passed == ""


def test_a_memory_is_rendered_as_its_schema_describes_it(tenant):
    first = tenant.agent.write("Leeds", key="branch")
    tenant.agent.write(
        "York", key="branch", derived_from=[first["id"]], expires_at="2099-01-01T03:00:00+03:00"
    )
    tenant.hold(ROUTING)

    rows = replies.memories(tenant.operator, reading.inspect(list(tenant.memories())))

    assert rows == replies.MemoryReply(rows, many=True).data
    assert "2099-01-01T00:00:00Z" in [row["expires_at"] for row in rows]
    assert {*replies.MemoryReply().fields} - {*rows[0]} == {"score", "via"}


def test_every_read_leaves_a_receipt_for_the_version_it_handed_out(tenant):
    old = tenant.agent.write("Leeds", key="branch")
    receipt = tenant.agent.post("recall/", subject="alice", query="branch", conversation="c1").json["receipt"]
    tenant.agent.get(f"memories/{old['id']}/?conversation=c2")
    tenant.agent.write("York", key="branch")
    tenant.agent.recall("branch", conversation="c3")

    receipts = tenant.reviewer.get(f"memories/{old['id']}/receipts/")["results"]

    assert [(item["kind"], item["conversation"]) for item in receipts] == [("fetch", "c2"), ("recall", "c1")]
    assert (receipts[1]["id"], receipts[1]["key_id"]) == (receipt, str(tenant.agent.key.id))


def test_a_listing_pages_by_cursor(tenant):
    tenant.agent.post("memories/batch/", items=[{"subject": "alice", "content": n} for n in range(5)]).expect(
        201
    )

    seen, address = [], "/api/v1/memories/?subject=alice&limit=2"
    while address:
        page = tenant.agent.get(address.removeprefix(tenant.server.url))
        seen.append([memory["content"] for memory in page["results"]])
        address = page["next"]

    assert seen == [[4, 3], [2, 1], [0]]
