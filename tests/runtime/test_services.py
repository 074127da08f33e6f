import os
import signal
import subprocess
import sys

import psutil
import psycopg
import pytest
import redis

from memguard_site.embedded import StartError, services
from memguard_site.home import Home
from tests.runtime.harness import free_port, kill_all, pid_of, processes_in, running, sql


def test_the_servers_are_private_and_need_their_passwords(home):
    with services(home):
        assert redis.Redis.from_url(home.redis_url).ping()
        with pytest.raises(psycopg.OperationalError, match="password authentication failed"):
            psycopg.connect(home.database_url, password="wrong")
        with pytest.raises(redis.AuthenticationError):
            redis.Redis(unix_socket_path=str(home.socket_dir / "redis.sock"), password="wrong").ping()
        assert home.socket_dir.stat().st_mode & 0o777 == 0o700
        for name in ("postgres", "redis"):
            server = psutil.Process(pid_of(home, name))
            assert server.net_connections("inet") == []
            assert home.secret(f"{name}_password") not in " ".join(server.cmdline())
    assert processes_in(home) == []


def test_a_deep_home_with_an_awkward_name_has_a_unicode_database(tmp_path):
    home = Home(tmp_path / "мой дом, 100% 'свой'" / ("глубоко" * 12))
    with services(home):
        sql(home, "CREATE EXTENSION vector")
        assert sql(home, "SELECT lower('ЁЖ'), to_tsvector('russian', '«Счета»—БАНКУ')::text") == (
            "ёж",
            "'банк':2 'счет':1",
        )
        assert redis.Redis.from_url(home.redis_url).ping()
    assert not home.socket_dir.exists()


def test_a_socket_folder_that_points_elsewhere_is_refused(home, tmp_path):
    home.create()
    home.socket_dir.symlink_to(tmp_path)
    with pytest.raises(StartError, match="belongs to you"), services(home):
        pass


def test_overlapping_commands_share_servers_until_the_last_leaves(home, launch):
    holders = [launch.holder(home) for _ in range(3)]
    for holder in holders:
        holder.wait_for("holding")
    started = sql(home, "SELECT pg_postmaster_start_time()")
    for holder in holders:
        assert sql(home, "SELECT pg_postmaster_start_time()") == started
        holder.stop()
    assert processes_in(home) == []


def test_stopping_one_home_leaves_another_alone(home, tmp_path):
    other = Home(tmp_path / "other")
    with services(home):
        sql(home, "CREATE TABLE mine ()")
        with services(other):
            assert sql(other, "SELECT to_regclass('mine')") == (None,)
        assert sql(home, "SELECT count(*) FROM mine") == (0,)


def test_after_a_crash_reused_pids_neither_block_a_start_nor_get_killed(home, launch):
    holder = launch.holder(home).wait_for("holding")
    sql(home, "CREATE TABLE kept AS SELECT 7")
    holder.stop(signal.SIGKILL)
    kill_all(processes_in(home))
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as stranger:
        locks = [*home.postgres_dir.glob("*/postmaster.pid"), *home.socket_dir.glob(".*.lock")]
        assert len(locks) == 2
        for file in (*locks, *home.run_dir.glob("*.pid")):
            file.write_text(f"{stranger.pid}\n" + file.read_text().partition("\n")[2])
        with services(home):
            assert sql(home, "SELECT * FROM kept") == (7,)
        assert stranger.poll() is None
        stranger.kill()


def test_a_backend_that_outlives_its_server_is_ended(home, launch):
    holder = launch.holder(home).wait_for("holding")
    with psycopg.connect(home.database_url, autocommit=True) as connection:
        backend = psutil.Process(connection.info.backend_pid)
        backend.suspend()  # as in a long query, it does not notice the server's death
        holder.stop(signal.SIGKILL)
        kill_all([psutil.Process(pid_of(home, "postgres"))])
        with services(home):
            assert running([backend]) == []


def test_a_failed_install_used_the_proxy_and_leaves_nothing(home, launch, dead_end, tmp_path):
    programs = tmp_path / "programs"
    command = launch.memguard(
        home, "up", f"--port={free_port()}", MEMGUARD_PROGRAMS_DIR=str(programs), **dead_end.environment
    )
    assert command.finish() == 1
    assert "Could not install" in command.err
    assert "Traceback" not in command.err
    assert dead_end.requests[0].startswith("CONNECT ")
    assert [entry.name for entry in programs.iterdir()] == ["install.lock"]


@pytest.mark.skipif(os.geteuid() != 0, reason="needs root")
@pytest.mark.parametrize("ways", [("namespace", "setuid"), ("setuid", "namespace")])
def test_root_keeps_its_data_when_the_way_changes(ways, tmp_path, monkeypatch):
    if subprocess.run(["unshare", "--user", "true"], check=False).returncode != 0:
        pytest.skip("user namespaces are forbidden here")
    tmp_path.chmod(0o700)
    home = Home(tmp_path / "home")
    for count, way in enumerate(ways, start=1):
        monkeypatch.setenv("MEMGUARD_DROP_ROOT", way)
        with services(home):
            sql(home, "CREATE TABLE IF NOT EXISTS starts (); INSERT INTO starts DEFAULT VALUES")
            assert sql(home, "SELECT count(*) FROM starts") == (count,)
            assert (
                psutil.Process(pid_of(home, "postgres")).uids().real == {"namespace": 0, "setuid": 65534}[way]
            )
    assert tmp_path.stat().st_mode & 0o777 == 0o700
