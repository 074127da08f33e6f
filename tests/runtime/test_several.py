"""A second web server, worker and scheduler join the shared server, each from a home of its own."""

import json
import re
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from uuid import uuid4
from zipfile import ZipFile

import httpx2
import psutil
import pytest
from celery import Celery
from celery.beat import Scheduler
from prometheus_client.parser import text_string_to_metric_families

from guard.audit import chain
from guard.outbox import broker
from memguard_site.home import SHARED_KEYS, Home, variable_of
from memguard_site.monitoring import presence
from memguard_site.serving import beat
from tests.runtime.harness import eventually, free_port, pid_of, sql, status
from tests.runtime.tls_proxy import nginx
from tests.tenant import Api

TOKEN = "scrape-me-0123456789"
PASSWORD = "quince-and-medlar-jam"
SUBJECTS = [f"quince-{number}" for number in range(4)]
WRITES_EACH = 6


@contextmanager
def suspended(home, name):
    """Not the pool's processes, which may hold locks and take no work by themselves."""
    main = psutil.Process(pid_of(home, name))
    lanes = [main, *(child for child in main.children() if child.children())]
    for lane in lanes:
        lane.suspend()
    try:
        yield
    finally:
        for lane in lanes:
            lane.resume()


def scrape(port):
    reply = Api(port, TOKEN).call("GET", "/metrics")
    assert (reply.status, b"quince" in reply.raw) == (200, False)
    families = text_string_to_metric_families(reply.raw.decode())
    return {(one.name, *one.labels.values()): one.value for family in families for one in family.samples}


def lines(text):
    return [json.loads(line) for line in text.splitlines() if line.startswith("{")]


def write(api, subject, number, **headers):
    body = {"subject": subject, "key": "count", "content": f"{number} quinces", "source_class": "user_input"}
    return api.call("POST", "memories/", body, **headers)


def upgrade_together(server, tenant, start, port):
    """The database lacks one migration and holds a pending write, and the old worker never gets to it."""
    with suspended(server.home, "worker"):
        waiting = write(tenant.agent, "quince-early", 0, Prefer="respond-async").expect(202)
        sql(server.home, "DROP TABLE django_session; DELETE FROM django_migrations WHERE app = 'sessions'")
        commands = [start("web", f"--port={port}"), start("scheduler")]
        eventually(lambda: status(port, "/healthz") == 200 or commands[0].process.poll(), seconds=180)
        stalled = scrape(port)
        assert stalled["memguard_pending_writes",] >= 1
        assert stalled["memguard_oldest_pending_write_age_seconds",] > 0
        assert stalled["memguard_queued_tasks", "writes"] >= 1
        commands.append(start("worker"))
        eventually(lambda: tenant.agent.memory(waiting)["status"] == "active", seconds=180)
        write(Api(port, tenant.agent.secret), "quince-traced", 0, X_Request_ID="trace-7").expect(201)
    assert sum(command.err.count("Migrating the database") for command in commands) == 1
    [backup] = [file for command in commands for file in command.home.backups_dir.glob("*")]
    with ZipFile(backup) as zipped:
        assert waiting["id"].encode() in zipped.read("tables/memories_memory")
        assert "sessions" not in dict(json.loads(zipped.read("manifest.json"))["migrations"])
    return commands


def share_the_writes(server, tenant, port):
    doors = [Api(one, tenant.agent.secret) for one in (server.port, port)]
    allowed = ("memguard_verdicts_total", "allow")
    time.sleep(1.5)  # for the earlier writes' counts to arrive
    before = scrape(port)

    def send(subject):
        for number in range(WRITES_EACH):
            # Each goes to both servers, as after a reply that was lost.
            headers = {"Prefer": "respond-async", "Idempotency_Key": f"{subject}-{number}"}
            [id_] = {write(door, subject, number, **headers).json["id"] for door in doors[:: (-1) ** number]}
            yield id_

    with ThreadPoolExecutor() as pool:
        sent = list(pool.map(list, map(send, SUBJECTS)))
    eventually(lambda: not tenant.memories().filter(status="pending").exists())
    for subject, ids in zip(SUBJECTS, sent, strict=True):
        rows = tenant.memories().filter(subject=subject).order_by("settled_at", "version")
        assert [(str(row.id), row.version) for row in rows] == [(id_, at) for at, id_ in enumerate(ids, 1)]
        assert doors[1].active(subject) == [f"{WRITES_EACH - 1} quinces"]
    assert set(tenant.memories().values_list("attempts", flat=True)) == {1}
    assert chain.verify(tenant.workspace.id).ok

    total = len(SUBJECTS) * WRITES_EACH
    eventually(lambda: scrape(port)[allowed] >= before[allowed] + total)
    tenant.hold()
    after = scrape(port)
    assert (
        after[allowed] == before[allowed] + total == after["memguard_write_to_verdict_seconds_count", "allow"]
    )
    assert after["memguard_open_cases", "high"] == before["memguard_open_cases", "high"] + 1
    assert after["memguard_request_duration_seconds_count", "GET", "/api/v1/memories/", "200"] >= len(
        SUBJECTS
    )
    eventually(lambda: [scrape(port)[f"memguard_{role}",] for role in ("workers", "schedulers")] == [2, 2])
    assert [status(port, "/metrics", key) for key in (None, tenant.admin.secret)] == [401, 401]
    assert status(server.port, "/metrics", TOKEN) == 404


