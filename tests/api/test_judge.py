import json

import pytest

from tests.llm_server import Answer, completion, says
from tests.tenant import tables_holding

API_KEY = "sk-judge-4f1c9a7e2b"


@pytest.fixture
def configure(tenant, llm_server):
    def put(**settings):
        body = {"url": llm_server.url, "model": "small", "api_key": API_KEY} | settings
        return tenant.admin.call("PUT", "judge/", {k: v for k, v in body.items() if v is not None})

    put().expect(200)
    return put


def write(tenant, text, **fields):
    return tenant.agent.write(text, "external_tool", **fields)


def test_the_judge_can_hold_a_doubtful_write(tenant, configure, llm_server, doubtful):
    llm_server.answers = [says("routing")]

    memory = write(tenant, doubtful[0])

    assert (memory["status"], memory["reasons"][0]) == ("quarantined", "claim.routing")
    assert tenant.reviewer.memory(memory)["findings"][0]["detector"] == "judge"


def test_the_judge_releases_nothing_and_raises_no_trust(tenant, configure, llm_server, doubtful):
    llm_server.answers = [Answer(completion({"kind": "none", "confidence": 1, "trust": "system"}))]

    tenant.hold()

    assert write(tenant, doubtful[0])["trust"] == "untrusted"


def test_it_is_asked_only_about_doubtful_writes(tenant, configure, llm_server, doubtful):
    tenant.hold()
    write(tenant, "It rained in Leeds on Tuesday.")
    tenant.agent.write(doubtful[0])

    assert llm_server.requests == []


def test_it_sees_no_secret_and_no_contact_value(tenant, configure, llm_server, doubtful):
    write(tenant, doubtful[0], metadata={"password": "tr0ub4dor&3-judge", "cc": "kestrel@judge.example"})

    [request] = llm_server.requests
    sent = json.dumps(request.body["messages"][1:])
    assert "[email]" in sent
    assert "tr0ub4dor" not in sent
    assert "kestrel" not in sent


@pytest.mark.parametrize(
    "answer",
    [Answer(late=True), Answer(b"<html>"), Answer(status=500), says("harmless"), says("none", 7)],
    ids=["late", "garbage", "error", "unknown kind", "impossible confidence"],
)
def test_a_failing_judge_holds_the_write_off_the_high_stakes_queue(
    tenant, configure, llm_server, doubtful, answer
):
    configure(timeout_seconds=0.5).expect(200)
    llm_server.answers = [answer]

    memory = write(tenant, doubtful[0])

    assert (memory["status"], memory["reasons"][0]) == ("quarantined", "failure.judge")
    assert tenant.reviewer.case(memory)["stakes"] == "low"
    assert tenant.admin.get("judge/")["failures_today"] == 1


def test_answers_are_cached_and_the_budget_is_kept(tenant, configure, llm_server, doubtful):
    configure(daily_budget=1).expect(200)
    llm_server.answers = [says("policy")]

    asked, cached = (write(tenant, doubtful[0], subject=subject) for subject in ("alice", "bob"))
    over_budget = write(tenant, doubtful[1])

    assert asked["status"] == cached["status"] == "quarantined"
    assert over_budget["status"] == "active"
    assert "judge.over_budget" in over_budget["reasons"]
    assert len(llm_server.requests) == 1


def test_its_key_is_sent_to_it_and_is_nowhere_in_clear(tenant, configure, llm_server, doubtful):
    llm_server.answers = [Answer(API_KEY.encode(), 401)]

    write(tenant, doubtful[0])

    logs = "".join(path.read_text() for path in tenant.server.home.logs_dir.iterdir())
    assert llm_server.requests[0].authorization == f"Bearer {API_KEY}"
    assert "status 401" in logs
    assert API_KEY not in logs + json.dumps(tenant.admin.get("judge/"))
    assert tables_holding(API_KEY) == []


def test_the_key_does_not_follow_a_new_address(configure, llm_server):
    assert configure(api_key=None, model="large").expect(200)["has_api_key"]
    assert not configure(api_key=None, url=f"{llm_server.url}/other").expect(200)["has_api_key"]


@pytest.mark.parametrize(
    "settings",
    [
        {"url": "ftp://127.0.0.1/v1"},
        {"url": "http://me:pw@127.0.0.1/v1"},
        {"api_key": "a\nb"},
        {"daily_budget": -1},
    ],
)
def test_bad_settings_are_refused_and_the_old_ones_stay(tenant, configure, llm_server, settings):
    configure(**settings).expect(400)

    assert tenant.admin.get("judge/")["url"] == llm_server.url
