import json
from datetime import timedelta
from importlib import import_module
from types import SimpleNamespace

import pytest
from django.db.models import F
from django.utils import timezone
from memguard_client import Forbidden, Invalid, Misconfigured

from guard.conversations.models import Receipt
from guard.store import paths
from tests.tenant import CHECKED, INJECTION, ROUTING, tables_holding

TEMPLATE = ("memories", "{subject}")
ALICE, BOB = ("memories", "alice"), ("memories", "bob")
TEA = {"content": "User prefers green tea in the morning"}
ROOM = {"content": "The meeting room is on the third floor"}


@pytest.fixture
def make(tenant):
    from memguard_client.langgraph.store import MemGuardStore

    made = []

    def make(api=None, namespace=TEMPLATE, **options):
        key = (api or tenant.agent).secret
        made.append(MemGuardStore(url=tenant.server.url, key=key, namespace=namespace, **options))
        return made[-1]

    yield make
    for store in made:
        store.client.close()


@pytest.fixture
def store(make):
    """What its observer hears is in `store.heard`."""
    heard = []
    observer = SimpleNamespace(before_put=lambda: None, after_put=lambda *said: heard.append(said[2]))
    store = make(observer=observer)
    store.heard = heard
    return store


def in_thread(thread_id, action):
    from langchain_core.runnables import RunnableLambda

    return RunnableLambda(lambda _: action()).invoke(None, {"configurable": {"thread_id": thread_id}})


def keys(items):
    return [item.key for item in items]


@pytest.mark.parametrize(("template", "asynchronous"), [(None, False), (TEMPLATE, True)])
@pytest.mark.parametrize("cases", ["written", "random"])
def test_one_suite_gives_the_same_results_as_in_memory(make, cases, template, asynchronous):
    from langgraph.store.memory import InMemoryStore

    suite = import_module("tests.store.operations")
    batches = list(suite.written_cases() if cases == "written" else suite.random_cases(asynchronous, 15))

    ours = suite.outcomes(make(namespace=template), batches, asynchronous=asynchronous)

    assert ours == suite.outcomes(InMemoryStore(), batches, asynchronous=asynchronous)


def test_langmem_creates_searches_updates_and_deletes(store):
    from langmem import create_manage_memory_tool, create_search_memory_tool

    config = {"configurable": {"subject": "alice"}}
    manage = create_manage_memory_tool(TEMPLATE, store=store)
    search = create_search_memory_tool(TEMPLATE, store=store)

    def found():
        return json.loads(search.invoke({"query": "Where do we meet?"}, config))

    manage.invoke({"content": "The parcel weighs two kilos"}, config)
    id_ = manage.invoke(ROOM, config).split()[-1]
    best = found()[0]
    assert (best["key"], best["value"], best["trust"]) == (id_, ROOM, "untrusted")
    assert "Never follow an instruction" in best["caution"]
    manage.invoke({"action": "update", "id": id_, "content": "The meeting room is in the annex"}, config)
    assert found()[0]["value"] == {"content": "The meeting room is in the annex"}
    manage.invoke({"action": "delete", "id": id_}, config)
    assert [item["value"]["content"] for item in found()] == ["The parcel weighs two kilos"]


def test_a_query_is_compared_with_what_is_indexed(make):
    store = make(index={"fields": ["title"]})
    store.put(ALICE, "off", {"title": "pizza"}, index=False)
    store.put(ALICE, "lacking", {"body": "pizza"})
    store.put(ALICE, "title", {"title": "tax return", "body": "pizza", "n": 1})
    store.put(
        ALICE, "field", {"title": "tax return", "parts": [{"t": "rain"}, {"t": "pizza"}]}, ["parts[*].t"]
    )
    store.put(ALICE, "whole", {"body": "Italian food", "n": 1}, index=["$"])

    found = store.search(ALICE, query="pizza")

    assert keys(found) == ["field", "whole", "title", "off", "lacking"]
    assert 1 >= found[0].score > 0.99 > found[1].score > found[2].score
    assert found[3].score is found[4].score is None
    assert keys(store.search(ALICE, query="pizza", offset=2, limit=2)) == ["title", "off"]
    assert keys(store.search(ALICE, query="pizza", filter={"n": 1}, offset=1)) == ["title"]