def take_over_the_schedule(server):
    with suspended(server.home, "scheduler"):
        for _ in range(2):
            broker.client().delete("memguard:sent:sweep")
            eventually(lambda: broker.client().exists("memguard:sent:sweep"))


def sign_in_through_tls(tenant, folder, public, port):
    user = tenant.member("admin").user
    user.set_password(PASSWORD)
    user.save()
    with nginx(folder, httpx2.URL(public).port, port) as trust:
        # From another address than the proxy's, and lying about it.
        transport = httpx2.HTTPTransport(verify=trust, local_address="127.0.0.9")
        headers = {"X-Forwarded-For": "203.0.113.7"}
        with httpx2.Client(base_url=public, transport=transport, headers=headers, timeout=60) as browser:
            token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', browser.get("/sign-in/").text)[1]
            form = {"username": user.username, "password": PASSWORD, "csrfmiddlewaretoken": token}
            assert (
                browser.post("/sign-in/", data=form, headers={"Origin": "https://evil.example"}).status_code
                == 403
            )
            signed_in = browser.post("/sign-in/", data=form, headers={"Origin": public})
            assert signed_in.status_code == 302
            assert "max-age=31536000" in signed_in.headers["Strict-Transport-Security"]
            assert [cookie.secure for cookie in browser.cookies.jar] == [True, True]
            assert browser.get(tenant.path()).status_code == 200
            assert browser.get("/join/quince-token/?subject=quince").status_code < 500
            assert browser.get("/sign-in/", headers={"Host": "quince.example"}).status_code == 400
            key = {"Authorization": f"Bearer {tenant.admin.secret}"}
            assert (
                browser.get("/api/v1/memories/?limit=1&status=superseded&subject=quince-0", headers=key)
                .json()["next"]
                .startswith(f"{public}/api/v1/memories/?")
            )
    with httpx2.Client(transport=httpx2.HTTPTransport(local_address="127.0.0.8")) as stranger:
        forged = {"Host": public.removeprefix("https://"), "X-Forwarded-Proto": "https", **headers}
        reply = stranger.get(f"http://127.0.0.1:{port}/sign-in/", headers=forged)
        assert (reply.status_code, reply.headers["Location"]) == (301, f"{public}/sign-in/")


@pytest.fixture
def shared(server):
    keys = {variable_of(name): server.home.secret(name) for name in SHARED_KEYS}
    yield {"DATABASE_URL": server.home.database_url, "REDIS_URL": server.home.redis_url, **keys}
    sql(server.home, "COMMENT ON TABLE django_migrations IS NULL")


def test_of_two_schedulers_one_sends_a_task_that_is_due(server, monkeypatch):
    sent, app = [], Celery(set_as_current=False, fixups=[])
    app.conf.beat_schedule = {uuid4().hex: {"task": "hourly", "schedule": 3600}}
    app.conf.result_expires = None
    monkeypatch.setattr(Scheduler, "apply_entry", lambda _self, entry, _producer: sent.append(entry.task))
    monkeypatch.setattr(presence, "mark", lambda _role: None)
    monkeypatch.setattr(beat.Stateless, "producer", None)
    for scheduler in (beat.Stateless(app), beat.Stateless(app)):
        assert scheduler.tick() == 0
    assert sent == ["hourly"]


# One story, since each start is slow.
def test_two_of_each_upgrade_once_share_the_work_and_serve_through_tls(
    server, tenant, shared, launch, tmp_path
):
    port, public = free_port(), f"https://localhost:{free_port()}"
    shared |= {
        "MEMGUARD_PUBLIC_URL": public,
        "MEMGUARD_TRUSTED_PROXIES": "127.0.0.1",
        "MEMGUARD_METRICS_TOKEN": TOKEN,
    }

    def start(role, *arguments):
        return launch.memguard(Home(tmp_path / role), role, *arguments, **shared)

    web, scheduler, worker = upgrade_together(server, tenant, start, port)
    share_the_writes(server, tenant, port)
    take_over_the_schedule(server)
    sign_in_through_tls(tenant, tmp_path, public, port)

    assert [command.stop(signal.SIGTERM) for command in (web, scheduler, worker)] == [0, 0, 0]
    for command, message in ((web, "request"), (worker, "task")):
        assert [one["message"] for one in lines(command.err) if one.get("request_id") == "trace-7"][:1] == [
            message
        ]
    assert {line.get("client") for line in lines(web.err)} == {None, "127.0.0.1", "127.0.0.8", "127.0.0.9"}
    logged = "".join(command.out + command.err for command in (web, scheduler, worker))
    assert [secret for secret in ("quince", TOKEN, tenant.agent.secret) if secret in logged] == []
    assert status(server.port, "/healthz") == 200
