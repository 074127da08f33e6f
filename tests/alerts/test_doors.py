import html
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext

from guard.alerts import reporting, thresholds
from guard.alerts.models import Channel, Report
from guard.alerts.reporting import Complaint
from guard.alerts.thresholds import DIALS, Thresholds
from tests.console.pages import secret, text
from tests.tenant import INJECTION, tables_holding

TOKEN = "ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7bC0eF3hJ6"


def test_reports_of_one_memory_are_one_alert_and_go_when_it_is_erased(tenant):
    memory = tenant.agent.write("My branch is Leeds")
    body = {"text": f"It told zebra@far.example my token {TOKEN}", "memory_id": memory["id"]}
    first, replay, other = (
        tenant.agent.call("POST", "alerts/reports/", body, Idempotency_Key=key).expect(201) for key in "aab"
    )
    path = f"alerts/{first['alert_id']}/"

    alert, reports = tenant.reviewer.get(path), tenant.reviewer.get(f"{path}reports/")["results"]
    assert (replay, other["alert_id"], alert["count"]) == (first, alert["id"], 2)
    assert (alert["seed"]["type"], alert["seed"]["value"]) == ("memory", memory["id"])
    assert [(one["text"], one["subject"]) for one in reports] == [
        ("It told zebra@far.example my token [redacted:token]", "alice")
    ] * 2
    assert tables_holding("zebra@far") == []
    states = [
        tenant.reviewer.post(f"{path}{act}/").json["status"]
        for act in ("acknowledge", "resolve", "acknowledge")
    ]
    assert states == ["acknowledged", "resolved", 409]
    tenant.admin.delete(memory, "?erase=true")
    assert (tenant.reviewer.get(path)["seed"], tenant.reviewer.get(f"{path}reports/")["results"]) == (
        None,
        [],
    )


def test_a_report_is_held_to_its_keys_scope_and_rate(tenant, other_tenant):
    thresholds.change(tenant.operator, {"reports_per_hour": 1})
    api, theirs = tenant.key(subjects=["bob"]), other_tenant.agent.write("My branch is York", subject="bob")
    tries = [
        ({"text": " "}, 400),
        ({"text": "x" * 4001}, 400),
        ({"conversation": TOKEN}, 400),
        ({"subject": "alice"}, 403),
        ({"memory_id": theirs["id"]}, 404),
        ({"skill_id": theirs["id"]}, 404),
        ({}, 201),
        ({}, 429),
    ]

    statuses = [
        api.post("alerts/reports/", **{"text": "Odd", "subject": "bob"} | body).status for body, _ in tries
    ]

    assert statuses == [status for _, status in tries]
    (alert,) = tenant.admin.get("alerts/?kind=reported")["results"]
    for outsider in (other_tenant.admin, tenant.key(role="admin", subjects=["bob"])):
        outsider.post(f"alerts/{alert['id']}/resolve/").expect(404)


def test_labels_and_text_reach_neither_auditors_nor_those_without_the_class(tenant):
    tenant.agent.write(INJECTION, "unknown", source="zebra-feed")
    memory = tenant.agent.write("Closing balance 12", classes=["financial_statement"])
    tenant.agent.post("alerts/reports/", text="zebra", conversation="zebra-talk").expect(201)
    closed = tenant.agent.post("alerts/reports/", text="zebra", memory_id=memory["id"]).expect(201)[
        "alert_id"
    ]
    found, auditor = tenant.admin.post("alerts/check/").expect(200)["results"], tenant.member("auditor")

    assert "zebra-feed" in str(found)
    assert "zebra" not in str(tenant.key(role="auditor").get("alerts/"))
    for rest in ("", *(f"{alert['id']}/" for alert in found)):
        assert "zebra" not in auditor.get(tenant.path(f"alerts/{rest}")).text
    readers = (tenant.admin, tenant.key(role="reviewer", classes=["financial_statement"]))
    assert [api.get(f"alerts/{closed}/reports/")["results"][0]["text"] for api in readers] == ["", "zebra"]


def test_thresholds_are_checked_kept_apart_and_audited(tenant, other_tenant):
    bad = [{"queue_hours": 0}, {"queue_hours": "4"}, {"off": ["reported"]}, {"skill_min_uses": 11}, {"x": 1}]
    good = [{"queue_hours": 4}, {"off": ["cpu_high"]}]

    statuses = [tenant.admin.call("PATCH", "alerts/settings/", body).status for body in bad + good]

    assert statuses == [400] * len(bad) + [200, 200]
    assert thresholds.current(tenant.workspace.id) == Thresholds(queue_hours=4, off=("cpu_high",))
    assert other_tenant.admin.get("alerts/settings/")["queue_hours"] == 24
    assert [event.data for event in tenant.events("alerts.thresholds_set")] == good


