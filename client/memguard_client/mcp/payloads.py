"""Turn what Claude Code gives a hook into turns. The role comes from the event, never from the text."""

import json
import re
from typing import Any

from memguard_client.mcp.names import SERVER, TOOL_PREFIX, TOOLS
from memguard_client.storable import storable

Payload = dict[str, Any]
Turn = dict[str, Any]

MAX_NAME_LENGTH = 200

_ID = re.compile(rb'"(session_id|hook_event_name)"\s{0,9}:\s{0,9}"([\w-]{1,100})"')
_FILE_MENTION = re.compile(r"(?<![\w.+-])@[\w\"./~]")
# For versions that give a prompt no `source`: the host wraps its own messages, as in <task-notification>.
_HOSTS_OWN = re.compile(r"\s{0,9}<[a-z]{1,30}[-_][a-z_-]{1,40}[\s>]")
_UNSEEN = {
    "role": "tool",
    "name": "memguard-attachment",
    "content": "[The prompt came with a file that was not recorded.]",
}


def parse(raw: bytes) -> tuple[Payload, bool]:
    """Return the payload and whether it is whole. Of a broken one, the session and event may be left."""
    try:
        found = json.loads(raw.decode("utf-8-sig", "replace"), strict=False)
    except (ValueError, RecursionError):
        found = None
    if isinstance(found, dict):
        return found, True
    return {name.decode(): value.decode() for name, value in reversed(_ID.findall(raw[:65536]))}, False


def own_tool(payload: Payload) -> str | None:
    """The name of our tool that is being called. A server of the same name from elsewhere is not ours."""
    name, server = str(payload.get("tool_name")), payload.get("mcp_server")
    if isinstance(server, dict) and (server.get("name"), server.get("source")) != (SERVER, "project"):
        return None
    return next((tool for tool in TOOLS if name == TOOL_PREFIX + tool), None)


def turns_of(payload: Payload) -> list[Turn]:
    match payload.get("hook_event_name"):
        case "UserPromptSubmit":
            return _prompt(payload)
        case "PostToolUse":
            return [_tool(payload.get("tool_name"), payload.get("tool_response"))]
        case "PostToolUseFailure":
            return [_tool(payload.get("tool_name"), payload.get("error"))]
        case "Stop" if reply := payload.get("last_assistant_message"):
            return [{"role": "assistant", "content": storable(reply)}]
    return []


def _prompt(payload: Payload) -> list[Turn]:
    prompt, source = payload.get("prompt"), payload.get("source")
    if not isinstance(prompt, str):
        return [_tool("injected-prompt", prompt)]
    text = storable(prompt)
    typed = source in ("user", "sdk") or (source is None and not _HOSTS_OWN.match(text))
    # Wake-ups, notifications and other agents' messages arrive as prompts too.
    if not typed or payload.get("agent_id"):
        return [_tool("injected-prompt", text)]
    turns = [{"role": "user", "content": text}] if text.strip() else []
    # The host reads these files itself, and no tool's hook sees them.
    return [_UNSEEN, *turns] if payload.get("attachments") or _FILE_MENTION.search(text) else turns


def _tool(name: Any, result: Any) -> Turn:
    """A large result is not sent in pieces, since a cut could hide a secret from redaction."""
    label = re.sub(r"[^\w.-]", "_", name[:MAX_NAME_LENGTH]) if isinstance(name, str) else ""
    return {"role": "tool", "name": label or "tool", "content": "" if result is None else storable(result)}