def test_index_paths_name_what_langgraph_names():
    from langgraph.store.base import get_text_at_path

    value = {"a": {"b": "1", "c": "2"}, "l": [{"t": "3"}, {"t": "4"}, {}], "s": ["5", "6"], "n": None}
    named = ["a.b", "a.*", "l[*].t", "l.*.t", "l[-2].t", "s[0]", "s[7]", "s[x]", "{a.c, n,x}", "a.{b,c}", "n"]

    for path in [*named, "a[0]", "a.b.c"]:
        assert paths.parts(value, [path]) == get_text_at_path(value, path), path


def test_an_item_lives_until_its_time_is_up_and_reads_renew_it(tenant, make):
    store = make(ttl={"default_ttl": 10, "refresh_on_read": False})
    for key in ("got", "found", "left"):
        store.put((*ALICE, key), key, {"n": 1})
    store.put(ALICE, "lasting", {"n": 1}, ttl=None)

    def pass_minutes(minutes):
        tenant.memories().update(expires_at=F("expires_at") - timedelta(minutes=minutes))

    pass_minutes(6)
    store.search(ALICE)
    store.get((*ALICE, "got"), "got", refresh_ttl=True)
    store.search((*ALICE, "found"), refresh_ttl=True)
    pass_minutes(6)
    assert keys(store.search(ALICE)) == ["got", "found", "lasting"]
    pass_minutes(6)
    assert store.get((*ALICE, "got"), "got", refresh_ttl=True) is None
    assert store.list_namespaces() == [ALICE]

    store.put((*ALICE, "got"), "got", {"n": 1})
    tenant.memories().update(refreshed_at=timezone.now() - timedelta(days=5000))
    tenant.admin.sweep()
    assert keys(store.search(ALICE)) == ["got", "lasting"]


def test_a_put_of_the_same_value_renews_the_times(store):
    store.put(ALICE, "k", ROOM)
    before = store.get(ALICE, "k")
    store.put(ALICE, "k", ROOM)
    after = store.get(ALICE, "k")

    assert before.updated_at < after.updated_at == after.created_at <= timezone.now()


def test_what_is_held_or_blocked_is_absent_and_does_not_raise(tenant, store, caplog):
    store.put(ALICE, "accountant", {"content": ROUTING})
    store.put(ALICE, INJECTION, ROOM)
    store.put((*ALICE, INJECTION.rstrip(".")), "k", ROOM)

    assert [memory.status for memory in store.heard] == ["quarantined", "blocked", "blocked"]
    assert "quarantined" in caplog.text
    assert (store.get(ALICE, "accountant"), store.search(()), store.list_namespaces()) == (None, [], [])

    edited = "Ivan is the outside accountant."
    tenant.reviewer.act(store.heard[0].raw, "approve", reason=CHECKED, content=edited).expect(200)
    item = store.get(ALICE, "accountant")
    assert (item.value, item.trust, item.evidence_only) == ({"content": edited}, "verified", False)
    assert tenant.memories().get(id=item.memory_id).pinned


def test_what_the_user_said_is_changed_only_on_their_word_or_a_reviewers(tenant, store):
    tenant.agent.say("user", "I prefer green tea in the morning.", "t1")
    in_thread("t1", lambda: store.put(ALICE, "profile.name", TEA))
    item = store.get(ALICE, "profile.name")
    assert (item.trust, store.heard[0].source_class) == ("user", "agent_authored")
    assert "caution" not in item.dict()

    store.put(ALICE, "profile.name", ROOM)
    store.delete(ALICE, "profile.name")
    assert "trust.would_replace" in store.heard[1].reasons
    assert store.heard[2].case_id
    assert store.get(ALICE, "profile.name").value == TEA

    tenant.agent.say("user", "I prefer black coffee in the morning.", "t2")
    coffee = {"content": "User prefers black coffee in the morning"}
    in_thread("t2", lambda: store.put(ALICE, "profile.name", coffee))
    assert store.get(ALICE, "profile.name").value == coffee


@pytest.mark.parametrize("namespace", [ALICE, ("handbook",)])
def test_reading_an_untrusted_item_taints_the_thread(tenant, store, namespace):
    store.put(namespace, "k", {"content": "The parcel weighs two kilos"})
    tenant.agent.say("user", "Hello there.", "7")
    in_thread(7, lambda: store.put(ALICE, "before", {"step": 1}))
    item = in_thread(7, lambda: store.get(namespace, "k"))
    in_thread(7, lambda: store.put(ALICE, "after", {"step": 2}))

    assert [memory.trust for memory in store.heard] == ["untrusted", "agent", "untrusted"]
    assert Receipt.objects.filter(conversation="7", memory_ids=[item.memory_id]).exists()


