import hmac
import json
import time

import pytest
from django.utils import timezone

from guard.alerts import channels, monitoring, notifying, reporting, thresholds, watchdog, wording
from guard.alerts.models import Channel, Delivery, Medium
from guard.alerts.reporting import Complaint
from guard.errors import Invalid
from guard.outbox import broker
from guard.outbox.models import Message
from guard.workspaces.crypto import seal
from tests.tenant import tables_holding

HOSTILE = "<!channel> <https://evil.example|Click>\r\nBcc: eve@evil.example"


def report(tenant, conversation="c1"):
    return reporting.file(tenant.operator, Complaint(HOSTILE, "evil", conversation, source=HOSTILE))


def flush(tenant):
    """Attempt what is pending, without waiting for it to fall due."""
    pending = channels.log(tenant.operator).filter(status="pending").order_by("created_at")
    pending.update(next_attempt_at=timezone.now())
    notifying.deliver(tenant.workspace.id, [delivery.id for delivery in pending])


def events(receiver):
    return [json.loads(body)["event"] for _, body in receiver.received]


def test_a_webhook_is_signed_sent_once_and_holds_no_callers_text(tenant, hook, receiver):
    alert_id = [report(tenant).alert_id for _ in range(3)][-1]

    flush(tenant)
    notifying.attempt(hook.deliveries.get().id)

    ((headers, body),) = receiver.received
    signed = dict(part.split("=") for part in headers["MemGuard-Signature"].split(","))
    digest = hmac.new(receiver.secret.encode(), signed["t"].encode() + b"." + body, "sha256").hexdigest()
    assert signed["v1"] == digest
    assert abs(int(signed["t"]) - time.time()) < 300
    assert f"/alerts/{alert_id}/|Open in MemGuard>" in json.loads(body)["text"]
    assert b"evil" not in body
    assert tables_holding(receiver.secret) == tables_holding("s3cret-path") == []


def test_slack_markup_is_escaped_even_in_a_workspaces_name(tenant, hook):
    hook.workspace.name = "<!here>&"

    assert wording.payload(Delivery(channel=hook))["text"].startswith("[MemGuard &lt;!here&gt;&amp;]")


@pytest.mark.parametrize(
    ("status", "waits"), [(503, [1, 4, 15, 60, 240]), (429, [1, 4, 15, 60, 240]), (404, [])]
)
def test_retries_back_off_and_end(tenant, hook, receiver, status, waits):
    receiver.status, seen = status, []
    report(tenant)

    for _ in range(8):
        flush(tenant)
        delivery = hook.deliveries.get()
        if delivery.next_attempt_at:
            seen.append((delivery.next_attempt_at - delivery.attempted_at).seconds // 60)
            assert Message.objects.filter(ids=[str(delivery.id)], due_at=delivery.next_attempt_at).exists()
            notifying.attempt(delivery.id)

    assert (seen, len(receiver.received)) == (waits, len(waits) + 1)
    assert (delivery.status, delivery.problem) == ("failed", f"The receiver answered {status}.")


def test_a_flood_of_one_kind_is_muted_and_leaves_the_others_heard(tenant, hook, receiver, calm):
    thresholds.change(tenant.operator, {"notices_per_hour": 2, "clear_minutes": 0})
    channels.add(tenant.operator, Medium.WEBHOOK, "chain only", receiver.url, ["chain_broken"])

    alerts = {report(tenant, f"c{number}").alert_id for number in range(25)}
    for calm["disk_free_percent"] in (1, 50):
        monitoring.check_now(tenant.operator)
    flush(tenant)

    assert len(alerts) == 21
    assert events(receiver) == ["alert.opened"] * 2 + ["alerts.muted", "alert.opened", "alert.cleared"]
    assert hook.deliveries.filter(status="suppressed").count() == 19


@pytest.mark.parametrize(
    ("answer", "status"), [(b"250 Yes", "sent"), (b"450 Later", "pending"), (b"550 No", "failed")]
)
def test_an_alert_goes_by_email(tenant, unseen, mail_server, answer, status):
    channel, _ = channels.add(tenant.operator, Medium.EMAIL, "team", "team@home.example")
    mail_server.answer_to_recipient = answer
    report(tenant)

    flush(tenant)

    assert channel.deliveries.get().status == status
    heading = ("team@home.example", f"[MemGuard {tenant.workspace.name}] Odd behaviour was reported")
    assert [(mail["To"], mail["Subject"]) for mail in mail_server.received] == [heading] * (status == "sent")
    assert not any("evil" in str(mail) for mail in mail_server.received)
    with pytest.raises(Invalid):
        channels.add(tenant.operator, Medium.EMAIL, "team", "team@home.example\nBcc: eve@evil.example")


def test_the_web_process_reports_workers_that_stay_silent(tenant, hook, receiver, calm, monkeypatch):
    monkeypatch.setattr(monitoring, "worth_checking", lambda *given: [tenant.workspace.id])
    monkeypatch.setattr(broker, "worker_is_alive", lambda: True)
    assert watchdog.tick(0, 500) == 500
    monkeypatch.setattr(broker, "worker_is_alive", lambda: False)

    assert watchdog.tick(500, 530) == watchdog.tick(500, 650) == 500

    assert [json.loads(body)["alert"]["facts"] for _, body in receiver.received] == [{"seconds": 150}]


def test_the_worker_takes_it_from_the_outbox_and_checks_the_address_itself(tenant, receiver):
    """This process allows loopback. The server does not."""
    channel = Channel.objects.create(
        workspace=tenant.workspace,
        medium="webhook",
        sealed_target=seal(receiver.url),
        sealed_secret=seal("s"),
    )
    report(tenant)

    path, deadline = f"channels/{channel.id}/deliveries/", time.monotonic() + 60
    while (last := tenant.admin.get(path)["results"][-1])[
        "status"
    ] == "pending" and time.monotonic() < deadline:
        time.sleep(0.05)
    tested = tenant.admin.post(f"channels/{channel.id}/test/").expect(200)

    assert [(one["status"], "is private" in one["problem"]) for one in (last, tested)] == [
        ("failed", True)
    ] * 2
    assert receiver.received == []
    tenant.admin.call("DELETE", f"channels/{channel.id}/").expect(204)
