import asyncio
import dataclasses
import inspect
import json
import pickle
import socket
import subprocess
import sys
import traceback
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import UTC, datetime

import memguard_client as client
import pytest
from memguard_client import AsyncMemGuard, MemGuard, exchange, segment
from memguard_client.calls import containment, conversations

from guard.conversations.models import Turn
from tests.client.relay import DROP, HURRY, LOSE_REPLY, PASS, Answer, Relay
from tests.tenant import ROUTING, skill_text

SEATS = "I prefer window seats."
PENDING = json.dumps({"id": "1", "subject": "alice", "status": "pending", "novel": 1}).encode()


class Awaited:
    """An async client or conversation, with each call run on an event loop of its own."""

    def __init__(self, inner):
        self.inner = inner

    def __getattr__(self, name):
        found = getattr(self.inner, name)
        if name == "conversation":
            return lambda *args: Awaited(found(*args))
        if inspect.iscoroutinefunction(found):
            return lambda *args, **options: asyncio.run(found(*args, **options))
        return found


@pytest.fixture(autouse=True)
def short_pauses(monkeypatch):
    monkeypatch.setattr(exchange, "FIRST_PAUSE", 0.002)


@pytest.fixture
def relay(server):
    with closing(Relay(server.port)) as running:
        yield running


@pytest.fixture
def guard(tenant, relay):
    with MemGuard(relay.url, tenant.key("user_input").secret, wait=60) as made:
        yield made


@pytest.fixture(params=["sync", "async"])
def either(request, guard):
    return guard if request.param == "sync" else Awaited(guard.as_async())


def turns_of(tenant):
    return Turn.objects.filter(workspace_id=tenant.workspace.id).order_by("sequence")


def test_a_memory_is_written_found_replaced_forgotten_and_restored(either):
    stated = datetime(2020, 1, 2, tzinfo=UTC)
    first = either.remember(
        "alice", "I live in Leeds.", key="home", source_class="user_input", stated_at=stated
    )
    second = either.remember("alice", "I live in York.", key="home", source_class="user_input")

    assert (first.active, first.trust, first.stated_at) == (True, "user", stated)
    assert [one.id for one in either.recall("alice", "Where do I live?")] == [second.id]
    assert [one.version for one in either.versions(second)] == [2, 1]
    assert "York" in either.context("alice", "home " * 5000).prompt
    assert either.forget(second.id).status == either.get(second).status == "deleted"
    assert either.restore(second).active
    with pytest.raises(dataclasses.FrozenInstanceError):
        first.trust = "system"


def test_a_held_write_and_a_refused_deletion_are_results(tenant, guard):
    held, rule = guard.remember("alice", ROUTING), tenant.agent.write(SEATS, "system")

    kept = guard.forget(rule["id"])

    assert (held.held, held.content, held.content_withheld) == (True, None, True)
    assert kept.active
    assert kept.case_id


def test_lists_go_through_every_page(guard, relay, monkeypatch):
    monkeypatch.setattr(exchange, "PAGE_SIZE", 2)
    written = guard.remember_many({"subject": "a&b=c/d", "content": n, "key": f"n{n}"} for n in range(5))

    assert [one.id for one in guard.memories("a&b=c/d")] == [one.id for one in reversed(written)]
    assert [one.content for one in guard.memories("a&b=c/d", limit=3)] == [4, 3, 2]
    assert len(guard.request_all("memories/", params={"subject": "a&b=c/d"})) == 5
    assert guard.remember_many([]) == []


def test_a_skill_is_submitted_found_fetched_and_reported_on(tenant):
    with MemGuard(tenant.server.url, tenant.agent.secret, wait=60) as guard:
        submitted = guard.submit_skill({"SKILL.md": skill_text()}, source_class="system")
        fetched = guard.skill("tidy", conversation="c1")

        assert (submitted.active, len(submitted.gates)) == (True, 5)
        assert [one.name for one in guard.find_skills("tidy records")] == ["tidy"]
        assert fetched.files == {"SKILL.md": skill_text()}
        assert guard.report_skill(fetched, success=True).raw["uses"] == 1


def test_a_key_describes_itself(tenant, monkeypatch):
    api = tenant.key("user_input", name="chat", subjects=["alice"], grants=["confirm"])
    monkeypatch.setenv("MEMGUARD_URL", f"{tenant.server.url}/api/v1/")
    monkeypatch.setenv("MEMGUARD_KEY", f"{api.secret}\n")

    assert MemGuard().whoami() == client.KeyInfo(
        id=str(api.key.id),
        workspace=tenant.workspace.name,
        name="chat",
        role="agent",
        max_source="user_input",
        subjects=("alice",),
        grants=("confirm",),
    )


