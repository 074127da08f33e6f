from datetime import timedelta
from uuid import uuid4

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from guard.alerts import activity, briefs, chains, monitoring, records, thresholds, vitals
from guard.alerts.models import Lookout
from guard.alerts.thresholds import Thresholds
from guard.audit import chain
from guard.audit.actions import Action
from guard.audit.journal import record
from guard.audit.models import ChainHead
from guard.conversations.models import Turn
from guard.outbox.delivery import Topic, send_at
from guard.review.models import Case
from guard.skills.models import Outcome
from tests.tenant import INJECTION, ROUTING


def check(tenant, kind):
    return briefs.of(
        tenant.operator, [one for one in monitoring.check_now(tenant.operator) if one.kind == kind]
    )


def seeds(found):
    return sorted((brief.seed.type, brief.seed.value) for brief in found)


@pytest.fixture
def pass_time(monkeypatch):
    def forward(**span):
        before = timezone.now
        monkeypatch.setattr(timezone, "now", lambda: before() + timedelta(**span))

    return forward


@pytest.mark.parametrize(
    ("newest_first", "falls"),
    [
        ("----", False),
        ("-----", True),
        ("-+-+-+-+-+", False),
        ("---+++++++" + "+" * 10, True),
        ("--++++++++" + "+" * 10, False),
        ("----++++++" + "--+++", False),
        ("+" * 10 + "-" * 50, False),
    ],
)
def test_a_rate_is_judged_against_the_floor_and_its_own_past(newest_first, falls):
    assert bool(activity.falling_rate([mark == "+" for mark in newest_first], Thresholds())) == falls


def test_a_failing_skill_is_one_alert_that_clears_when_it_recovers(tenant):
    thresholds.change(tenant.operator, {"clear_minutes": 0})
    skill = tenant.agent.skill()["id"]

    def use(times, succeeded):
        for _ in range(times):
            Outcome.objects.create(version_id=skill, receipt_id=uuid4(), succeeded=succeeded)
        record(tenant.operator.actor, Action.SKILL_USED, skill)
        return check(tenant, "skill_failing")

    assert use(15, True) == []
    first, again = use(4, False), use(1, False)
    assert (seeds(first), again[0].alert.id) == ([("skill", skill)], first[0].alert.id)
    assert again[0].summary == "It succeeded in 50% of its last 10 uses. Before that it was 100%."
    assert use(10, True) == []
    assert records.get(tenant.operator, first[0].alert.id).cleared


def test_blocked_writes_are_counted_once_by_source_until_resolved(tenant):
    for source in ("web", "web", ""):
        tenant.agent.write(INJECTION, "unknown", source=source)

    check(tenant, "write_blocked")
    found = sorted(check(tenant, "write_blocked"), key=lambda brief: brief.alert.count)

    assert [brief.alert.count for brief in found] == [1, 2]
    assert seeds(found) == [("key", str(tenant.agent.key.id)), ("source", "web")]
    for brief in found:
        records.resolve(tenant.operator, brief.alert.id)
    assert check(tenant, "write_blocked") == []
    tenant.agent.write(INJECTION, "unknown", source="web")
    assert [brief.alert.count for brief in check(tenant, "write_blocked")] == [1]


def test_a_tool_spikes_only_against_its_own_past(tenant, unseen, calm, pass_time):
    def call(name, times):
        fixed = {"role": "tool", "content": "", "taints": True, "conversation": "c9"}
        Turn.objects.bulk_create(Turn(workspace=tenant.workspace, name=name, **fixed) for _ in range(times))

    call("search", 60), call("send_mail", 2)
    pass_time(minutes=30)
    call("search", 40), call("send_mail", 30), call("rare", 29)

    (found,) = check(tenant, "tool_spike")
    assert (found.targets[0].name, seeds([found])) == ("send_mail", [("conversation", "c9")])
    pass_time(minutes=11)
    assert check(tenant, "tool_spike") == []


def test_held_writes_spike_by_label_or_by_key_and_then_fall_overdue(tenant):
    thresholds.change(tenant.operator, {"held_min_writes": 2})
    for number, source in enumerate(["crm", "crm", "one", "another"]):
        tenant.hold(ROUTING, subject=f"s{number}", source=source)

    assert seeds(check(tenant, "held_spike")) == [("key", str(tenant.agent.key.id)), ("source", "crm")]
    assert check(tenant, "queue_overdue") == []
    Case.objects.filter(workspace=tenant.workspace, subject="s0").update(
        created_at=timezone.now() - timedelta(2)
    )
    assert check(tenant, "queue_overdue")[0].alert.facts == {"cases": 1, "hours": 48}


