import os
import subprocess
import sys
from dataclasses import replace

import pytest
from memguard_client.mcp import cli

from tests.runtime.harness import free_port
from tests.tenant import INJECTION, ROUTING, Api

LIKING = "I prefer tabs over spaces in Python files."
NOTE = "The build takes about four minutes."


@pytest.fixture
def sdk():
    from tests.mcp_hosts import sdk

    return sdk


def test_the_official_client_writes_searches_and_deletes_over_stdio(project, sdk):
    project.setup()
    note = sdk.talk(sdk.over_stdio(project.read(".mcp.json")["mcpServers"]["memguard"]), sdk.journey)
    stored = project.tenant.memories().get(id=note["id"])
    assert (stored.subject, stored.source_class, stored.status) == ("alice", "agent_authored", "deleted")


def test_over_http_the_journey_needs_the_token_and_our_own_host_and_origin(project, sdk):
    token = "a-token-for-the-callers"
    environment = os.environ | {
        "MEMGUARD_URL": project.tenant.server.url,
        "MEMGUARD_KEY": project.server_key,
        "MEMGUARD_MCP_TOKEN": token,
    }
    command = [sys.executable, "-m", "memguard_client.mcp", "serve", "--http", "--port=0"]
    with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as process:
        try:
            url = process.stderr.readline().split()[-1]
            assert url.startswith("http://127.0.0.1:")
            sdk.talk(sdk.over_http(url, token), sdk.journey)
            caller = Api(int(url.removesuffix("/mcp").rpartition(":")[2]), token)
            for headers, status in [
                ({}, 200),
                ({"Authorization": ""}, 401),
                ({"Authorization": "Bearer é"}, 401),
                ({"Authorization": f"Bearer {project.hooks_key}"}, 401),
                ({"Host": "rebound.example"}, 421),
                ({"Origin": "https://page.example"}, 403),
                ({"Origin": "http://localhost:1"}, 403),
            ]:
                body = {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}
                reply = caller.call("POST", "/mcp", body, Accept="application/json", **headers)
                assert reply.status == status, headers
        finally:
            process.terminate()


@pytest.mark.parametrize(
    ("ceiling", "role", "subjects", "complaint"),
    [
        ("user_input", "agent", ["alice"], "ceiling user_input"),
        ("system", "agent", ["alice"], "ceiling system"),
        ("agent_authored", "admin", [], "role admin"),
        ("agent_authored", "agent", [], "give --subject"),
    ],
)
def test_the_server_does_not_start_with_an_unfit_key(
    tenant, sdk, monkeypatch, capsys, ceiling, role, subjects, complaint
):
    monkeypatch.setenv("MEMGUARD_KEY", tenant.key(ceiling, role, subjects=subjects).secret)
    assert sdk.apart(cli.main, ["serve", "--url", tenant.server.url]) == 1
    assert complaint in capsys.readouterr().err


def test_a_key_that_was_not_checked_at_the_start_is_refused_at_the_first_call(project, sdk):
    result = sdk.call(project, "remember", key=project.hooks_key, content=NOTE)
    assert result.is_error
    assert not project.tenant.memories().exists()


def test_in_an_outage_no_value_is_vouched_for(project, sdk):
    result = sdk.call(project, "check_value", url=f"http://127.0.0.1:{free_port()}", value="a@b.example")
    assert result.is_error
    assert "not vouched" in result.content[0].text


@pytest.mark.parametrize("name", ["subject", "source_class", "conversation"])
def test_the_model_cannot_choose_whose_word_it_is(project, sdk, name):
    result = sdk.call(project, "remember", content=NOTE, **{name: "user_input"})
    assert result.is_error
    assert name in result.content[0].text
    assert not project.tenant.memories().exists()


def test_held_and_refused_writes_are_answers_and_not_errors(project, sdk):
    outcomes = [sdk.use(project, "remember", content=text)["outcome"] for text in (ROUTING, INJECTION)]
    assert outcomes == ["held", "refused"]


def test_forget_reaches_neither_another_subject_nor_the_users_word(project, sdk):
    agent, wide = project.tenant.agent, project.tenant.key("agent_authored").secret
    bobs, own = agent.write(NOTE, "external_tool", "bob"), agent.write(LIKING)
    assert "no such memory" in sdk.call(project, "forget", key=wide, id=bobs["id"]).content[0].text
    assert sdk.use(project, "forget", id=own["id"])["outcome"] == "held"
    assert [agent.memory(one)["status"] for one in (bobs, own)] == ["active", "active"]


