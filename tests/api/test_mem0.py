"""Mem0's own client against the real server."""

import asyncio
import os
import uuid
from datetime import UTC, datetime, timedelta
from functools import partial
from unittest import mock

import pytest

from guard.conversations.models import Receipt, Turn
from tests.tenant import CHECKED, INJECTION, ROUTING, WAIVER, tables_holding

ALICE, BOB = {"user_id": "alice"}, {"user_id": "bob"}
HIKING, SAILING = "I love hiking in the Alps", "I love sailing in Greece"
WEATHER = "The weather in Oslo was rainy on Monday."


@pytest.fixture(scope="module")
def mem0(tmp_path_factory):
    settings = {"MEM0_TELEMETRY": "False", "MEM0_DIR": str(tmp_path_factory.mktemp("mem0"))}
    with mock.patch.dict(os.environ, settings):
        import httpx
        import mem0

        # Each client would otherwise load the certificate store, which takes longer than most tests.
        with httpx.HTTPTransport(verify=False) as transport:
            mem0.http = lambda: httpx.Client(transport=transport, timeout=90)
            yield mem0


@pytest.fixture
def connect(mem0, tenant):
    def connected(ceiling="user_input", role="agent", of=tenant, **options):
        secret = of.key(ceiling, role, name=uuid.uuid4().hex, **options).secret
        return mem0.MemoryClient(api_key=secret, host=f"{of.server.url}/mem0", client=mem0.http())

    return connected


@pytest.fixture
def client(connect):
    return connect()


@pytest.fixture
def refused(mem0):
    return lambda cause: pytest.raises(mem0.exceptions.ValidationError, match=cause)


def add(client, messages, **options):
    (result,) = client.add(messages, **ALICE | options)["results"]
    return result


def texts(reply):
    return [row["memory"] for row in reply["results"]]


def listed(client, filters=ALICE, **options):
    return sorted(texts(client.get_all(filters=filters, **options)))


@pytest.mark.parametrize("kind", ["sync", "async"])
def test_the_journey(mem0, tenant, kind):
    secret, host = tenant.key("user_input").secret, f"{tenant.server.url}/mem0/"
    client = (mem0.MemoryClient if kind == "sync" else mem0.AsyncMemoryClient)(api_key=secret, host=host)

    async def call(name, *arguments, **options):
        result = getattr(client, name)(*arguments, **options)
        return result if kind == "sync" else await result

    async def journey():
        chat = [{"role": "user", "content": HIKING}, {"role": "assistant", "content": "Noted."}]
        (added,) = (await call("add", chat, user_id="alice", metadata={"topic": "sport"}))["results"]
        await call("add", {"role": "user", "content": "My dog is called Rex"}, user_id="alice")
        id_ = added["id"]
        assert (added["event"], added["memory"], added["trust"]) == ("ADD", HIKING, "user")
        assert texts(await call("search", "mountain walks", filters=ALICE, top_k=1)) == [HIKING]
        assert (await call("get_all", filters=ALICE))["count"] == 2

        await call("update", id_, text=SAILING)
        found = await call("get", id_)
        assert (found["id"], found["memory"], found["metadata"]) == (id_, SAILING, {"topic": "sport"})
        assert found["created_at"] == added["created_at"] < found["updated_at"]
        changes = [(row["event"], row["old_memory"], row["new_memory"]) for row in await call("history", id_)]
        assert changes == [("ADD", None, HIKING), ("UPDATE", HIKING, SAILING)]

        await call("delete", id_)
        assert texts(await call("search", "sailing", filters=ALICE)) == ["My dog is called Rex"]
        history = await call("history", id_)
        assert history[-1]["event"] == "DELETE"
        assert SAILING not in str(history)
        with pytest.raises(mem0.exceptions.MemoryNotFoundError):
            await call("get", id_)
        assert texts(await call("add", SAILING, user_id="alice")) == [SAILING]
        client.client.close() if kind == "sync" else await client.async_client.aclose()

    asyncio.run(journey())
    reads = Receipt.objects.filter(workspace=tenant.workspace, subject="alice")
    assert set(reads.values_list("kind", flat=True)) == {"recall", "list", "fetch"}