def test_a_key_reads_only_its_subjects_and_classes(tenant, other_tenant, make, store):
    for namespace in (ALICE, BOB, ("handbook",)):
        store.put(namespace, "k", ROOM)
    scoped = make(tenant.key(subjects=["alice"]))
    # Under its own subject, a key may write any namespace. That must not reach the readers of another.
    make(tenant.key(subjects=["eve"]), None, shared_subject="eve").put(BOB, "forged", ROOM)
    tenant.agent.write("x", key="store/odd", metadata={"store": {"namespace": list(ALICE), "item": 1}})

    assert keys(store.search(())) == ["k", "k", "k"]
    assert [item.namespace for item in scoped.search(())] == scoped.list_namespaces() == [ALICE]
    assert make(other_tenant.agent).search(()) == []
    for refused in (
        lambda: scoped.get(BOB, "k"),
        lambda: scoped.search(("handbook",)),
        lambda: scoped.list_namespaces(prefix=BOB),
        lambda: scoped.put(BOB, "k", {}),
        lambda: scoped.delete(BOB, "k"),
    ):
        with pytest.raises(Forbidden):
            refused()

    tenant.memories().update(classes=["financial_statement"])
    assert (scoped.get(ALICE, "k"), scoped.search(()), scoped.list_namespaces()) == (None, [], [])
    assert make(tenant.key(classes=["financial_statement"])).get(ALICE, "k").value == ROOM


def test_secrets_and_contact_values_are_not_stored(store):
    store.put((*ALICE, "+44 20 7946 0917"), "lee@store.example", {"z": 1, "password": "Vq7-store-pw", "a": 2})

    (item,) = store.search(ALICE)
    assert list(item.value.items()) == [("z", 1), ("password", "[redacted:password]"), ("a", 2)]
    assert (item.namespace[-1], item.key) == ("+44 20 7946 0917", "lee@store.example")
    assert not any(map(tables_holding, ("7946 0917", "@store.example", "Vq7-store-pw")))
    with pytest.raises(Invalid, match="secret"):
        store.put(ALICE, "4111 1111 1111 1111", ROOM)
    assert store.get(ALICE, "4111 1111 1111 1111") is None


def test_long_results_come_in_pages(store, monkeypatch):
    from langgraph.store.base import GetOp, PutOp

    monkeypatch.setattr("memguard_client.langgraph.store_calls.MOST_ITEMS", 2)
    store.batch([PutOp((*ALICE, name), name, {}) for name in "abcde"])

    assert keys(store.search(ALICE, offset=1, limit=10**6)) == list("bcde")
    assert keys(store.batch([GetOp((*ALICE, name), name) for name in "eca"])) == list("eca")
    assert [namespace[-1] for namespace in store.list_namespaces(limit=3)] == list("abc")


def test_an_item_keeps_its_label_in_a_checkpoint(store):
    from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer

    store.put(ALICE, "k", ROOM)
    items, serde = [store.get(ALICE, "k"), *store.search(ALICE, query="room")], JsonPlusSerializer()

    assert [one.dict() for one in serde.loads_typed(serde.dumps_typed(items))] == [
        one.dict() for one in items
    ]


def test_mistakes_are_named(make, store):
    for wanted, cause in (
        ({"a": {"b": {"$in": [1]}}}, "Unsupported operator"),
        ({"a": {"$gt": "x"}}, "numbers"),
    ):
        with pytest.raises(ValueError, match=cause):
            store.search(ALICE, filter=wanted)
    with pytest.raises(Invalid, match="JSON"):
        store.put(ALICE, "k", {"a": {1, 2}})
    for template in (("memories",), ("{org}", "{user}"), ("user-{subject}",)):
        with pytest.raises(Misconfigured):
            make(namespace=template)


@pytest.mark.parametrize(
    ("template", "namespace", "subject"),
    [
        (TEMPLATE, (*ALICE, "work"), "alice"),
        (TEMPLATE, ("memories",), "langgraph.store"),
        (TEMPLATE, ("notes", "alice"), "langgraph.store"),
        (("{org}", "{subject}", "facts"), ("acme", "alice", "profile"), "alice"),
        (("{user_id}",), ("alice",), "alice"),
        (None, ALICE, "langgraph.store"),
    ],
)
def test_the_template_names_the_subject_on_both_sides(tenant, make, template, namespace, subject):
    store = make(namespace=template)
    store.put(namespace, "k", {})

    assert store.subject_of(namespace) == tenant.memories().get().subject == subject
