import json
import threading
from itertools import takewhile

import pytest
from django.db import connection, transaction

from memguard_site import cli
from memguard_site.doctor import contents, database, examining, running, setup
from memguard_site.doctor.patient import KEYS, Patient
from memguard_site.doctor.results import Status
from memguard_site.embedded import postgres, schema
from tests.runtime.harness import free_port
from tests.tenant import ROUTING


@pytest.fixture
def home(tmp_path):
    patient = Patient(tmp_path / "home")
    patient.create()
    postgres.data_dir(patient).mkdir(parents=True)
    for name in (*KEYS, "postgres_password"):
        (patient.secrets_dir / name).touch(mode=0o600)
        (patient.secrets_dir / name).write_text(f"value-of-{name}")
    return patient


def troubles(results):
    return [one for one in results if one.status in (Status.FAILED, Status.WARNING)]


def test_a_running_server_is_found_sound(server, capsys):
    cli.main(["doctor", "--json"])
    found = {one["check"]: one["status"] for one in json.loads(capsys.readouterr().out)["checks"]}
    # Other tests break chains and stop workers on purpose, and the rest depends on the machine.
    sound = ("home", "secrets", "settings", "programs", "encoder", "redis", "scheduler", "postgres")
    assert {found[name] for name in (*sound, "pgvector", "encoding", "durability", "migrations")} == {"ok"}
    assert "skipped" not in (found["keys"], found["audit"], found["backlog"])


def test_a_missing_home_is_reported_and_not_made(tmp_path, monkeypatch, capsys):
    for name in ("HOME", "ENCODER_DIR", "PROGRAMS_DIR"):
        monkeypatch.setenv(f"MEMGUARD_{name}", str(tmp_path / name))
    assert cli.main(["doctor"]) == 1
    assert "There is no home" in capsys.readouterr().out
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("damage", "told"),
    [
        (lambda file: file.unlink(), "audit_key is missing"),
        (lambda file: file.write_text(""), "audit_key is empty"),
        (lambda file: file.write_bytes(b"\xff"), "unreadable"),
        (lambda file: file.chmod(0o644), "Other users"),
    ],
)
def test_a_damaged_secret_is_named_with_a_fix(home, damage, told):
    assert troubles(setup.secrets(home)) == []
    damage(home.secrets_dir / "audit_key")
    (result,) = troubles(setup.secrets(home))
    assert told in result.detail
    assert result.fix


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("MEMGUARD_SMTP_URL", "ftp://ann:hunter2@127.0.0.1"),
        ("MEMGUARD_TRUSTED_PROXIES", "two"),
        ("MEMGUARD_PUBLIC_ULR", "hunter2"),
        ("DATABASE_URL", "postgresql://ann:hunter2@127.0.0.1:{port}/x"),
        ("DATABASE_URL", "mysql://ann:hunter2@127.0.0.1:{port}/x"),
        ("DATABASE_URL", "postgresql://ann:hunter2/x@127.0.0.1:{port}/x"),
        ("REDIS_URL", "redis://:hunter2@127.0.0.1:{port}/0"),
        ("REDIS_URL", "redis://:hunter2#x@127.0.0.1:{port}/0"),
    ],
)
def test_a_bad_variable_is_named_without_its_password(home, monkeypatch, name, value):
    monkeypatch.setenv(name, value.format(port=free_port()))
    check = {"DATABASE_URL": database.examine, "REDIS_URL": running.broker}.get(name, setup.settings)
    (result,) = troubles(check(home))
    assert name in result.detail + result.fix
    assert "hunter2" not in repr(result)


def test_a_check_that_breaks_or_hangs_is_a_result(home):
    release = threading.Event()
    checks = {"breaks": lambda _: int("value-of-audit_key"), "hangs": lambda _: [release.wait(60)]}
    (broken,) = examining.run_checks(home, {"breaks": checks.pop("breaks")}, 60)
    (hung,) = examining.run_checks(home, checks, 0)
    release.set()
    assert (broken.status, hung.status) == (Status.FAILED, Status.FAILED)
    assert "'***'" in broken.detail


@pytest.mark.parametrize(
    ("change", "told"),
    [
        (lambda known: known | {("memories", "9999_x"): set()}, "Not yet applied"),
        (lambda known: {}, "newer"),
    ],
)
def test_a_database_of_another_version_is_told_apart(server, monkeypatch, change, told):
    shipped = change(schema.shipped())
    monkeypatch.setattr(schema, "shipped", lambda: shipped)
    (result,) = troubles(database.examine(Patient(server.home.path)))
    assert told in result.detail


def test_a_database_that_may_lose_commits_fails(server, monkeypatch):
    monkeypatch.setenv("PGOPTIONS", "-c synchronous_commit=off")
    assert "durability" in [one.check for one in troubles(database.examine(Patient(server.home.path)))]


def test_a_write_that_has_waited_long_is_stuck(tenant):
    memory = tenant.agent.write("I like tea.")
    with transaction.atomic():
        tenant.memories().filter(id=memory["id"]).update(status="pending", created_at="2020-01-01T00:00Z")
        assert database._backlog(connection.connection).status is Status.FAILED
        transaction.set_rollback(True)


@pytest.mark.parametrize("name", ["audit_key", "fingerprint_key", "encryption_key"])
def test_a_key_of_another_installation_is_named(tenant, monkeypatch, name):
    tenant.agent.write(ROUTING)
    monkeypatch.setenv(f"MEMGUARD_{name.upper()}", "another")
    monkeypatch.setattr(f"django.conf.settings.MEMGUARD_{name.upper()}", "another")
    said = [one.detail for one in takewhile(lambda one: one.check == "keys", contents.examine())]
    assert f"This {name} does not match the database." in said
