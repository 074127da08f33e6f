"""Add our entries to a host's configuration files, and take them out, leaving all else as it is."""

import shlex
import sys
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from memguard_client.mcp.files import SetupError, read_object, write_object
from memguard_client.mcp.names import MODULE, SERVER, TOOL_PREFIX
from memguard_client.mcp.profile import Profile

CLAUDE_CODE = "claude-code"
SERVER_FILES = {CLAUDE_CODE: ".mcp.json", "cursor": ".cursor/mcp.json"}
HOOKS_FILE = ".claude/settings.local.json"
HOOK_SECONDS = 20
# Each event, with the tools that it is limited to.
EVENTS = {
    "SessionStart": "",
    "UserPromptSubmit": "",
    "PreToolUse": f"{TOOL_PREFIX}.*",
    "PostToolUse": "",
    "PostToolUseFailure": "",
    "Stop": "",
    "SessionEnd": "",
}
# Without -P, a file of the project could stand in for a module, and would be run with the keys at hand.
_LAUNCH = ["-P", "-m", MODULE]


@dataclass(frozen=True)
class Edit:
    path: Path
    before: dict[str, Any]
    after: dict[str, Any]

    def apply(self) -> str:
        if self.after == self.before:
            return f"Unchanged: {self.path}"
        if not self.after and not self.path.is_symlink():
            self.path.unlink()
            return f"Removed {self.path}"
        write_object(self.path, self.after)
        return f"Wrote {self.path}"


def server_entry(profile: Profile, host: str) -> dict[str, Any]:
    # Another host's calls must never be taken for those of a Claude Code session.
    hooks = ["--with-hooks"] if host == CLAUDE_CODE else []
    arguments = [*_LAUNCH, "serve", "--profile", str(profile.folder), *hooks]
    return {"type": "stdio", "command": sys.executable, "args": arguments}


def edits(project: Path, host: str, profile: Profile | None) -> list[Edit]:
    """What would point the host at this profile. With none, what would take our entries out."""
    if host not in SERVER_FILES:
        return []
    entry = server_entry(profile, host) if profile else None
    found = [_server_edit(project / SERVER_FILES[host], entry)]
    if host == CLAUDE_CODE:
        found.append(_hooks_edit(project / HOOKS_FILE, profile))
    return found


def installed_server(project: Path, host: str) -> dict[str, Any] | None:
    path = project / SERVER_FILES[host]
    entry = _section(path, read_object(path), "mcpServers").get(SERVER)
    return entry if _is_our_server(entry) else None


def installed_hooks(project: Path) -> dict[str, str]:
    """The command for each event."""
    path = project / HOOKS_FILE
    events = _section(path, read_object(path), "hooks")
    return {
        event: hook["command"]
        for event in EVENTS
        for group in _groups(path, events, event)
        for hook in _our_hooks(group)
    }


def obstacles(project: Path) -> list[str]:
    """The project's settings that would keep Claude Code from using what was written."""
    settings = read_object(project / ".claude/settings.json") | read_object(project / HOOKS_FILE)
    refused = settings.get("disabledMcpjsonServers")
    found = ["disableAllHooks is set"] if settings.get("disableAllHooks") else []
    if isinstance(refused, list) and SERVER in refused:
        found.append(f"disabledMcpjsonServers names {SERVER}")
    return found


def _server_edit(path: Path, entry: dict[str, Any] | None) -> Edit:
    before = read_object(path)
    servers = dict(_section(path, before, "mcpServers"))
    ours = _is_our_server(servers.get(SERVER))
    if entry and SERVER in servers and not ours:
        raise SetupError(f"{path} has a server named {SERVER} that setup did not write. Rename or remove it.")
    if entry:
        servers[SERVER] = servers.get(SERVER, {}) | entry
    elif ours:
        del servers[SERVER]
    return _edit(path, before, "mcpServers", servers)


def _hooks_edit(path: Path, profile: Profile | None) -> Edit:
    before = read_object(path)
    events = deepcopy(_section(path, before, "hooks"))
    for event, matcher in EVENTS.items():
        groups = _groups(path, events, event)
        wanted = [_group(profile, matcher)] if profile else []
        if [group for group in groups if _our_hooks(group)] == wanted:
            continue
        events[event] = [rest for group in groups for rest in _without_ours(group)] + wanted
        if not events[event]:
            del events[event]
    return _edit(path, before, "hooks", events)


def _edit(path: Path, before: dict[str, Any], name: str, section: dict[str, Any]) -> Edit:
    after = before | {name: section}
    if not section and before.get(name) != {}:
        del after[name]
    return Edit(path, before, after)


def _group(profile: Profile, matcher: str) -> dict[str, Any]:
    command = shlex.join([sys.executable, *_LAUNCH, "hook", "--profile", str(profile.folder)])
    # A shell stands between the host and the hook, and its parent is the host.
    hook = {"type": "command", "command": f'{command} --host-pid "$PPID"', "timeout": HOOK_SECONDS}
    return ({"matcher": matcher} if matcher else {}) | {"hooks": [hook]}


def _without_ours(group: Any) -> list[Any]:
    if not (ours := _our_hooks(group)):
        return [group]
    rest = [hook for hook in group["hooks"] if hook not in ours]
    return [group | {"hooks": rest}] if rest else []


def _our_hooks(group: Any) -> list[dict[str, Any]]:
    hooks = group.get("hooks") if isinstance(group, dict) else None
    return [
        hook
        for hook in (hooks if isinstance(hooks, list) else ())
        if isinstance(hook, dict) and f" -m {MODULE} hook " in str(hook.get("command"))
    ]


def _is_our_server(entry: Any) -> bool:
    return isinstance(entry, dict) and isinstance(entry.get("args"), list) and MODULE in entry["args"]


def _section(path: Path, document: dict[str, Any], name: str) -> dict[str, Any]:
    if not isinstance(section := document.get(name, {}), dict):
        raise SetupError(f"In {path}, {name} is not an object. It was left as it is.")
    return section


def _groups(path: Path, events: dict[str, Any], event: str) -> list[Any]:
    if not isinstance(groups := events.get(event, []), list):
        raise SetupError(f"In {path}, hooks.{event} is not a list. It was left as it is.")
    return groups
