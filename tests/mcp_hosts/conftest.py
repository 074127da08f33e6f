import json
import os

import pytest
from memguard_client.mcp import cli, hooks
from memguard_client.mcp.profile import Access, Profile

SUBJECT = "alice"


@pytest.fixture(autouse=True)
def _own_home(tmp_path, monkeypatch):
    """No test may reach a real host's configuration, or a real key."""
    monkeypatch.setenv("HOME", str(tmp_path / "my home"))
    monkeypatch.delenv("XDG_CONFIG_HOME", raising=False)
    for name in ("URL", "KEY", "SUBJECT", "WORKSPACE", "MCP_KEY", "MCP_TOKEN", "HOOKS_KEY"):
        monkeypatch.delenv(f"MEMGUARD_{name}", raising=False)


class Project:
    def __init__(self, folder, tenant):
        folder.mkdir()
        self.folder, self.tenant, self.profile = folder, tenant, Profile.of(folder)
        self.server_key = tenant.key("agent_authored", subjects=[SUBJECT]).secret
        self.hooks_key = tenant.key("user_input", subjects=[SUBJECT]).secret

    def run(self, command, *arguments):
        return cli.main([command, "--project", str(self.folder), *arguments])

    def setup(self, *arguments):
        given = ["--server-key", self.server_key, "--hooks-key", self.hooks_key]
        return self.run("setup", "--url", self.tenant.server.url, "--no-test", *given, *arguments)

    def files(self):
        found = (path for path in self.folder.rglob("*") if path.is_file())
        return {str(path.relative_to(self.folder)): path.read_bytes() for path in found}

    def write(self, name, content):
        (self.folder / name).parent.mkdir(exist_ok=True)
        (self.folder / name).write_text(content if isinstance(content, str) else json.dumps(content))

    def read(self, name):
        return json.loads((self.folder / name).read_text())

    def fire(self, event, session="s1", host=None, **fields):
        """By default, from the host whose child a server in this process would be."""
        payload = {"session_id": session, "hook_event_name": event, "transcript_path": "", **fields}
        return hooks.answer(self.profile, json.dumps(payload).encode(), host or os.getppid())

    def turns(self, session="s1"):
        return self.tenant.admin.get(f"turns/?subject={SUBJECT}&conversation={session}")["results"]


@pytest.fixture
def bare_project(tmp_path, tenant):
    return Project(tmp_path / "Bob's $shop 项目", tenant)


@pytest.fixture
def project(bare_project):
    """With its keys in place, and no host's files yet."""
    for holder, key in (("server", bare_project.server_key), ("hooks", bare_project.hooks_key)):
        bare_project.profile.save(holder, Access(bare_project.tenant.server.url, SUBJECT, key))
    return bare_project
