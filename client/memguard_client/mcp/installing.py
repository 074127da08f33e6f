"""Set a project up for its hosts, and undo that."""

import json
import shutil
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from memguard_client import MemGuard, Unauthenticated
from memguard_client.link import DEFAULT_URL
from memguard_client.mcp import hosts, keys
from memguard_client.mcp.files import SetupError
from memguard_client.mcp.names import SERVER
from memguard_client.mcp.profile import Access, Holder, Profile, label

REQUEST_SECONDS = 10


@dataclass(frozen=True)
class Wishes:
    """What was asked for. An empty value leaves what an earlier run chose."""

    hosts: Sequence[str]
    url: str
    subject: str
    workspace: str
    keys: Mapping[Holder, str]


def install(project: Path, wishes: Wishes) -> None:
    """No file is changed unless all of them can be read and every key works."""
    profile = Profile.of(project)
    if profile.folder.is_relative_to(project):
        raise SetupError(
            f"The keys would be kept inside {project}. Choose a project's folder, or set XDG_CONFIG_HOME."
        )
    edits = [edit for host in wishes.hosts for edit in hosts.edits(project, host, profile)]
    stored = {holder: access for holder in keys.CEILINGS if (access := profile.find(holder))}
    # The two keys move together, or the hooks would record another subject than the server's.
    holders: list[Holder] = ["server"]
    if hosts.CLAUDE_CODE in wishes.hosts or "hooks" in stored:
        holders.append("hooks")
    wishes = _completed(wishes, project, stored)
    with ExitStack() as undo:
        chosen = {holder: _choose(holder, wishes, stored.get(holder), undo) for holder in holders}
        if len({_describe(access)["workspace"] for access in chosen.values()}) > 1:
            raise SetupError("The server key and the hooks key belong to different workspaces.")
        for holder, access in chosen.items():
            profile.save(holder, access)
        undo.pop_all()
    print(f"Subject: {wishes.subject}\nKeys: {profile.folder}")
    for holder, old in stored.items():
        if old.key != chosen[holder].key:
            print(keys.revoke(old))
    for edit in edits:
        print(edit.apply())
    if "other" in wishes.hosts:
        profile.other_host.touch()
        snippet = {"mcpServers": {SERVER: hosts.server_entry(profile, "other")}}
        print(f"Add this to your host's MCP configuration:\n{json.dumps(snippet, indent=2)}")


def remove(project: Path, leaving: Sequence[str]) -> None:
    """Take these hosts' entries out, and give up the keys that no other host needs. Memories stay."""
    profile = Profile.of(project)
    for edit in [edit for host in leaving for edit in hosts.edits(project, host, None)]:
        if edit.after != edit.before:
            print(edit.apply())
    staying = [host for host in hosts.SERVER_FILES if hosts.installed_server(project, host)]
    if "other" in leaving:
        profile.other_host.unlink(missing_ok=True)
    elif profile.other_host.exists():
        staying.append("other")
    unneeded: list[Holder] = [] if hosts.CLAUDE_CODE in staying else ["hooks"]
    if not staying:
        unneeded.append("server")
    for holder in unneeded:
        if access := profile.find(holder):
            print(keys.revoke(access))
            profile.drop(holder)
    if not staying and profile.folder.exists():
        shutil.rmtree(profile.folder)
    print(f"Still set up for {', '.join(staying)}." if staying else f"MemGuard is not set up in {project}.")


def _completed(wishes: Wishes, project: Path, stored: Mapping[Holder, Access]) -> Wishes:
    earlier = stored.get("server") or Access(DEFAULT_URL, "", "")
    url, subject = wishes.url or earlier.url, wishes.subject or earlier.subject
    if not subject and (key := wishes.keys["server"]):
        limits = _describe(Access(url, "", key))["subjects"]
        subject = limits[0] if len(limits) == 1 else ""
    return replace(
        wishes,
        url=url,
        subject=subject or f"project-{label(project)}",
        workspace=wishes.workspace or earlier.workspace,
    )


def _choose(holder: Holder, wishes: Wishes, stored: Access | None, undo: ExitStack) -> Access:
    if given := wishes.keys[holder]:
        workspace = stored.workspace if stored and stored.key == given else ""
        return _fitting(holder, Access(wishes.url, wishes.subject, given, workspace))
    if stored and stored.workspace in ("", wishes.workspace):
        try:
            return _fitting(holder, replace(stored, url=wishes.url, subject=wishes.subject))
        except SetupError as error:
            print(f"The stored {holder} key no longer serves. {error}")
    if not wishes.workspace:
        raise SetupError(
            f"Give --workspace, so that setup can make the {holder} key, or give --{holder}-key."
        )
    # The refusal shows that MemGuard is there. Without it, a new key would only be litter.
    with suppress(SetupError):
        _describe(Access(wishes.url, "", "mg_none"))
    access = keys.create(holder, wishes.url, wishes.subject, wishes.workspace)
    undo.callback(lambda: print(keys.revoke(access)))
    try:
        return _fitting(holder, access)
    except SetupError as error:
        raise SetupError(f"{error} Is $MEMGUARD_HOME the home of that server?") from None


def _fitting(holder: Holder, access: Access) -> Access:
    described = _describe(access)
    keys.require_fit(holder, described, access.subject)
    if described["subjects"] != [access.subject]:
        print(
            f"Warning: the {holder} key also reaches other subjects, and an agent with a shell can read it."
        )
    return access


def _describe(access: Access) -> Any:
    try:
        with MemGuard(access.url, access.key, timeout=REQUEST_SECONDS, retries=0) as guard:
            return guard.request("GET", "key/")
    except Unauthenticated as error:
        raise SetupError(f"{access.url} does not accept the key: {error}") from None