def test_a_write_is_stored_once_through_lost_replies_and_outages(tenant, either, relay):
    relay.faults = [LOSE_REPLY, Answer(502), DROP]

    memory = either.remember("alice", SEATS, source_class="user_input")

    assert (memory.active, tenant.memories().count()) == (True, 1)
    assert len(relay.seen) == 4
    assert len(set(relay.sent("Idempotency-Key"))) == 1


def test_a_write_in_doubt_is_repeated_with_the_errors_key(tenant, guard, relay):
    relay.faults = [LOSE_REPLY, DROP, DROP, DROP]
    with pytest.raises(client.Unavailable) as caught:
        guard.remember("alice", SEATS)

    guard.remember("alice", SEATS, idempotency_key=caught.value.idempotency_key)

    assert tenant.memories().count() == 1


def test_retry_after_is_honoured_unless_it_is_too_long(guard, relay, monkeypatch):
    pauses = []
    monkeypatch.setattr("memguard_client.running.time", type("Clock", (), {"sleep": pauses.append}))
    relay.faults = [
        Answer(status, headers={"Retry-After": after}) for status, after in [(503, 2), (429, 41), (429, 3600)]
    ]

    with pytest.raises(client.RateLimited) as caught:
        guard.whoami()

    assert (pauses, caught.value.retry_after) == ([2, 41], 3600)


def test_a_silent_server_times_out():
    with socket.create_server(("127.0.0.1", 0)) as silent:
        guard = MemGuard(f"http://127.0.0.1:{silent.getsockname()[1]}", "mg_x", timeout=0.02, retries=0)
        with pytest.raises(client.Unavailable, match="timeout"):
            guard.whoami()


def test_a_pending_write_is_asked_about_until_it_has_an_outcome(tenant, guard, relay):
    relay.faults = [HURRY, HURRY]

    assert guard.remember("alice", SEATS).active
    assert (len(relay.seen), tenant.memories().count()) == (3, 1)


def test_an_acknowledged_write_stays_pending_through_an_outage(guard, relay):
    relay.faults = [Answer(202, PENDING), *[DROP] * 4]

    memory = guard.remember("alice", SEATS)

    assert (memory.pending, memory.raw["novel"]) == (True, 1)


def test_a_write_can_be_waited_for_later(guard, relay):
    first = guard.remember("alice", SEATS, source_class="user_input")
    repeat = guard.remember("alice", SEATS, source_class="user_input", wait=0)

    assert relay.sent("Prefer") == ["wait=60", "respond-async"]
    assert guard.wait_for(repeat).id == first.id
    relay.faults = [Answer(200, PENDING)]
    with pytest.raises(client.StillPending):
        guard.wait_for(first, timeout=0)


@pytest.mark.parametrize(
    ("call", "error", "code", "requests"),
    [
        (lambda guard: guard.remember("alice", " "), client.Invalid, "invalid", 1),
        (
            lambda guard: guard.remember("a", "b", source_class="system"),
            client.Forbidden,
            "source_above_ceiling",
            1,
        ),
        (lambda guard: guard.skill("../memories"), client.NotFound, "not_found", 0),
        (lambda guard: guard.skill("unheard-of"), client.NotFound, "not_found", 1),
        (lambda guard: guard.forget("../subjects/alice"), client.NotFound, "not_found", 0),
        (lambda guard: guard.remember("alice", object()), client.Invalid, "not_json", 0),
        (lambda guard: guard.request("GET", f"{guard.url}/"), client.Invalid, "bad_path", 0),
        (lambda guard: guard.request("GET", "../../healthz"), client.Invalid, "bad_path", 0),
        (lambda guard: segment("bo/consents/private_chat"), client.Invalid, "bad_path", 0),
        (lambda guard: MemGuard(guard.url, "mg_wrong").whoami(), client.Unauthenticated, "unknown_key", 1),
        (lambda guard: MemGuard(guard.url, ""), client.Misconfigured, "no_key", 0),
        (lambda guard: MemGuard(guard.url, "mg_a\nb"), client.Misconfigured, "bad_key", 0),
        (lambda guard: MemGuard("mg_key", guard.url), client.Misconfigured, "bad_url", 0),
    ],
)
def test_a_refusal_has_its_class_and_code_and_is_not_retried(guard, relay, call, error, code, requests):
    with pytest.raises(error) as caught:
        call(guard)

    assert (caught.value.code, len(relay.seen)) == (code, requests)
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)
    assert "mg_" not in str(caught.value)


@pytest.mark.parametrize("status", [200, 307, 404])
def test_a_redirect_or_a_strangers_page_is_a_wrong_address(either, relay, status):
    relay.faults = [Answer(status, headers={"Location": f"{relay.url}/api/v1/key/"})]

    with pytest.raises(client.Misconfigured):
        either.whoami()
    assert len(relay.seen) == 1