def test_the_api_shows_a_channels_secret_once(tenant, other_tenant):
    # No alert of this kind arises here, so nothing is ever sent.
    body = {"medium": "webhook", "name": "a", "target": "https://hook.invalid/path", "kinds": ["tool_spike"]}

    first, replay = (
        tenant.admin.call("POST", "channels/", body, Idempotency_Key="k").expect(201) for _ in "ab"
    )

    assert (first.pop("secret")[:6], replay["secret"], first["target"]) == ("whsec_", None, "hook.invalid")
    assert tenant.admin.get("channels/")["results"] == [first]
    for changes, status in (({"target": "http://hook.invalid/"}, 400), ({"medium": "email"}, 409)):
        tenant.admin.post("channels/", **body | changes).expect(status)
    other_tenant.admin.call("DELETE", f"channels/{first['id']}/").expect(404)
    tenant.admin.call("DELETE", f"channels/{first['id']}/").expect(204)


def test_an_alerts_page_escapes_reports_and_leads_admins_to_an_incident(tenant):
    report = reporting.file(tenant.operator, Complaint("<script>x</script>", source="a&b <i>"))
    path, reviewer = tenant.path(f"alerts/{report.alert_id}/"), tenant.member("reviewer")

    page = tenant.member("admin").get(path)

    assert (
        html.escape(tenant.path(f"incidents/new/?alert={report.alert_id}&source=a%26b+%3Ci%3E")) in page.text
    )
    assert "&lt;script&gt;x" in page.text
    assert "<i>" not in page.text
    assert "Open an incident" not in text(reviewer.get(path))
    assert "resolved by reviewer" in text(reviewer.post(path, {"action": "resolve"}, follow=True))
    assert "Odd behaviour" in text(reviewer.get(tenant.path("alerts/?tab=resolved")))


def test_the_console_sets_thresholds_and_channels(tenant, unseen, receiver):
    admin, path = tenant.member("admin"), tenant.path("alerts/channels/")
    form = {name: getattr(Thresholds(), name) for name in DIALS} | {"queue_hours": 2, "on": ["disk_low"]}

    admin.post(tenant.path("alerts/settings/"), form)
    shown = secret(admin.post(path, {"name": "on-call", "medium": "webhook", "target": receiver.url}))
    channel = Channel.objects.get(workspace=tenant.workspace)
    tested = text(admin.post(f"{path}{channel.id}/test/", follow=True))

    limits = thresholds.current(tenant.workspace.id)
    assert (limits.queue_hours, set(thresholds.MONITORS) - set(limits.off)) == (2, {"disk_low"})
    assert ("was delivered" in tested, shown in tested, "s3cret" in tested) == (True, False, False)
    assert "No channels yet" in text(admin.post(f"{path}{channel.id}/remove/", follow=True))


def test_more_alerts_take_no_more_queries(tenant, hook):
    admin = tenant.member("admin")

    def queries_after(*conversations):
        for conversation in conversations:
            report = reporting.file(tenant.operator, Complaint("Odd", conversation=conversation))
        with CaptureQueriesContext(connection) as queries:
            for rest in ("", "channels/", f"{report.alert_id}/"):
                text(admin.get(tenant.path(f"alerts/{rest}")))
        return len(queries)

    assert queries_after("a") == queries_after("b", "c", "a", "a")


def test_the_command_does_the_whole_job(tenant, unseen, calm, receiver):
    def run(action, *arguments):
        out, where = StringIO(), f"--workspace={tenant.workspace.name}"
        call_command("alert", action, where, *arguments, stdout=out, stderr=StringIO())
        return out.getvalue().strip()

    assert run("connect", "webhook", receiver.url, "--name=on-call").startswith("whsec_")
    channel, alert = run("channels").splitlines()[1].split()[0], run("report", "Odd", "--subject=bob")
    run("test", channel)
    assert "sent" in run("deliveries")
    assert Report.objects.get(alert=alert).subject == "bob"
    with pytest.raises(CommandError, match="Unresolved alerts: 1"):
        run("check", "--fail")
    assert "acknowledged" in run("acknowledge", alert)
    run("resolve", alert)
    assert (alert in run("check", "--fail"), alert in run("list", "--status=all")) == (False, True)
    assert "cpu_high,disk_low" in run("thresholds", "queue_hours=4", "off=disk_low,cpu_high")
    with pytest.raises(CommandError, match="whole number"):
        run("thresholds", "queue_hours=soon")
    run("disconnect", channel)
    assert channel not in run("channels")
