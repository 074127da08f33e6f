import json
import shutil
import stat
from contextlib import closing
from types import SimpleNamespace
from zipfile import ZipFile

import psycopg
import pytest
from django.db import connection

from guard.audit import chain
from guard.workspaces import crypto
from guard.workspaces.models import Workspace
from memguard_site.backup import archive, keys, restoring, saving
from memguard_site.embedded import StartError
from memguard_site.home import Home
from tests.runtime.harness import Launcher, sql
from tests.tenant import Tenant

NEEDED = ("audit_key", "encryption_key", "fingerprint_key")


@pytest.fixture(scope="module")
def made(server, tmp_path_factory):
    """Two backups of the running server."""
    tenant, folder = Tenant(server), tmp_path_factory.mktemp("backups")
    memory = tenant.agent.write("Mail me at ann@home.example\tor ring\\n 我")
    session = tenant.member("admin").session.session_key
    for name in ("plain", "keyed"):
        saving.save(server.home, folder / name, with_keys=name == "keyed")
    return SimpleNamespace(plain=folder / "plain", keyed=folder / "keyed", memory=memory, session=session)


@pytest.fixture
def home(tmp_path):
    fresh = Home(tmp_path / "home")
    fresh.create()
    return fresh


def members(path):
    with ZipFile(path) as zipped:
        return {name: zipped.read(name) for name in zipped.namelist()}


def rewritten(path, target, change):
    files = members(path)
    manifest = json.loads(files[archive.MANIFEST])
    change(manifest, files)
    with ZipFile(target, "w") as zipped:
        for name, data in (files | {archive.MANIFEST: json.dumps(manifest)}).items():
            zipped.writestr(name, data)
    return target


def as_of_an_older_version(manifest, _files):
    manifest["migrations"] = [one for one in manifest["migrations"] if one[0] != "erasure"]
    manifest["tables"] = {
        name: one for name, one in manifest["tables"].items() if not name.startswith("erasure_")
    }


def test_a_backup_is_private_and_holds_no_secret_unless_asked(server, made):
    plain, keyed = (b"".join(members(path).values()).decode() for path in (made.plain, made.keyed))

    assert stat.S_IMODE(made.plain.stat().st_mode) == 0o600
    assert sorted(file.name for file in made.plain.parent.iterdir()) == ["keyed", "plain"]
    assert [name for name in server.home.secret_names() if server.home.secret(name) in plain] == []
    assert all(server.home.secret(name) in keyed for name in NEEDED)
    assert server.home.secret("postgres_password") not in keyed
    assert made.session not in keyed


def test_an_older_backup_is_restored_migrated_and_verified(server, made, home, tmp_path):
    older = rewritten(made.keyed, tmp_path / "older", as_of_an_older_version)
    broken = [one.name for one in Workspace.objects.all() if not chain.verify(one.id).ok]  # by other tests
    url = server.home.database_url.removesuffix("memguard") + "restored"
    sql(server.home, "CREATE DATABASE restored")

    with closing(Launcher(tmp_path)) as launcher:
        command = launcher.memguard(home, "restore", str(older), DATABASE_URL=url)
        assert command.finish() == bool(broken), command.err

    assert all(name in command.err for name in broken or ["Every audit chain is whole"])
    assert [home.secret(name) for name in NEEDED] == [server.home.secret(name) for name in NEEDED]
    with psycopg.connect(url) as restored, connection.cursor() as original:
        row = "SELECT content, sequence < nextval('memories_write_order') FROM memories_memory WHERE id = %s"
        stored, is_in_order = restored.execute(row, [made.memory["id"]]).fetchone()
        assert (stored.endswith("\tor ring\\n 我"), is_in_order) == (True, True)
        sealed = restored.execute("SELECT sealed FROM memories_contact").fetchall()
        assert "ann@home.example" in {crypto.opened(one, home.encryption_keys())[1] for (one,) in sealed}
        schema = "SELECT (SELECT count(*) FROM django_migrations), (SELECT count(*) FROM pg_trigger)"
        assert restored.execute(schema).fetchone() == original.execute(schema).fetchone()
    sql(server.home, "DROP DATABASE restored WITH (FORCE)")


def test_each_missing_or_wrong_key_is_named_before_anything_is_touched(server, made, home):
    shutil.copy(server.home.secrets_dir / "fingerprint_key", home.secrets_dir)
    home.secret("audit_key")

    with pytest.raises(StartError) as refusal:
        restoring.restore(home, made.plain, replace=True)

    marks = {name: Home.fingerprint(server.home.secret(name)) for name in NEEDED}
    assert f"Put {marks['audit_key']} there" in str(refusal.value)
    assert f"{marks['encryption_key']} is missing. Put it in {home.secrets_dir}/encryption_key" in str(
        refusal.value
    )
    assert "fingerprint_key" not in str(refusal.value)
    assert sorted(file.name for file in home.secrets_dir.iterdir()) == ["audit_key", "fingerprint_key"]
    assert not home.postgres_dir.exists()


def test_a_homes_own_keys_and_checkpoints_are_moved_aside(server, made, home):
    own, aside = {name: home.secret(name) for name in NEEDED}, home.path / "aside"
    restoring.put_checkpoints(home, {"shop/1": b"old", "shop/2": b"newer"}, aside)

    with archive.verified(made.keyed) as backup:
        with pytest.raises(StartError, match="--replace"):
            keys.plan(backup, home, replace=False)
        keys.install(keys.plan(backup, home, replace=True), aside)
    restoring.put_checkpoints(home, {"shop/1": b"old"}, aside)

    assert home.secret("audit_key") == server.home.secret("audit_key")
    assert (aside / "audit_key").read_text() == own["audit_key"]
    assert home.encryption_keys() == [own["encryption_key"], server.home.secret("encryption_key")]
    assert saving.checkpoints_of(home) == {"shop/1": b"old"}
    assert (aside / "checkpoints/shop/2").read_bytes() == b"newer"


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda manifest, files: files.update({"tables/audit_event": b""}), "damaged"),
        (lambda manifest, files: files.pop("tables/memories_memory"), "damaged"),
        (lambda manifest, files: manifest["keys"].update({"../key": ["0"]}), "damaged"),
        (lambda manifest, files: manifest.update(version="99.0"), "newer"),
        (lambda manifest, files: manifest.update(format=2), "newer"),
    ],
)
def test_a_damaged_or_newer_backup_is_refused(made, home, tmp_path, change, message):
    with pytest.raises(StartError, match=message):
        restoring.restore(home, rewritten(made.keyed, tmp_path / "changed", change), replace=True)


def test_half_a_file_and_a_running_server_are_refused(server, made, home, tmp_path):
    (tmp_path / "half").write_bytes(made.plain.read_bytes()[:-500])

    with pytest.raises(StartError, match="damaged"):
        restoring.restore(home, tmp_path / "half", replace=True)
    with pytest.raises(StartError, match="is running"):
        restoring.restore(server.home, made.plain, replace=True)


def test_a_database_that_is_in_use_or_not_empty_and_unknown_migrations_are_refused(made, monkeypatch):
    monkeypatch.setattr(restoring, "LINGER_SECONDS", 0)
    with archive.verified(made.plain) as backup:
        with pytest.raises(StartError, match="connected"):
            restoring.require_room(backup, replace=True)
        monkeypatch.setattr("guard.upkeep.rotation.other_connections", lambda: 0)
        with pytest.raises(StartError, match="not empty"):
            restoring.require_room(backup, replace=False)
        backup.manifest.migrations.append(["memories", "9999_later"])
        with pytest.raises(StartError, match="newer"):
            restoring.require_room(backup, replace=True)