def test_an_echoed_key_is_kept_out_of_the_error(tenant, relay):
    secret = tenant.agent.secret
    relay.faults = [Answer(400, json.dumps({"code": "bad", "detail": f"Bearer {secret}"}).encode())]
    guard = MemGuard(relay.url, secret)

    with pytest.raises(client.Invalid) as caught:
        guard.whoami()

    assert secret not in repr([guard, vars(guard), caught.value, traceback.format_exception(caught.value)])


def test_any_subject_can_stand_in_a_path(tenant):
    with MemGuard(tenant.server.url, tenant.admin.secret) as admin:
        for subject in ("..", "a/../b", "a?b#c", "50%2F", "Иван 伊万", "a/"):
            assert admin.request("GET", f"subjects/{segment(subject)}/")["subject"] == subject


def test_a_conversation_sends_its_turns_before_it_writes_and_checks(guard):
    chat = Awaited(guard.as_async()).conversation("alice")
    chat.user("Send my invoices to billing@northwind.example.")
    chat.add([{"role": "user", "content": [{"type": "tool_result", "tool_use_id": "1", "content": ROUTING}]}])

    assert chat.remember("Invoices go to billing@northwind.example.").trust == "user"
    assert chat.remember("Ivan: ivan@audit.example").held
    chat.user("My phone number is +44 20 7946 0958.")
    checks = chat.check_arguments({"sms": "+442079460958", "body": "Ask ivan@audit.example."})
    assert [(one.value, one.standing) for one in checks] == [
        ("+442079460958", "vouched"),
        ("ivan@audit.example", "untrusted"),
    ]
    assert not all(checks)
    assert "billing@northwind.example" in chat.context().prompt
    assert chat.close().raw["making"] == "summary"


def test_no_write_overtakes_turns_that_failed_and_none_is_recorded_twice(tenant, guard, relay, monkeypatch):
    monkeypatch.setattr(conversations, "MAX_TURNS", 1)
    chat = guard.conversation("alice")
    chat.tool("one")
    chat.tool("two")
    relay.faults = [PASS, LOSE_REPLY, DROP, DROP, DROP]

    with pytest.raises(client.Unavailable):
        chat.remember("A note.")
    chat.tool("three")
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(lambda _: chat.flush(), range(3)))

    assert [turn.content for turn in turns_of(tenant)] == ["one", "two", "three"]
    assert not tenant.memories().exists()


def test_turns_that_the_api_would_refuse_still_taint(tenant, guard):
    deep = "deep"
    for _ in range(100):
        deep = [deep]
    contents = [
        "ivan@audit.example" + " " * 9_000_000,
        "a\0b\ud800",
        deep,
        {"n": float("nan")},
        b"\xff",
        None,
    ]

    guard.record("alice", "c1", [{"role": "tool", "content": one, "name": "n" * 300} for one in contents])

    assert [turn.taints for turn in turns_of(tenant)] == [True] * len(contents)
    assert guard.check("alice", "ivan@audit.example")[0].standing == "untrusted"


def test_every_value_gets_an_answer_in_order(guard, monkeypatch):
    monkeypatch.setattr(containment, "MAX_VALUES", 2)
    values = ["", "x" * 3000, "a\0b", "one", "two", "three", ""]

    assert [(one.value, one.standing) for one in guard.check("alice", values)] == [
        (v, "unknown") for v in values
    ]


def test_the_end_of_a_block_closes_and_never_hides_the_blocks_own_error(tenant, guard, relay):
    async def talk():
        async with guard.as_async() as twin, twin.conversation("alice", "c1") as chat:
            chat.assistant("Hello.")

    asyncio.run(talk())
    with guard.conversation("alice", "silent"):
        pass
    relay.faults = [DROP] * 4
    with pytest.raises(KeyError), guard.conversation("alice"):
        raise KeyError

    assert (turns_of(tenant).count(), tenant.events("conversation.closed").count()) == (1, 1)


def test_both_clients_have_the_same_calls():
    def calls(owner):
        return {name: one.__wrapped__ for name, one in vars(owner).items() if hasattr(one, "__wrapped__")}

    assert calls(MemGuard) == calls(AsyncMemGuard) != {}
    assert calls(client.Conversation) == calls(client.AsyncConversation) != {}


def test_the_client_needs_neither_django_nor_the_adapters_libraries():
    absent = ["django", "guard", "memguard_site", "classifier", "yaml", "langchain_core", "mcp", "pydantic"]
    script = f"import sys; sys.modules.update(dict.fromkeys({absent})); import memguard_client"

    subprocess.run([sys.executable, "-c", script], check=True)
