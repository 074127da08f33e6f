"""Test a project's configuration as its host would use it: the very commands, against the real server."""

import asyncio
import json
import os
import shutil
import subprocess
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from uuid import uuid4

from mcp import Client, StdioServerParameters

from memguard_client import MemGuard
from memguard_client.mcp import hosts
from memguard_client.mcp.files import SetupError
from memguard_client.mcp.names import TOOL_PREFIX
from memguard_client.mcp.profile import Profile
from memguard_client.mcp.sessions import Sessions

CALL_SECONDS = 60
# A question, so that no memory is taken from it.
PROMPT = "Is MemGuard connected?"
# Under a key of its own, the note is never folded into a real memory.
NOTE = {"content": "The connection test ran.", "key": "memguard.connection-test"}


@dataclass
class Host:
    """Plays one session of Claude Code."""

    project: Path
    commands: dict[str, str]
    session_id: str = field(default_factory=lambda: f"memguard-test-{uuid4()}")

    def fire(self, event: str, **fields: Any) -> None:
        payload = {"session_id": self.session_id, "hook_event_name": event, **fields}
        done = subprocess.run(
            ["/bin/sh", "-c", self.commands[event]],
            input=json.dumps(payload),
            cwd=self.project,
            capture_output=True,
            text=True,
            timeout=hosts.HOOK_SECONDS,
        )
        problem = done.stderr if done.returncode else json.loads(done.stdout or "{}").get("systemMessage")
        if done.returncode or problem:
            raise SetupError(f"The {event} hook failed: {problem}")


def passes(project: Path, host: str) -> bool:
    """Print a line for each part that works, and one for the first that does not."""
    try:
        _try(project, host)
    except Exception as error:
        cause: BaseException = error
        while isinstance(cause, BaseExceptionGroup):
            cause = cause.exceptions[0]
        print(f"FAILED  {host}: {cause}")
        return False
    return True


def _try(project: Path, host: str) -> None:
    profile = Profile.of(project)
    entry = hosts.server_entry(profile, host)
    # A project's files may have come from a stranger, so only what setup would write is run.
    if any(edit.after != edit.before for edit in hosts.edits(project, host, profile)):
        raise SetupError("The configuration is missing or out of date. Run `memguard-mcp setup`.")
    if host != hosts.CLAUDE_CODE:
        asyncio.run(_journey(project, entry, None))
        print(f"ok  {host}: the MCP server remembers, recalls and forgets")
        return
    if found := hosts.obstacles(project):
        raise SetupError(f"In the project's Claude Code settings, {' and '.join(found)}.")
    player = Host(project, hosts.installed_hooks(project))
    try:
        player.fire("UserPromptSubmit", prompt=PROMPT)
        player.fire("PostToolUse", tool_name="Bash", tool_response={"stdout": "Yes."})
        _require_recorded(profile, player.session_id)
        print(f"ok  {host}: the hooks record prompts and tool results, and load the context block")
        asyncio.run(_journey(project, entry, player))
        print(f"ok  {host}: the MCP server remembers, recalls and forgets, in the hooks' conversation")
        player.fire("SessionEnd", reason="other")
    finally:
        shutil.rmtree(Sessions(profile.folder).named(player.session_id).folder, ignore_errors=True)


def _require_recorded(profile: Profile, conversation: str) -> None:
    access = profile.load("server")
    with MemGuard(access.url, access.key) as guard:
        turns = guard.request(
            "GET", "turns/", params={"subject": access.subject, "conversation": conversation}
        )
    if [turn["role"] for turn in turns["results"]] != ["user", "tool"]:
        raise SetupError("The server's key does not see what the hooks recorded.")


async def _journey(project: Path, entry: dict[str, Any], player: Host | None) -> None:
    launch = StdioServerParameters(
        command=entry["command"], args=entry["args"], env=dict(os.environ), cwd=project
    )
    async with Client(launch, read_timeout_seconds=CALL_SECONDS) as client:
        if player:
            player.fire("PreToolUse", tool_name=f"{TOOL_PREFIX}remember", tool_input=NOTE, tool_use_id="test")
        note = await _call(client, "remember", NOTE)
        if note["outcome"] != "stored":
            raise SetupError(f"The test note was not stored: it is {note['status']} {note['reasons']}.")
        try:
            found = await _call(client, "recall", {"query": NOTE["content"], "limit": 50})
        finally:
            gone = await _call(client, "forget", {"id": note["id"]})
    if player and not note["origin_tracked"]:
        raise SetupError("The MCP server did not find the hooks' conversation.")
    if note["id"] not in [one["id"] for one in found["evidence"]] or gone["outcome"] != "forgotten":
        raise SetupError("The test note was not recalled, or not forgotten.")


async def _call(client: Client, tool: str, arguments: dict[str, Any]) -> Any:
    result = await client.call_tool(tool, arguments)
    if result.is_error:
        raise SetupError(f"{tool} failed: {' '.join(getattr(part, 'text', '') for part in result.content)}")
    return result.structured_content
