import os
import sys
from functools import partial

from memguard_site.embedded import logs, processes
from memguard_site.embedded.supervisor import Child, Supervisor, back_off
from tests.runtime.harness import eventually


def supervise(home, program):
    home.create()
    supervisor = Supervisor(home)
    supervisor.add(
        Child("web", partial(processes.start, home, "web", [sys.executable, "-c", program], os.environ))
    )
    return supervisor


def test_a_child_that_keeps_dying_is_reported_with_its_log(home, capsys):
    supervisor = supervise(home, "raise SystemExit('no such setting')")
    eventually(lambda: supervisor.tick() or supervisor.failing())
    before, after = capsys.readouterr().err.split("web keeps dying")
    assert before.count("web died") == 2
    assert after.count("no such setting") == 3


def test_the_wait_doubles_up_to_a_limit():
    assert [back_off(deaths) for deaths in (1, 2, 3, 7, 5000)] == [0.5, 1, 2, 30, 30]


def test_a_long_log_is_cut_while_its_child_runs(home):
    supervisor = supervise(
        home, f"print('x' * {2 * logs.MAX_BYTES}, flush=True); import time; time.sleep(30)"
    )
    try:
        eventually(lambda: logs.path(home, "web").stat().st_size > 2 * logs.MAX_BYTES)
        supervisor.tick()
        assert sorted(log.stat().st_size for log in home.logs_dir.iterdir()) == [0, logs.MAX_BYTES]
    finally:
        processes.stop(home, "web")
