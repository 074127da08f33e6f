import re
import signal
import socket
from contextlib import ExitStack

import psutil
import pytest

from memguard_site.embedded import services
from memguard_site.home import Home
from tests.runtime.harness import eventually, free_port, kill_all, pid_of, processes_in, running, sql, status

MEMORIES = "/api/v1/memories/?subject=anna"


def printed_key(up):
    return re.search(r"mg_[\w-]+", up.out).group()


def listeners(home):
    sockets = [each for process in processes_in(home) for each in process.net_connections("inet")]
    return {tuple(each.laddr) for each in sockets if each.status == psutil.CONN_LISTEN}


def kill_every_child_and_wait_for_new_ones(home, port):
    names = ("postgres", "redis", "web", "worker", "scheduler")
    old = {name: psutil.Process(pid_of(home, name)) for name in names}
    pools = [*old["web"].children(), *old["worker"].children()]
    kill_all(list(old.values()))
    eventually(lambda: all(pid_of(home, name) not in (None, old[name].pid) for name in names))
    eventually(lambda: status(port, "/readyz") == 200)
    assert running(pools) == []


def test_ctrl_c_leaves_nothing_and_a_restart_keeps_the_data_without_the_network(home, launch, dead_end):
    for module in ("celery", "granian", "django"):
        (launch.folder / f"{module}.py").write_text("raise SystemExit('imported from the current folder')")
    port = free_port()
    first = launch.up(home, port)
    key = printed_key(first)
    assert listeners(home) == {("127.0.0.1", port)}
    with ExitStack() as idle:
        for _ in range(200):
            idle.enter_context(socket.create_connection(("127.0.0.1", port)))
        assert status(port, "/healthz") == 200

    second = launch.memguard(home, "up", f"--port={free_port()}")
    assert second.finish() == 1
    assert "already running" in second.err
    assert status(port, "/readyz") == 200

    assert first.stop() == 0
    assert processes_in(home) == []
    assert list(home.run_dir.glob("*.pid")) == []
    logs = "".join(log.read_text() for log in home.logs_dir.iterdir())
    assert key not in logs
    assert "superuser privileges" not in logs

    launch.up(home, port, **dead_end.environment)
    assert status(port, MEMORIES, key) == 200
    assert dead_end.requests == []


def test_kill_9_of_the_children_the_supervisor_or_everything_is_survived(home, launch):
    port = free_port()
    up = launch.up(home, port)
    key = printed_key(up)

    kill_every_child_and_wait_for_new_ones(home, port)

    up.stop(signal.SIGKILL)
    orphans = processes_in(home)
    assert orphans
    up = launch.up(home, port)
    assert running(orphans) == []

    up.stop(signal.SIGKILL)
    kill_all(processes_in(home))
    schedule = list((home.path / "schedule").iterdir())
    assert schedule
    for file in schedule:
        file.write_bytes(b"\xff" * 999)
    up = launch.up(home, port)
    assert status(port, MEMORIES, key) == 200
    assert up.stop(signal.SIGHUP) == 0
    assert processes_in(home) == []


def test_up_takes_over_from_a_command_while_another_home_uses_its_urls(home, launch, tmp_path):
    port, guest_port = free_port(), free_port()
    guest = Home(tmp_path / "guest")
    with services(home):
        started = sql(home, "SELECT pg_postmaster_start_time()")
        key = printed_key(launch.up(home, port))
    assert status(port, MEMORIES, key) == 200
    assert sql(home, "SELECT pg_postmaster_start_time()") == started

    keys = ("secret_key", "encryption_key", "fingerprint_key", "audit_key")
    shared = {f"MEMGUARD_{name.upper()}": home.secret(name) for name in keys}
    up = launch.up(guest, guest_port, DATABASE_URL=home.database_url, REDIS_URL=home.redis_url, **shared)
    assert status(guest_port, MEMORIES, key) == 200
    assert {file.stem for file in guest.run_dir.glob("*.pid")} == {"web", "worker", "scheduler"}
    assert up.stop() == 0
    assert status(port, MEMORIES, key) == 200


@pytest.mark.parametrize("moment", ["postgres/partial", "run/setup.pid", "run/worker.pid"])
def test_a_signal_during_start_up_leaves_nothing(home, launch, moment):
    up = launch.memguard(home, "up", f"--port={free_port()}")
    eventually((home.path / moment).exists)
    children = psutil.Process(up.process.pid).children(recursive=True)
    assert up.stop(signal.SIGTERM) == 0
    assert running(children) + processes_in(home) == []
    assert "Traceback" not in up.err


def test_a_busy_port_is_refused_before_any_work(home, launch):
    # With SO_REUSEPORT, as another home's web server would have.
    with socket.create_server(("127.0.0.1", 0), reuse_port=True) as taken:
        port = taken.getsockname()[1]
        up = launch.memguard(home, "up", f"--port={port}")
        assert up.finish() == 1
    assert f"Cannot use port {port}" in up.err
    assert not home.postgres_dir.exists()