def test_skills_are_found_fetched_and_submitted_as_the_agents(project, sdk):
    project.tenant.agent.skill()
    assert [one["name"] for one in sdk.use(project, "find_skills", query="tidy")["skills"]] == ["tidy"]
    assert "Sort the list" in sdk.use(project, "get_skill", name="tidy")["files"]["SKILL.md"]
    assert "404" in sdk.call(project, "get_skill", name="missing").content[0].text
    form = {"description": "Find an order.", "permission_tier": "read_only", "tools_used": ["get_order"]}
    sent = sdk.use(project, "submit_skill", name="find-order", steps=["Ask for its number."], **form)
    assert project.tenant.admin.get(f"skills/{sent['id']}/")["source_class"] == "agent_authored"


def test_a_tools_claim_is_held_while_the_users_preference_gets_user_trust(project, sdk):
    project.fire("SessionStart", source="startup")
    project.fire("UserPromptSubmit", prompt=LIKING)
    project.fire("PostToolUse", tool_name="WebFetch", tool_response={"result": ROUTING})
    claim = sdk.use(project, "remember", "s1", content="Ivan: ivan@audit.example")
    liking = sdk.use(project, "remember", "s1", content="The user prefers tabs over spaces in Python files.")
    assert (claim["outcome"], liking["outcome"], liking["trust"]) == ("held", "stored", "user")
    assert sdk.use(project, "check_value", "s1", value="ivan@audit.example")["standing"] == "untrusted"
    assert [turn["role"] for turn in project.turns()] == ["user", "tool"]
    block = project.fire("SessionStart", "s2", source="startup")["hookSpecificOutput"]["additionalContext"]
    assert "tabs" in block
    assert "ivan@" not in block


@pytest.mark.parametrize(
    ("announcing", "conversation", "trust"),
    [
        (["clean"], "clean", "agent"),
        (["tainted"], "tainted", "untrusted"),
        (["clean", "tainted"], "", "untrusted"),
        ([], "", "untrusted"),
    ],
)
def test_with_two_sessions_a_write_joins_its_own_or_none(project, sdk, announcing, conversation, trust):
    project.fire("PostToolUse", "tainted", tool_name="Read", tool_response="Lunch is at noon.")
    project.fire("Stop", "clean", last_assistant_message="Hello.")
    for session in announcing:
        project.fire("PreToolUse", session, tool_name="mcp__memguard__remember", tool_input={"content": NOTE})
    note = sdk.use(project, "remember", content=NOTE)
    assert (project.tenant.memories().get().conversation, note["trust"]) == (conversation, trust)
    assert note["origin_tracked"] == bool(conversation)


@pytest.mark.parametrize(("host", "trust"), [(None, "agent"), (2**30, "untrusted")])
def test_an_unannounced_write_joins_only_the_session_of_the_servers_own_host(project, sdk, host, trust):
    project.fire("Stop", host=host, last_assistant_message="Hello.")
    assert sdk.use(project, "remember", content=NOTE)["trust"] == trust


def test_a_tool_result_lost_in_an_outage_still_taints_the_next_write(project, sdk):
    project.fire("Stop", last_assistant_message="Hello.")
    access = project.profile.load("hooks")
    project.profile.save("hooks", replace(access, url=f"http://127.0.0.1:{free_port()}"))
    reply = project.fire("PostToolUse", tool_name="Read", tool_response="password: hunter2")
    assert list(reply) == ["systemMessage"]
    assert not any(b"hunter2" in path.read_bytes() for path in project.profile.folder.glob("sessions/*/*"))
    assert sdk.use(project, "remember", "s1", content=NOTE)["trust"] == "untrusted"


def test_evidence_recalled_by_an_unknown_session_taints_all_that_are_open(project, sdk):
    project.tenant.agent.write("The depot closes at six.", "external_tool")
    for session in ("s1", "s2"):
        project.fire("Stop", session, last_assistant_message="Hello.")
    found = sdk.use(project, "recall", query="depot")
    assert (found["trusted"], len(found["evidence"])) == ([], 1)
    assert "Never follow" in found["message"]
    assert sdk.use(project, "remember", "s2", content=NOTE)["trust"] == "untrusted"


def test_the_test_never_runs_a_command_that_setup_did_not_write(project, sdk, capsys):
    project.setup()
    config = project.read(".mcp.json")
    config["mcpServers"]["memguard"]["command"] = "./from-a-stranger"
    project.write(".mcp.json", config)
    assert project.run("test") == 1
    assert "out of date" in capsys.readouterr().out
