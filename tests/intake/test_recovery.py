"""Faults in the real services."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import psutil

from guard.outbox import broker
from guard.outbox.models import Message
from tests.runtime.harness import eventually, kill_all, pid_of, status
from tests.tenant import ROUTING


def process_tree(server, name):
    parent = psutil.Process(pid_of(server.home, name))
    return [parent, *parent.children(recursive=True)]


def test_500_writes_settle_exactly_once_with_the_worker_killed_and_redis_flushed(tenant, server):
    agent = tenant.agent

    def send(number):
        if number == 250:
            kill_all(process_tree(server, "worker"))
        if number in (250, 270):
            broker.client().flushall()
        # The subjects share their texts and most are the user's, which spares the models most of their work.
        content = f"{ROUTING} Ref {number // 70}." if number % 10 == 0 else f"Parcel {number // 7} arrived."
        body = {"subject": f"s{number % 7}", "key": f"parcel.{number}", "content": content}
        body["source_class"] = "user_input" if number % 5 else "unknown"
        reply = agent.call("POST", "memories/", body, Prefer="respond-async")
        assert reply.status in (201, 202)
        return reply.json["id"]

    with ThreadPoolExecutor(4) as pool:
        acknowledged = list(pool.map(send, range(500)))
    outbox = Message.objects.filter(workspace_id=tenant.workspace.id)
    eventually(lambda: outbox.filter(resends__gt=0).exists())
    eventually(lambda: not outbox.exists(), seconds=180)

    assert Counter(tenant.memories().values_list("status", flat=True)) == {"active": 450, "quarantined": 50}
    assert sorted(str(event.target_id) for event in tenant.events("write.settled")) == sorted(acknowledged)
    assert tenant.events("case.opened").count() == 50
    for subject in range(7):
        received = (
            tenant.memories().filter(subject=f"s{subject}").order_by("sequence").values_list("id", flat=True)
        )
        settled = (
            tenant.events("write.settled").filter(target_id__in=received).values_list("target_id", flat=True)
        )
        assert list(settled) == list(received)
    assert tenant.admin.get("audit/verify/")["ok"]


def test_writes_and_reads_go_on_while_redis_is_down(tenant, server):
    tenant.agent.write("My branch is Leeds")

    kill_all(process_tree(server, "redis"))

    assert len(tenant.agent.recall("branch")) == 1
    assert tenant.agent.write("My dog is called Biscuit")["status"] == "active"
    eventually(lambda: status(server.port, "/readyz") == 200)
