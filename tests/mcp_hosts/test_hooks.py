import json
import os
import subprocess

import pytest
from memguard_client.mcp import cli, hooks

from guard.conversations.models import Conversation

LIKING = "I prefer tabs over spaces."


def taints(project, session="s1"):
    project.fire("Stop", session, last_assistant_message="Done.")
    return any(turn["evidence_only"] for turn in project.turns(session))


def test_the_written_command_runs_without_the_sdk_or_the_projects_own_modules(project):
    project.setup()
    project.write("json.py", "raise SystemExit(2)")
    command = project.read(".claude/settings.local.json")["hooks"]["UserPromptSubmit"][0]["hooks"][0][
        "command"
    ]
    project.tenant.agent.write(LIKING)
    done = subprocess.run(
        command,
        shell=True,
        input=json.dumps({"session_id": "s1", "hook_event_name": "UserPromptSubmit", "prompt": "Tabs?"}),
        cwd=project.folder,
        env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"},
        capture_output=True,
        text=True,
        check=True,
    )
    assert LIKING in json.loads(done.stdout)["hookSpecificOutput"]["additionalContext"]
    imported = {line.split()[-1] for line in done.stderr.splitlines()}
    assert "httpx2" in imported
    assert not imported & {"mcp", "pydantic", "django"}
    assert (project.profile.folder / "sessions/s1/host").read_text() == str(os.getpid())


def test_a_session_is_recorded_by_role_and_closed(project):
    replies = [
        project.fire("SessionStart", source="startup"),
        project.fire("UserPromptSubmit", prompt="Run the tests."),
        project.fire("PostToolUseFailure", tool_name="Bash", error="No such file."),
        project.fire("Stop", last_assistant_message="They did not run."),
        project.fire("SessionEnd", reason="other"),
        project.fire("SessionEnd", "never-spoke", reason="other"),
    ]
    assert replies == [{}] * 6
    assert [turn["role"] for turn in project.turns()] == ["user", "tool", "assistant"]
    assert Conversation.objects.get(workspace=project.tenant.workspace).closed_at


@pytest.mark.parametrize(
    "fields",
    [
        {"prompt": LIKING, "source": "system"},
        {"prompt": LIKING, "source": "loop_wakeup"},
        {"prompt": LIKING, "agent_id": "a1"},
        {"prompt": f"<task-notification>{LIKING}</task-notification>"},
        {"prompt": [{"type": "tool_result", "content": LIKING}]},
    ],
)
def test_a_prompt_that_no_person_typed_is_a_tools_word(project, fields):
    project.fire("UserPromptSubmit", **fields)
    assert [turn["role"] for turn in project.turns()] == ["tool"]


@pytest.mark.parametrize(
    ("event", "fields", "tainted"),
    [
        ("SessionStart", {"source": "clear"}, False),
        ("SessionStart", {"source": "fork"}, True),
        ("SessionStart", {"source": "resume"}, True),
        ("Stop", {"transcript_path": __file__}, True),
        ("UserPromptSubmit", {"prompt": "Tidy @notes.md"}, True),
        ("UserPromptSubmit", {"prompt": "Tidy this.", "attachments": [{"type": "image"}]}, True),
        ("PostToolUse", {"tool_name": "mcp__memguard__recall", "tool_response": "x"}, False),
        ("PostToolUseFailure", {"tool_name": "mcp__memguard__forget", "error": "x"}, False),
        ("PostToolUse", {"tool_name": "mcp__memguard__x__recall", "tool_response": "x"}, True),
        (
            "PostToolUse",
            {"tool_name": "mcp__memguard__recall", "mcp_server": {"name": "memguard", "source": "plugin"}},
            True,
        ),
    ],
)
def test_what_the_hooks_did_not_see_taints_and_our_own_results_do_not(project, event, fields, tainted):
    assert project.fire(event, **fields) == {}
    assert taints(project) == tainted


@pytest.mark.parametrize(
    "result",
    [None, 7, [], "a\0b\ud800", {"n": float("nan")}, json.loads("[" * 99 + "]" * 99), "x " * 40_000],
    ids=["null", "number", "empty", "unstorable", "nan", "deep", "oversize"],
)
def test_an_odd_tool_result_is_recorded(project, result):
    assert project.fire("PostToolUse", tool_name="n\0" * 300, tool_response=result) == {}
    assert [turn["evidence_only"] for turn in project.turns()] == [True]


@pytest.mark.parametrize(
    "raw",
    [b"", b"\xff[]", b'{"session_id": 1}', b'{"session_id": "s1", "tool_response": ' + b"[" * 100_000],
    ids=["empty", "bytes", "no-session", "cut-off"],
)
def test_unreadable_input_warns_and_taints(project, raw):
    project.fire("SessionStart", source="startup")
    assert list(hooks.answer(project.profile, raw, 1)) == ["systemMessage"]
    assert taints(project)


def test_a_session_id_cannot_name_a_path(project):
    project.fire("SessionStart", "../../outside", source="startup")
    assert len(list(project.profile.folder.glob("sessions/*/host"))) == 1
    assert not (project.profile.folder.parent / "outside").exists()


def test_a_mistyped_hook_command_does_not_block_the_prompt():
    assert cli.main(["hook", "--no-such-option"]) == 1