@pytest.mark.parametrize(
    ("kind", "reading", "bad"),
    [
        ("disk_low", "disk_free_percent", 9),
        ("memory_low", "memory_free_percent", 4),
        ("cpu_high", "cpu_load_percent", 201),
    ],
)
def test_a_reading_that_hovers_is_one_alert(tenant, unseen, calm, pass_time, kind, reading, bad):
    good, ids = calm[reading], set()

    for calm[reading] in (bad, good, bad, good):
        ids.add(check(tenant, kind)[0].alert.id)
        pass_time(minutes=3)

    assert (len(ids), check(tenant, kind)) == (1, [])


def test_a_condition_that_was_resolved_stays_quiet_for_a_while_and_can_be_switched_off(
    tenant, unseen, calm, pass_time
):
    calm["backlog"] = {tenant.workspace.id: timezone.now() - timedelta(minutes=3)}
    records.resolve(tenant.operator, check(tenant, "worker_lag")[0].alert.id)

    assert check(tenant, "worker_lag") == []
    pass_time(minutes=61)
    assert len(check(tenant, "worker_lag")) == 1
    thresholds.change(tenant.operator, {"off": ["worker_lag"]})
    pass_time(minutes=6)
    assert check(tenant, "worker_lag") == []


def test_a_notification_that_waits_is_no_backlog(tenant, other_tenant, unseen):
    send_at(tenant.workspace.id, Topic.NOTIFY, [], timezone.now())
    send_at(other_tenant.workspace.id, Topic.SETTLE, [], timezone.now())

    assert vitals.read().backlog.keys() & {tenant.workspace.id, other_tenant.workspace.id} == {
        other_tenant.workspace.id
    }


@pytest.mark.parametrize(("limit", "free"), [("1000", 15), ("max", 100)])
def test_a_containers_limit_counts(tmp_path, limit, free):
    for name, text in {"max": limit, "current": "950", "stat": "anon 850\ninactive_file 100\n"}.items():
        (tmp_path / f"memory.{name}").write_text(text)

    assert vitals.container_free_percent(tmp_path) == free


def test_a_broken_chain_alerts_until_it_verifies(tenant, unseen, calm):
    head = ChainHead.objects.filter(workspace_id=tenant.workspace.id)
    seal = head.get().seal

    head.update(seal="forged")
    assert check(tenant, "chain_broken")[0].alert.facts == {"event": 2}
    head.update(seal=seal)
    assert check(tenant, "chain_broken") == []


def test_a_chain_is_verified_again_only_after_its_rest(tenant, unseen, calm, pass_time, monkeypatch):
    verified, ours = [], Lookout.objects.filter(workspace=tenant.workspace)
    monitoring.check_now(tenant.operator)
    monkeypatch.setattr(chain, "verify", lambda id_: verified.append(id_))
    monkeypatch.setattr(Lookout, "objects", ours)

    def after(minutes, *, grown):
        pass_time(minutes=minutes)
        if grown:
            record(tenant.operator.actor, Action.POLICY_PUBLISHED)
        monitoring.check_workspace(tenant.workspace.id, vitals.read())
        chains.verify_due()
        return len(verified)

    assert [after(1, grown=True), after(60, grown=False), after(600, grown=False)] == [0, 1, 1]
    ours.update(chain_seconds=300)
    assert [after(1, grown=True), after(400, grown=False), after(1500, grown=False)] == [1, 2, 3]


def test_an_idle_workspace_costs_no_query_of_its_own(tenant, unseen, calm, request):
    def is_checked():
        with CaptureQueriesContext(connection) as queries:
            found = list(monitoring.worth_checking(vitals.read(), timezone.now()))
        assert len(queries) == 1
        monitoring.check_workspace(tenant.workspace.id, vitals.Vitals(50, 50, 10, {}))
        return tenant.workspace.id in found

    is_checked()
    calm["disk_free_percent"] = 1
    assert not is_checked()
    record(tenant.operator.actor, Action.POLICY_PUBLISHED)
    assert [is_checked(), is_checked()] == [True, False]
    monitoring.check_workspace(tenant.workspace.id, vitals.read())
    assert not is_checked()
    request.getfixturevalue("hook")
    assert [is_checked(), is_checked()] == [True, True]
    calm["disk_free_percent"] = 50
    assert is_checked()
    records.visible(tenant.operator).delete()
    assert not is_checked()
    Turn.objects.create(workspace=tenant.workspace, role="tool", content="", taints=True)
    assert is_checked()
