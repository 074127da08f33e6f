"""The backlog limit, the sweeper's restraint, and workers that give way."""

import time
import uuid
from datetime import timedelta

import psycopg
import pytest
from django.conf import settings
from django.db import transaction
from django.utils import timezone

from guard.intake import accepting, settling
from guard.memories import locks
from guard.outbox import broker, delivery, pressure, sharing
from guard.outbox.delivery import Queue, Topic
from guard.outbox.models import Message
from guard.screening.write import Write


@pytest.fixture
def unseen(tenant):
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


@pytest.fixture
def nudged(monkeypatch):
    sent = []
    monkeypatch.setattr(delivery, "_nudge", sent.append)
    return sent


def queue_up(tenant, count, due_in, queue=Queue.BATCHES):
    return Message.objects.create(
        workspace_id=tenant.workspace.id,
        topic=Topic.SETTLE,
        queue=queue,
        ids=[str(uuid.uuid4())] * count,
        due_at=timezone.now() + timedelta(seconds=due_in),
    )


def test_a_full_backlog_refuses_only_new_work_of_its_own_workspace(tenant, other_tenant):
    agent, note = tenant.agent, {"subject": "alice", "content": "My branch is Leeds"}
    first = agent.call("POST", "memories/", note, Idempotency_Key="first").expect(201)
    backlog = queue_up(tenant, settings.MEMGUARD_BACKLOG_LIMIT, due_in=600)
    time.sleep(pressure.COUNT_LIFE_SECONDS)
    said = [{"role": "user", "content": "I like tea"}]

    refused = [
        agent.call("POST", "memories/", note, Idempotency_Key="second"),
        agent.post("memories/batch/", items=[note]),
        agent.post("turns/", subject="alice", conversation="c", turns=said),
        agent.post("skills/", files={"SKILL.md": "Sort it."}),
        agent.post("/mem0/v3/memories/add/", user_id="alice", messages=said),
    ]

    assert {(one.expect(429)["code"], one.headers["Retry-After"]) for one in refused} == {
        ("backlog_full", "5")
    }
    assert tenant.memories().count() == 1
    # Two if a minute began meanwhile.
    assert tenant.events("request.refused").count() in (1, 2)
    assert agent.call("POST", "memories/", note, Idempotency_Key="first").expect(201)["id"] == first["id"]
    assert len(agent.recall("branch")) == 1
    other_tenant.agent.write("My branch is York")
    backlog.delete()
    time.sleep(pressure.COUNT_LIFE_SECONDS)
    agent.call("POST", "memories/", note, Idempotency_Key="second").expect(201)


def test_a_burst_stops_at_the_limit(tenant, unseen, monkeypatch):
    monkeypatch.setattr(settings, "MEMGUARD_BACKLOG_LIMIT", 3)

    def write():
        return pressure.admit(tenant.workspace.id, lambda: queue_up(tenant, 1, due_in=600).ids)

    for _ in range(3):
        write()
    with pytest.raises(pressure.BacklogFull):
        write()


def test_the_sweeper_repeats_only_what_has_left_its_queue(tenant, unseen, nudged, monkeypatch):
    next_in_line = {Queue.BATCHES: timezone.now() - timedelta(seconds=30)}
    monkeypatch.setattr(broker, "oldest_nudge", next_in_line.get)
    lost, _waiting = queue_up(tenant, 1, due_in=-40), queue_up(tenant, 1, due_in=-20)
    flushed = queue_up(tenant, 1, due_in=-20, queue=Queue.WRITES)

    delivery.sweep()

    assert {one.id for one in nudged if one.workspace_id == tenant.workspace.id} == {lost.id, flushed.id}


def test_a_queue_tells_when_its_next_nudge_was_sent(server):
    queue, before = f"unserved-{uuid.uuid4().hex}", timezone.now()
    assert broker.oldest_nudge(queue) is None

    delivery._nudge(Message(id=0, queue=queue))
    between = timezone.now()
    delivery._nudge(Message(id=0, queue=queue))

    assert before <= broker.oldest_nudge(queue) <= between
    broker.client().delete(queue)


def accept(tenant, count, text="An apple"):
    submissions = [accepting.Submission("alice", Write(text, key=f"k{n}")) for n in range(count)]
    accepting.accept(tenant.operator, accepting.prepare(tenant.operator, submissions))
    return Message.objects.filter(workspace_id=tenant.workspace.id).latest("id")


def test_a_worker_gives_way_when_another_has_the_subject(tenant, server, unseen, nudged):
    message = accept(tenant, 1)
    [number] = locks._numbers(tenant.workspace.id, ["alice"], locks._DRAIN_LOCKS)

    with psycopg.connect(server.home.database_url) as other:
        other.execute("SELECT pg_advisory_lock(%s::int, %s::int)", [locks._DRAIN, number])
        delivery.deliver(message.id, {Topic.SETTLE: settling.settle})

    assert [(one.id, one.queue) for one in nudged] == [(message.id, Queue.BATCHES)]
    assert list(tenant.memories().values_list("status", "attempts")) == [("pending", 0)]


def test_a_short_write_behind_a_long_one_moves_to_the_queue_for_long_work(tenant, unseen, nudged):
    accept(tenant, 1, "An apple. " * 500)

    delivery.deliver(accept(tenant, 1).id, {Topic.SETTLE: settling.settle})

    assert [one.queue for one in nudged] == [Queue.BATCHES]
    assert set(tenant.memories().values_list("status", "attempts")) == {("pending", 0)}


def test_a_worker_gives_way_between_chunks_and_goes_on_later(tenant, unseen, nudged, monkeypatch):
    monkeypatch.setattr(sharing, "SLICE_SECONDS", 0)
    message, pending = accept(tenant, accepting.CHUNK_WRITES + 1), []

    for _ in range(2):
        delivery.deliver(message.id, {Topic.SETTLE: settling.settle})
        pending.append(tenant.memories().filter(status="pending").count())

    assert (pending, len(nudged)) == ([1, 0], 1)
