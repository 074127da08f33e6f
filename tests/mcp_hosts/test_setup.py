import io
import json

import pytest
from django.core.management import call_command
from memguard_client.mcp import keys
from memguard_client.mcp.profile import Profile

from guard.workspaces.models import ApiKey, Grant
from tests.runtime.harness import free_port

SETTINGS = ".claude/settings.local.json"
THEIRS = {
    ".mcp.json": {"mcpServers": {"db": {"command": "db-server"}}, "note": "привет"},
    ".cursor/mcp.json": {"mcpServers": {"db": {"url": "https://db.example"}}},
    SETTINGS: {
        "permissions": {"allow": ["Bash(ls)"]},
        "hooks": {"Stop": [{"hooks": [{"type": "command", "command": "say done"}]}], "Notification": []},
    },
}
BOTH = ("--host=claude-code", "--host=cursor")


@pytest.fixture
def _local_command(monkeypatch):
    """The real `memguard key`, without the seconds that a new process takes."""

    def run(*arguments):
        call_command("key", *arguments, stdout=(printed := io.StringIO()), stderr=io.StringIO())
        return printed.getvalue().strip()

    monkeypatch.setattr(keys, "_key_command", run)


def made(tenant):
    found = ApiKey.objects.filter(workspace=tenant.workspace, name__startswith="mcp-", revoked_at=None)
    return sorted((key.max_source, key.role, key.subjects) for key in found)


def test_setup_merges_repeats_without_change_and_is_undone_by_remove(bare_project):
    project = bare_project
    for name, content in THEIRS.items():
        project.write(name, "\ufeff" + json.dumps(content))
    assert project.setup(*BOTH) == 0
    assert list(project.read(".mcp.json")["mcpServers"]) == ["db", "memguard"]
    assert len(project.read(SETTINGS)["hooks"]["Stop"]) == 2
    assert "--with-hooks" not in project.read(".cursor/mcp.json")["mcpServers"]["memguard"]["args"]
    first = project.files()
    assert project.setup(*BOTH) == 0
    assert project.files() == first
    assert project.run("remove", "--host=claude-code") == 0
    assert [bool(project.profile.find(holder)) for holder in ("server", "hooks")] == [True, False]
    assert project.run("remove") == 0
    assert {name: project.read(name) for name in project.files()} == THEIRS
    assert not project.profile.folder.exists()


def test_keys_stay_private_and_outside_the_project(bare_project, tmp_path):
    project = bare_project
    assert project.setup() == 0
    assert project.profile.folder.is_relative_to(tmp_path / "my home")
    assert [path.stat().st_mode & 0o777 for path in project.profile.folder.glob("*.json")] == [0o600] * 2
    assert not any(project.server_key.encode() in text or b"mg_" in text for text in project.files().values())


@pytest.mark.usefixtures("_local_command")
def test_setup_makes_two_limited_keys_once_and_remove_revokes_them(bare_project, tenant):
    arguments = ("--url", tenant.server.url, "--workspace", tenant.workspace.name, "--no-test")
    assert [bare_project.run("setup", *arguments) for _ in range(2)] == [0, 0]
    subject = bare_project.profile.load("server").subject
    assert made(tenant) == [("agent_authored", "agent", [subject]), ("user_input", "agent", [subject])]
    assert bare_project.run("setup", "--no-test", "--subject=team") == 0
    assert [subjects for *_, subjects in made(tenant)] == [["team"], ["team"]]
    assert bare_project.run("remove") == 0
    assert (made(tenant), bare_project.files()) == ([], {})


@pytest.mark.usefixtures("_local_command")
def test_a_failed_setup_leaves_no_key_behind(bare_project, tenant):
    arguments = ("--workspace", tenant.workspace.name, "--url")
    assert bare_project.run("setup", *arguments, f"http://127.0.0.1:{free_port()}") == 1
    assert bare_project.run("setup", *arguments, tenant.server.url, "--hooks-key=mg_wrong") == 1
    assert (made(tenant), bare_project.files()) == ([], {})


def test_two_folders_of_one_name_are_two_projects(tmp_path):
    assert Profile.of(tmp_path / "a" / "shop") != Profile.of(tmp_path / "b" / "shop")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (".mcp.json", '{"mcpServers": {},}'),
        (".mcp.json", '{"mcpServers": []}'),
        (".mcp.json", '{"mcpServers": {"memguard": {"command": "another"}}}'),
        (SETTINGS, "[]"),
        (SETTINGS, '{"env": {}, "env": {}}'),
        (SETTINGS, '{"hooks": {"Stop": {}}}'),
    ],
)
def test_a_file_that_cannot_be_merged_stops_setup_before_any_change(bare_project, capsys, name, text):
    bare_project.write(name, text)
    assert bare_project.setup() == 1
    assert name in capsys.readouterr().err
    assert bare_project.files() == {name: text.encode()}
    assert not bare_project.profile.folder.exists()


@pytest.mark.parametrize(
    ("option", "key"),
    [
        ("--server-key", {"max_source": "user_input"}),
        ("--hooks-key", {"max_source": "agent_authored"}),
        ("--hooks-key", {"max_source": "system"}),
        ("--hooks-key", {"max_source": "user_input", "grants": [Grant.CONFIRM]}),
        ("--hooks-key", {"max_source": "user_input", "subjects": ["bob"]}),
    ],
)
def test_an_unfit_key_is_refused(bare_project, tenant, option, key):
    assert bare_project.setup(option, tenant.key(**key).secret) == 1
    assert bare_project.files() == {}


def test_keys_of_two_workspaces_are_refused(bare_project, other_tenant):
    assert bare_project.setup("--hooks-key", other_tenant.key("user_input").secret) == 1


def test_another_host_gets_a_snippet_without_the_key(bare_project, capsys):
    assert bare_project.setup("--host=other") == 0
    printed = capsys.readouterr().out
    snippet = json.loads(printed[printed.index("{") : printed.rindex("}") + 1])
    assert "serve" in snippet["mcpServers"]["memguard"]["args"]
    assert bare_project.server_key not in printed
    assert bare_project.files() == {}
    assert bare_project.run("remove", "--host=cursor") == 0
    assert bare_project.profile.find("server")