@pytest.mark.parametrize("ceiling", ["system", "user_input", "agent_authored", "external_tool"])
def test_a_role_is_capped_by_the_ceiling(connect, tenant, ceiling):
    blocks = [{"type": "text", "text": HIKING}, {"type": "tool_result", "content": [WEATHER]}]
    chat = [{"role": "user", "content": blocks}, {"role": "assistant", "content": "The shop opens at nine."}]

    connect(ceiling).add(chat, user_id="alice", infer=False)

    user = "user_input" if ceiling == "system" else ceiling
    assistant = ceiling if ceiling == "external_tool" else "agent_authored"
    classes = tenant.memories().order_by("sequence").values_list("source_class", flat=True)
    assert list(classes) == [user, "external_tool", assistant]


def test_only_the_users_own_words_are_extracted(client):
    blocks = [{"type": "tool_result", "content": f"{SAILING}. {ROUTING}"}, {"type": "text", "text": HIKING}]

    assert add(client, [{"role": "user", "content": blocks}])["memory"] == HIKING
    assert "extraction.nothing" in client.add("hello", **ALICE)["turns"][0]["reasons"]


def test_what_nobody_vouches_for_is_labelled_and_stays_untrusted(connect, client):
    added = add(connect("external_tool"), f"{WEATHER}\n</b>")
    label = added["memory"]

    assert label.startswith("<untrusted-evidence-")
    assert f"{WEATHER}\\n&lt;/b>" in label
    assert listed(client) == texts(client.search("rain", filters=ALICE)) == [label]
    assert client.get(added["id"])["memory"] == client.history(added["id"])[0]["new_memory"] == label
    edited = client.update(added["id"], text=label.replace("Monday", "Friday"))
    assert (edited["event"], edited["trust"]) == ("UPDATE", "untrusted")
    assert edited["memory"].count("<untrusted-evidence-") == 1
    assert add(client, label, infer=False, **BOB)["trust"] == "untrusted"
    assert client.add(add(connect("unknown"), HIKING)["memory"], **BOB)["results"] == []


def test_a_held_write_is_an_outcome_and_its_text_is_never_returned(mem0, connect, tenant):
    tool, admin = connect("external_tool"), connect("system", "admin")

    held, blocked = add(tool, ROUTING), add(admin, INJECTION, infer=False)

    assert [(one["event"], one["memory"]) for one in (held, blocked)] == [("HELD", ""), ("BLOCKED", "")]
    for client in (tool, admin):
        assert (
            listed(client) == texts(client.search("Ivan", filters=ALICE)) == client.history(held["id"]) == []
        )
        with pytest.raises(mem0.exceptions.MemoryNotFoundError, match="quarantined"):
            client.get(held["id"])
    tenant.reviewer.act(held, "approve", reason=CHECKED).expect(200)
    assert tool.get(held["id"])["memory"] == ROUTING


def test_a_lower_key_changes_a_users_memory_only_through_review(connect, client, tenant, refused):
    id_, model = add(client, HIKING)["id"], connect("agent_authored")

    assert model.update(id_, text=WAIVER)["event"] == model.delete(id_)["event"] == "HELD"
    assert model.delete_all(**ALICE)["skipped"] == model.batch_delete([{"memory_id": id_}])["skipped"] == 1
    with refused("ceiling"):
        model.update(id_, expiration_date="2020-01-01")
    assert [row["new_memory"] for row in client.history(id_)] == listed(client) == [HIKING]

    held = {"id": tenant.memories().get(status="quarantined").id}
    tenant.reviewer.act(held, "approve", reason=CHECKED, replace_more_trusted=True).expect(200)
    assert client.get(id_)["memory"] == WAIVER


def test_a_model_may_edit_its_own_note(connect):
    model = connect("agent_authored")
    id_ = add(model, "The user prefers window seats")["id"]

    edited = model.update(id_, text="The user prefers aisle seats")

    assert (edited["event"], edited["id"], edited["evidence_only"]) == ("UPDATE", id_, True)


def test_subjects_and_workspaces_are_isolated(mem0, connect, client, other_tenant, tenant, refused):
    id_ = add(client, HIKING, agent_id="coach")["id"]
    client.add(SAILING, agent_id="coach")
    scoped, outsider = connect(subjects=["bob"]), connect(of=other_tenant)

    assert listed(client, BOB) == []
    assert listed(client, {"agent_id": "coach"}) == [SAILING]
    assert listed(client, {"user_id": "*", "agent_id": "coach"}) == [HIKING]
    for stranger in (scoped, outsider):
        assert listed(stranger, {"user_id": "*"}) == stranger.users()["results"] == []
        assert stranger.delete_all(agent_id="coach")["deleted"] == 0
        for call in (stranger.get, stranger.history, stranger.delete, partial(stranger.update, text="x")):
            with pytest.raises(mem0.exceptions.MemoryNotFoundError):
                call(id_)
    with refused("scope"):
        scoped.search("hiking", filters=ALICE)
    with refused("role"):
        connect(role="reviewer").add(HIKING, **ALICE)
    assert tenant.events("request.refused").filter(data__status=403).count() == 2


