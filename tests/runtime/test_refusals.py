"""What stops a start: a malformed setting, other keys, or a database of another version."""

import pytest
from django.db.migrations.loader import MigrationLoader

from memguard_site import cli
from memguard_site.embedded import StartError, python, schema, signals
from memguard_site.home import OLD_KEYS_VARIABLE, SHARED_KEYS, variable_of
from memguard_site.serving import shared_keys, upgrade
from tests.runtime.harness import free_port, sql


@pytest.fixture
def refusal(home, monkeypatch, capsys):
    """Run a command in this process, and return what it said as it failed."""
    monkeypatch.setenv("MEMGUARD_HOME", str(home.path))
    monkeypatch.setattr("os.execve", lambda *_: pytest.fail("it started"))
    for name in ("exit_on_termination", "interrupt_once"):
        monkeypatch.setattr(signals, name, lambda: None)

    def run(*arguments):
        assert cli.main(arguments) == 1
        return capsys.readouterr().err

    return run


@pytest.fixture
def joined(server, monkeypatch):
    """The environment of another machine of the shared server's installation."""
    given = {variable_of(name): server.home.secret(name) for name in SHARED_KEYS}
    given |= {"DATABASE_URL": server.home.database_url, "REDIS_URL": server.home.redis_url}
    for name, value in given.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr(python, "load_django", lambda: None)
    yield
    sql(server.home, "COMMENT ON TABLE django_migrations IS NULL")


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("MEMGUARD_PUBLIC_URL", "hunter2.example"),
        ("MEMGUARD_PUBLIC_URL", "https://*.hunter2.example"),
        ("MEMGUARD_PUBLIC_URL", "https://hunter2.example:port"),
        ("MEMGUARD_TRUSTED_PROXIES", "-1"),
        ("MEMGUARD_TRUSTED_PROXIES", "10.0.0.1,hunter2"),
        ("MEMGUARD_BIND_ADDRESS", "hunter2"),
        ("MEMGUARD_HSTS_SECONDS", "1y"),
        ("MEMGUARD_LOG_LEVEL", "loud"),
        ("MEMGUARD_METRICS_TOKEN", "hunter2"),
        ("DATABASE_URL", "hunter2"),
    ],
)
def test_a_malformed_setting_is_one_line_that_names_it(refusal, monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    for command in (["up"], ["worker"], ["workspace", "list"]):
        [line] = refusal(*command).splitlines()
        assert name in line
        assert "hunter2" not in line


def test_a_separate_command_needs_the_urls_and_makes_no_keys(refusal, home, monkeypatch):
    assert "Set DATABASE_URL and REDIS_URL" in refusal("scheduler")
    monkeypatch.setenv("DATABASE_URL", f"postgresql://127.0.0.1:{free_port()}/none")
    monkeypatch.setenv("REDIS_URL", f"redis://127.0.0.1:{free_port()}/0")
    monkeypatch.setenv("MEMGUARD_ENCRYPTION_KEY", "given")
    for command in ("worker", "migrate"):
        assert "Set MEMGUARD_FINGERPRINT_KEY, MEMGUARD_AUDIT_KEY" in refusal(command)
    assert list(home.secrets_dir.iterdir()) == []


def test_other_keys_are_refused_unless_they_are_rotated_or_accepted(joined, refusal, home, monkeypatch):
    with monkeypatch.context() as first_to_start:
        first_to_start.setattr("django.conf.settings.MEMGUARD_AUDIT_KEY", "another")
        assert "differ from the database's: MEMGUARD_AUDIT_KEY." in refusal("scheduler")
    assert cli.main(["migrate"]) == 0

    monkeypatch.setenv("MEMGUARD_SIGNING_KEY", "another")
    assert "differ from the database's: MEMGUARD_SIGNING_KEY." in refusal("scheduler")
    assert cli.main(["migrate", "--accept-key=signing_key"]) == 0

    old = home.secret("encryption_key")
    with monkeypatch.context() as rotating:
        rotating.setenv("MEMGUARD_ENCRYPTION_KEY", "another")
        assert "MEMGUARD_ENCRYPTION_KEY" in refusal("workspace", "create", "never")
        rotating.setenv(OLD_KEYS_VARIABLE, old)
        shared_keys.require_same(home, SHARED_KEYS)
    assert "MEMGUARD_ENCRYPTION_KEY" in refusal("worker")


def test_a_version_older_than_its_database_refuses_whatever_could_write(joined, refusal, server, tmp_path):
    sql(server.home, "INSERT INTO django_migrations (app, name, applied) VALUES ('later', '0001_x', now())")
    try:
        for command in (
            *([role, f"--port={free_port()}"] for role in ("up", "web")),
            *(["worker"], ["scheduler"], ["migrate"], ["manage", "migrate"], ["manage", "shell"]),
            *(["workspace", "create", "never"], ["backup", str(tmp_path / "never.zip")]),
        ):
            assert "newer than this MemGuard: it has the migration later.0001_x" in refusal(*command)
    finally:
        sql(server.home, "DELETE FROM django_migrations WHERE app = 'later'")


def test_nothing_is_migrated_without_its_backup(joined, home, monkeypatch):
    home.create()
    home.backups_dir.touch()
    monkeypatch.setattr(schema, "pending", lambda _: {("memories", "9999_x")})
    monkeypatch.setattr("django.core.management.call_command", lambda *_, **__: pytest.fail("it migrated"))
    with pytest.raises(StartError, match="Nothing was migrated"):
        upgrade.run(home)


def test_a_database_from_before_the_first_format_is_refused():
    first_format = schema.shipped()["memories", "0001_first_format"]
    schema.require_known(first_format)
    with pytest.raises(StartError, match="older than the first format"):
        schema.require_known(first_format - {max(first_format)})


def test_the_quick_check_sees_what_django_does():
    loaded = MigrationLoader(None).disk_migrations
    assert schema.shipped() == {name: set(migration.replaces) for name, migration in loaded.items()}


@pytest.mark.parametrize(
    ("applied", "pending", "unknown"),
    [
        ("", "1 2 3", ""),
        ("1", "2 3", ""),
        ("1 2 3", "", ""),
        ("1 2 squashed 3", "", ""),
        ("1 2 3 4", "", "4"),
    ],
)
def test_a_squashed_migration_stands_for_those_it_replaces(tmp_path, monkeypatch, applied, pending, unknown):
    folder = tmp_path / "guard/app/migrations"
    folder.mkdir(parents=True)
    for name in ("2", "3"):
        (folder / f"{name}.py").touch()
    (folder / "squashed.py").write_text('class Migration:\n    replaces = [("app", "1"), ("app", "2")]\n')
    monkeypatch.setattr(schema, "_folder", lambda package: tmp_path / package)
    applied, pending, unknown = (
        {("app", one) for one in text.split()} for text in (applied, pending, unknown)
    )
    assert (schema.pending(applied), schema.unknown(applied)) == (pending, unknown)
