import re
import signal
import socket
from contextlib import ExitStack
from functools import partial

import psutil
import pytest

from memguard_site.embedded import services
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


def start_afresh(home, launch, port):
    first = launch.up(home, port)
    web, worker = (psutil.Process(pid_of(home, name)) for name in ("web", "worker"))
    assert all(one.nice() > web.nice() for one in (worker, *worker.children())) or web.nice() == 19
    assert listeners(home) == {("127.0.0.1", port)}
    with ExitStack() as idle:
        for _ in range(200):
            idle.enter_context(socket.create_connection(("127.0.0.1", port)))
        assert status(port, "/healthz") == 200

    second = launch.memguard(home, "up", f"--port={free_port()}")
    assert second.finish() == 1
    assert "already running" in second.err
    assert status(port, "/readyz") == 200
    return first


def stop_with_ctrl_c(home, up, key):
    assert up.stop() == 0
    assert processes_in(home) == []
    assert list(home.run_dir.glob("*.pid")) == []
    logs = "".join(log.read_text() for log in home.logs_dir.iterdir())
    assert key not in logs
    assert "superuser privileges" not in logs


def kill_the_supervisor_and_restart(home, up, restart):
    up.stop(signal.SIGKILL)
    orphans = processes_in(home)
    assert orphans
    up = restart()
    assert running(orphans) == []
    return up


def take_over_from_a_command(home, restart):
    with services(home):
        started = sql(home, "SELECT pg_postmaster_start_time()")
        up = restart()
    assert sql(home, "SELECT pg_postmaster_start_time()") == started
    return up


def kill_everything_and_damage_the_schedule(home, up):
    up.stop(signal.SIGKILL)
    kill_all(processes_in(home))
    schedule = list((home.path / "schedule").iterdir())
    assert schedule
    for file in schedule:
        file.write_bytes(b"\xff" * 999)


# One story, since each start is slow and each way of stopping needs one before it and one after.
def test_a_home_keeps_its_data_through_ctrl_c_and_kill_9_and_restarts_without_the_network(
    home, launch, dead_end
):
    for module in ("celery", "granian", "django"):
        (launch.folder / f"{module}.py").write_text("raise SystemExit('imported from the current folder')")
    port = free_port()
    up = start_afresh(home, launch, port)
    key, restart = printed_key(up), partial(launch.up, home, port, **dead_end.environment)

    kill_every_child_and_wait_for_new_ones(home, port)
    up = kill_the_supervisor_and_restart(home, up, restart)
    assert status(port, MEMORIES, key) == 200

    kill_everything_and_damage_the_schedule(home, up)
    up = take_over_from_a_command(home, restart)
    assert status(port, MEMORIES, key) == 200
    stop_with_ctrl_c(home, up, key)
    assert dead_end.requests == []


@pytest.mark.parametrize(
    ("moment", "number"),
    [
        ("postgres/partial", signal.SIGTERM),
        ("run/setup.pid", signal.SIGHUP),
        ("run/worker.pid", signal.SIGTERM),
    ],
)
def test_a_signal_during_start_up_leaves_nothing(home, launch, moment, number):
    up = launch.memguard(home, "up", f"--port={free_port()}")
    eventually((home.path / moment).exists)
    children = psutil.Process(up.process.pid).children(recursive=True)
    assert up.stop(number) == 0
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
