"""Faults in the real services. `python -m benchmarks.faults` is the full run."""

import signal
from dataclasses import replace

import pytest
from django.db import connection

from benchmarks.faults import checks, load, stack
from guard.outbox.models import Message
from tests.runtime.harness import eventually, kill_all, status


def test_nothing_is_lost_or_doubled_with_the_worker_killed_and_redis_flushed(tenant, server):
    agent, admin = (load.Door(server.port, api.secret) for api in (tenant.agent, tenant.admin))
    database = checks.Database(server.home.database_url, tenant.workspace.name)

    with load.running(agent, "s", clients=3, pause=0.05) as ledger:
        eventually(lambda: ledger.acknowledged > 30)
        kill_all(stack.processes(server.home, "worker"))
        before = ledger.acknowledged
        eventually(lambda: ledger.acknowledged > before + 30)
    stack.flush_redis(server.home)
    assert Message.objects.filter(workspace_id=tenant.workspace.id).exists()
    eventually(lambda: not database.unfinished(), seconds=180)

    assert set(checks.breaches(ledger, database.read(admin)).values()) == {0}
    assert ledger.held
    assert ledger.recalled
    assert tenant.events("case.opened").count() == len(ledger.held)


LEDGER = load.Ledger({"s": [("a", "1"), ("b", "2")]}, ["c"], {"2"}, {"1"}, ["201", "503"])
ROWS = [("1", "s", "a", "active"), ("2", "s", "b", "quarantined")]
STORED = checks.Stored(ROWS, ["1", "2"], ["c"], 0, chain_verifies=True)


@pytest.mark.parametrize(
    ("told", "stored", "breach"),
    [
        ({}, {"memories": ROWS[1:]}, "lost"),
        ({}, {"conversations": []}, "lost"),
        ({}, {"memories": [*ROWS, ("3", "s", "a", "active")]}, "doubled"),
        ({}, {"settled": ["1", "2", "2"]}, "doubled"),
        ({}, {"conversations": ["c", "c"]}, "doubled"),
        ({"recalled": {"2"}}, {}, "held but recalled"),
        ({}, {"unfinished": 1}, "stuck"),
        ({}, {"settled": ["2", "1"]}, "out of order"),
        ({}, {"chain_verifies": False}, "chain broken"),
        ({"answers": [load.Answer(500).kind]}, {}, "wrong answers"),
        ({"answers": [load.Answer(503).kind]}, {}, "wrong answers"),
    ],
)
def test_each_check_of_the_fault_run_can_fail(told, stored, breach):
    found = checks.breaches(replace(LEDGER, **told), replace(STORED, **stored))

    assert [name for name, count in found.items() if count] == [breach]


def test_every_door_answers_503_while_postgres_is_down_and_works_when_it_is_back(tenant, server):
    agent, page = tenant.agent, tenant.path()
    cookie = "; ".join(f"{name}={one.value}" for name, one in tenant.member("admin").cookies.items())
    agent.write("My branch is Leeds")
    connection.close()
    postgres = stack.processes(server.home, "postgres")
    # The supervisor would end the outage too soon.
    supervisor = stack.processes(server.home, "web")[0].parent()
    supervisor.send_signal(signal.SIGSTOP)
    try:
        kill_all(postgres)
        replies = [agent.post("memories/", subject="alice", content="Lost")]
        replies += [agent.call("GET", path, Cookie=cookie) for path in ("/mem0/v1/ping/", page, "/readyz")]
    finally:
        supervisor.send_signal(signal.SIGCONT)
        eventually(lambda: status(server.port, "/readyz") == 200)

    assert [(reply.status, reply.headers["Retry-After"]) for reply in replies] == [(503, "2")] * 4
    assert b"The database is unavailable" in replies[2].raw
    assert agent.write("My dog is called Biscuit")["status"] == "active"
    assert len(agent.active()) == 2


def test_writes_and_reads_go_on_while_redis_is_down(tenant, server):
    tenant.agent.write("My branch is Leeds")

    kill_all(stack.processes(server.home, "redis"))

    assert len(tenant.agent.recall("branch")) == 1
    assert tenant.agent.write("My dog is called Biscuit")["status"] == "active"
    eventually(lambda: status(server.port, "/readyz") == 200)
