from playwright.sync_api import expect

from guard.intake import accepting
from guard.memories import records
from guard.outbox.delivery import Queue, Topic, send
from guard.screening.vocabulary import SourceClass
from guard.screening.write import Write
from tests.console.pages import memory_path, text

NOTES = {
    "invoice": "We booked the invoices for March.",
    "поездом": "В командировки предпочитаю ездить поездами.",
    "上海": "每周一上午和上海的供应商开会。",
}


def search(tenant, member, **query):
    return text(member.get(tenant.path("memories/"), query))


def test_search_finds_words_in_three_languages(tenant, reviewer):
    for note in NOTES.values():
        tenant.agent.write(note)

    for query, wanted in NOTES.items():
        shown = search(tenant, reviewer, q=query)
        assert [note for note in NOTES.values() if note in shown] == [wanted]


def test_naming_a_subject_searches_by_meaning_inside_it(tenant, reviewer):
    tenant.agent.write("My dog is called Biscuit")
    tenant.agent.write("My dog is called Rex", subject="bob")

    shown = search(tenant, reviewer, q="puppy name", subject="alice")

    assert "Biscuit" in shown
    assert "Rex" not in shown


def test_a_held_write_is_found_only_by_status_or_id(tenant, reviewer):
    held = tenant.hold()

    assert "Romashka" not in search(tenant, reviewer)
    assert "Romashka" in search(tenant, reviewer, status="quarantined")
    assert "Romashka" in search(tenant, reviewer, q=held["id"])


def test_a_memory_shows_its_versions_history_and_readers(tenant, reviewer):
    tenant.agent.write("The branch is Leeds.", key="branch")
    latest = tenant.agent.write("The branch is York.", key="branch")
    tenant.agent.recall("branch")

    shown = text(reviewer.get(memory_path(tenant, latest)))

    for part in ("v1 The branch is Leeds. superseded", "v2 The branch is York. active", "Write settled"):
        assert part in shown
    assert "1 read" in shown


def test_a_deleted_memory_can_be_restored(tenant, admin):
    memory = tenant.agent.write("My branch is Leeds")

    admin.post(memory_path(tenant, memory, "delete/"))
    assert tenant.agent.active() == []
    admin.post(memory_path(tenant, memory, "restore/"))
    assert tenant.agent.active() == ["My branch is Leeds"]


def test_the_page_of_a_pending_write_refreshes_until_it_settles(tenant, browse, reviewer):
    submission = accepting.Submission("alice", Write("My branch is Leeds", SourceClass.USER_INPUT))
    (draft,) = accepting.prepare(tenant.operator, [submission]).drafts
    records.store([draft], [])
    page = browse(reviewer, tenant.path(f"memories/{draft.memory.id}/"))
    expect(page.get_by_role("status")).to_contain_text("being screened")

    send(tenant.workspace.id, Topic.SETTLE, [draft.memory.id], Queue.WRITES)

    expect(page.locator(".badge.active")).to_be_visible()
    expect(page.get_by_role("status")).to_have_count(0)
