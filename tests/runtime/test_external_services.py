import pytest

from memguard_site.embedded import StartError, services
from memguard_site.home import Home
from tests.runtime.harness import free_port, pid_of, sql


@pytest.mark.parametrize(
    ("variable", "url", "expected"),
    [
        ("DATABASE_URL", "postgres://me:hunter2@127.0.0.1:{port}/db", "Connection refused"),
        ("DATABASE_URL", "postgres://me:hunter2/x@127.0.0.1/db", "must look like"),
        ("DATABASE_URL", "sqlite:///hunter2.db", "must look like"),
        ("REDIS_URL", "redis://:hunter2@127.0.0.1:{port}/0", "Connection refused"),
        ("REDIS_URL", "redis://:hunter2/x@127.0.0.1/0", "must look like"),
    ],
)
def test_a_bad_url_is_one_line_without_the_password(home, monkeypatch, variable, url, expected):
    monkeypatch.setenv(variable, url.format(port=free_port()))
    with pytest.raises(StartError, match=f"{variable}.*{expected}") as caught, services(home):
        pass
    assert "hunter2" not in str(caught.value)
    assert "\n" not in str(caught.value)
    assert not home.postgres_dir.exists()


def test_each_url_replaces_only_its_own_server(home, tmp_path, monkeypatch):
    provider = Home(tmp_path / "provider")
    with services(provider):
        monkeypatch.setenv("DATABASE_URL", provider.database_url)
        with services(home):
            assert pid_of(home, "redis")
            assert not home.postgres_dir.exists()


def test_a_database_that_cannot_give_pgvector_is_refused(home, tmp_path, launch):
    provider = Home(tmp_path / "provider")
    with services(provider):
        sql(provider, "CREATE ROLE plain LOGIN PASSWORD 'hunter2'")
        url = "postgresql://plain:hunter2@" + provider.database_url.partition("@")[2]
        unprivileged = launch.memguard(home, "up", f"--port={free_port()}", DATABASE_URL=url)
        assert unprivileged.finish() == 1
        assert "may not enable pgvector" in unprivileged.err

        hidden = f"{provider.database_url}?options=-cextension_control_path%3D/nowhere"
        lacking = launch.memguard(home, "up", f"--port={free_port()}", DATABASE_URL=hidden)
        assert lacking.finish() == 1
        assert "lacks the pgvector extension" in lacking.err