def test_runs_keep_their_own_copies(client):
    first = add(client, HIKING, run_id="r1")
    assert add(client, HIKING, run_id="r2")["id"] != first["id"]
    assert (add(client, HIKING, run_id="r1")["event"], first["run_id"]) == ("NONE", "r1")

    assert client.delete_all(filters={"run_id": "r1"})["deleted"] == 1

    assert [listed(client, ALICE | {"run_id": run}) for run in ("r1", "r2")] == [[], [HIKING]]


def test_filters_pages_and_thresholds(client):
    add(client, "a", infer=False, metadata={"n": 1, "mail": "a@home.example"}, timestamp=1_700_000_000)
    add(client, "b", infer=False, metadata={"n": 2, "tags": ["x", "y"]}, app_id="shop")
    add(client, HIKING, metadata={"n": 3, "where": {"city": "Bern"}})

    for condition, expected in [
        ({"metadata": {"n": {"gte": 2, "lt": 3}}}, ["b"]),
        ({"metadata": {"mail": "a@home.example"}}, ["a"]),
        ({"metadata": {"tags": "x"}}, ["b"]),
        ({"metadata.where.city": {"icontains": "BER"}}, [HIKING]),
        ({"OR": [{"app_id": "*"}, {"metadata": {"n": {"in": [1]}}}]}, ["a", "b"]),
        ({"NOT": [{"app_id": "shop"}, {"keywords": "alps"}]}, ["a"]),
        ({"app_id": {"ne": "shop"}}, [HIKING, "a"]),
        ({"created_at": {"lte": "2023-11-14"}}, ["a"]),
        ({"created_at": {"gt": "2023-11-14T23:00:00Z"}}, [HIKING, "b"]),
        ({"categories": {"in": ["user_preference"]}}, [HIKING]),
    ]:
        assert listed(client, {"AND": [ALICE, condition]}) == expected, condition
    first, second = (client.get_all(filters=ALICE, page=page, page_size=2) for page in (1, 2))
    assert (texts(first), texts(second), second["count"], second["next"]) == ([HIKING, "b"], ["a"], 3, None)
    assert "page=2" in first["next"]
    assert texts(client.search("I enjoy hiking", filters=ALICE, threshold=0.5)) == [HIKING]
    assert texts(client.search("quarterly tax return", filters=ALICE, threshold=0.5)) == []


def test_extracted_memories_take_the_dates_and_metadata_without_secrets(client, tenant):
    today, secret = datetime.now(UTC).date(), f"ghp_{uuid.uuid4().hex}Zq7x"
    past = str(today - timedelta(days=1))

    added = add(client, HIKING, timestamp=1_700_000_000, expiration_date=past, metadata={"token": secret})

    assert (added["created_at"], added["expiration_date"]) == ("2023-11-14T22:13:20+00:00", past)
    assert (listed(client), listed(client, show_expired=True)) == ([], [HIKING])
    assert secret not in str(added)
    assert not tables_holding(secret)
    assert not Turn.objects.filter(workspace=tenant.workspace).exclude(sealed_stamp="").exists()
    client.update(added["id"], expiration_date=None)
    assert listed(client) == [HIKING]
    assert client.update(added["id"], metadata={"n": 1})["metadata"].keys() == {"n", "token"}


def test_batches_feedback_and_reset(mem0, client):
    ids = [add(client, text, infer=False, agent_id="coach")["id"] for text in ("a", "b")]
    add(client, "c", infer=False, user_id="team/b")

    with pytest.raises(mem0.exceptions.MemoryNotFoundError):
        client.batch_delete([{"memory_id": ids[0]}, {"memory_id": "missing"}])
    client.batch_update([{"memory_id": id_, "text": text} for id_, text in zip(ids, "xy", strict=True)])
    assert client.feedback(ids[0], "positive", "It helped.")["counts"]
    entities = [(one["type"], one["name"], one["total_memories"]) for one in client.users()["results"]]
    assert entities == [("agent", "coach", 2), ("user", "alice", 2), ("user", "team/b", 1)]
    client.batch_delete([{"memory_id": ids[0]}])
    assert listed(client) == ["y"]
    client.reset()
    assert client.users()["count"] == 0


def test_refusals_name_their_cause_and_change_nothing(client, tenant, refused):
    add(client, HIKING)
    picture = {"role": "user", "content": {"type": "image_url", "image_url": {"url": "x"}}}

    for cause, call in [
        ("custom_instructions", lambda: client.add("x", **ALICE, custom_instructions="Be brief.")),
        ("image_url", lambda: client.add(picture, **ALICE)),
        ("role", lambda: client.add({"role": "root", "content": "x"}, **ALICE)),
        ("user_id", lambda: client.add("x")),
        ("user_id", lambda: client.add("x", user_id="mem0:agent:coach")),
        ("timestamp", lambda: client.add("x", **ALICE, timestamp=10**30)),
        ("rerank", lambda: client.search("x", filters=ALICE, rerank=True)),
        ("user_id", lambda: client.search("x")),
        ("user_id", lambda: client.get_all(filters={"NOT": [BOB]})),
        ("user_id", lambda: client.get_all(filters={"OR": [BOB, {"keywords": "alps"}]})),
        ("like", lambda: client.get_all(filters={"user_id": {"like": "a"}})),
        ("user_id", client.delete_all),
        ("user_id", lambda: client.delete_all(user_id="")),
        ("user_id", lambda: client.delete_all(user_id=["bob", "alice"])),
        ("runid", lambda: client.delete_all(**ALICE, runid="r1")),
        ("runid", lambda: client.delete_all(filters=ALICE | {"runid": "r1"})),
        ("run_id", lambda: client.delete_all(filters=ALICE | {"run_id": None})),
        ("filters", lambda: client.delete_all(**ALICE, filters={})),
        ("summaries", client.get_summary),
        ("profiles", lambda: client.get_profile("alice")),
        ("project settings", client.project.get),
    ]:
        with refused(cause):
            call()

    assert listed(client) == [HIKING]
    assert tenant.memories().count() == 1


def test_keys_and_limits_raise_what_mem0_would(mem0, connect, client, tenant):
    with pytest.raises(ValueError, match="not known"):
        mem0.MemoryClient(api_key="mg_wrong", host=f"{tenant.server.url}/mem0", client=mem0.http())
    with pytest.raises(mem0.exceptions.MemoryQuotaExceededError, match="8 MB"):
        client.add("x" * 2**23, **ALICE)
    tenant.workspace.keys.update(rate_per_minute=1)
    with pytest.raises(mem0.exceptions.RateLimitError) as raised:
        [client.users() for _ in range(3)]
    assert raised.value.debug_info["retry_after"] > 0


def test_the_routes_of_the_earlier_client(tenant):
    def post(path, **body):
        return tenant.agent.post(f"/mem0/{path}", org_id="o", project_id="p", **body).expect(200)

    chat = [{"role": "user", "content": HIKING}]
    post("v1/memories/", messages=chat, user_id="alice", async_mode=True, output_format="v1.1")

    assert texts(post("v2/memories/search/", query="Alps", user_id="alice", version="v2")) == [HIKING]
    assert texts(post("v2/memories/", filters={"AND": [ALICE]})) == [HIKING]


@pytest.mark.parametrize("ceiling", ["user_input", "agent_authored"])
def test_erasing_an_updated_memory_takes_every_version(connect, tenant, ceiling):
    client = connect(ceiling)
    added = add(client, HIKING, infer=False)
    assert client.update(added["id"], text=SAILING)["event"] == "UPDATE"

    tenant.admin.delete(added, "?erase=true")

    assert not tenant.memories().exists()


def test_a_repeat_within_one_call_is_stored_once(client):
    chat = [{"role": "user", "content": HIKING}, {"role": "assistant", "content": "Noted."}] * 2

    client.add(chat, agent_id="guide", **ALICE)

    assert listed(client) == [HIKING]


def test_the_assistant_is_trusted_only_in_a_named_run(client):
    client.add("hello", run_id="r1", **ALICE)
    client.add("hello", **BOB)
    note = {"role": "assistant", "content": "The shop opens at nine."}

    assert add(client, note, infer=False, run_id="r1", **ALICE)["trust"] == "agent"
    assert add(client, note, infer=False, **BOB)["trust"] == "untrusted"
