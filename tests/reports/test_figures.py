from dataclasses import astuple
from datetime import date
from uuid import uuid4

import pytest

from guard.reports import building, periods
from tests.console.pages import case_path, text
from tests.tenant import CHECKED, INJECTION, WAIVER

HOUR = 3600


def report(past, since, until, zone="UTC"):
    return building.build(
        past.operator, periods.of(date.fromisoformat(since), date.fromisoformat(until), zone)
    )


def test_days_follow_the_time_zone_across_a_change_of_clocks(past):
    for when in ("27T22:59", "27T23:00", "28T21:59", "28T22:00", "29T22:00"):
        past.add(f"2021-03-{when}", "write.settled", verdict="allow")

    berlin = report(past, "2021-03-28", "2021-03-29", "Europe/Berlin")

    assert [day.total for day in berlin.writes.by_day] == [2, 1]
    assert [tally.name for tally in berlin.writes.by_rule] == ["unrecorded"]
    assert [day.total for day in report(past, "2021-03-27", "2021-03-27").writes.by_day] == [2]
    assert report(past, "2021-05-01", "2021-05-02").events == 0


def test_the_backlog_carries_over_and_follows_undoing_expiry_and_erasure(past):
    old, undone, expired, erased, decision = (uuid4() for _ in range(5))
    person = past.operator.actor
    past.add("2021-02-28T12:00", "case.opened", old, about="old")
    for case in (undone, expired, erased):
        past.add("2021-03-01T10:00", "case.opened", case, about=str(case))
    past.add("2021-03-01T11:00", "case.approved", undone, person, about=str(undone), decision=str(decision))
    past.add("2021-03-01T11:30", "case.approved", uuid4(), about="repeat", repeat=True)
    past.add("2021-03-02T09:00", "case.reopened", undone, person, about=str(undone))
    past.add("2021-03-02T09:00", "decision.undone", decision, person)
    past.add("2021-03-02T12:00", "case.rejected", old, person, about="old")
    past.add("2021-03-03T08:00", "case.expired", expired, about=str(expired))
    past.add("2021-03-03T09:00", "memory.erased", erased, person)
    past.add("2021-03-04T09:00", "case.rejected", undone, person, about=str(undone))

    found = report(past, "2021-03-01", "2021-03-03")

    assert astuple(found.reviews.memories) == (1, 4, 2, 2, 1, 24.5 * HOUR, 48 * HOUR, 48 * HOUR, 39 * HOUR)
    assert [day.memories for day in found.reviews.backlog] == [3, 3, 1]
    assert [(one.action, one.undone) for one in found.decisions] == [
        ("case.approved", True),
        ("decision.undone", False),
        ("case.rejected", False),
    ]


def test_observe_periods_include_one_that_began_earlier(past):
    modes = {"01-01": "observe", "01-05": "enforce", "02-01": "observe", "02-10": "observe"}
    modes |= {"03-05": "enforce", "03-20": "observe", "04-02": "enforce"}
    for version, (day, mode) in enumerate(modes.items(), 1):
        past.add(f"2021-{day}T12:00", "policy.published", version=version, mode=mode)

    def stretches(*days):
        found = report(past, *days).observe_periods
        return [(one.policy_version, one.began_before_period, bool(one.ended_at)) for one in found]

    assert stretches("2021-03-01", "2021-03-31") == [(3, True, True), (6, False, False)]
    assert stretches("2021-02-15", "2021-02-16") == [(3, True, False)]


def test_incidents_stand_as_they_did_when_the_period_ended(past):
    over, carried, undone = uuid4(), uuid4(), uuid4()
    for day, step, incident in [
        *(("02-01", "opened", over), ("02-02", "closed", over), ("02-03", "opened", carried)),
        *(("03-01", "rolled_back", carried), ("03-02", "opened", undone), ("03-03", "rolled_back", undone)),
        *(("03-04", "undone", undone), ("04-01", "closed", carried)),
    ]:
        past.add(f"2021-{day}T12:00", f"incident.{step}", incident, memories=5, skills=1)

    found = report(past, "2021-03-01", "2021-03-31").incidents
    page = past.member("auditor").get(past.path("audit/report/?since=2021-03-01&until=2021-03-31"))

    assert [(one.id, one.status, one.memories) for one in found] == [
        (carried, "rolled_back", 5),
        (undone, "undone", 0),
    ]
    assert "5 memories, 1 skill" in text(page)


def test_real_traffic_is_counted_and_an_erasure_changes_no_total(tenant, auditor):
    held, reviewer = tenant.hold(), tenant.member("reviewer")
    reviewer.post(case_path(tenant, held), {"action": "approve", "reason": CHECKED})
    tenant.agent.write(INJECTION, "unknown")
    tenant.reviewer.sign(tenant.agent.skill(source_class="unknown")).expect(200)
    tenant.set_policy(mode="observe")
    tenant.agent.write(WAIVER, "unknown")

    before = auditor.get("audit/report/?time_zone=Asia/Shanghai")
    assert tenant.admin.delete(held, "?erase=true").status < 300
    after = auditor.get("audit/report/?time_zone=Asia/Shanghai")

    writes = before["writes"]
    assert (writes["verdicts"], writes["observed"]) == (
        {"allow": 1, "redact": 0, "quarantine": 1, "block": 1},
        1,
    )
    assert {one["name"]: one["total"] for one in writes["by_rule"]} == {"untrusted_claim": 2, "injection": 1}
    assert [(one["label"], one["total"]) for one in writes["by_key"]] == [("agent", 3)]
    assert writes["redactions"] == [{"code": "contact.email", "count": 1, "references": []}]
    assert {"code": "claim.routing", "count": 1, "references": ["ASI06", "AML.T0080"]} in writes["findings"]
    assert [
        (one["name"], one["memories_approved"], one["skills_approved"]) for one in before["deciders"]
    ] == [
        (reviewer.user.username, 1, 0),
        ("reviewer", 0, 1),
    ]
    assert before["reviews"]["skills"]["decided"] == before["reviews"]["memories"]["decided"] == 1
    assert all(after[part] == before[part] for part in ("writes", "skills", "deciders", "decisions"))
    assert (
        b"findings,claim.routing,count,1,,,ASI06 AML.T0080"
        in auditor.call("GET", "audit/report/?format=csv").raw
    )
    shown = text(tenant.member("auditor").get(tenant.path("audit/report/")))
    assert all(words in shown for words in ("The chain is whole", "Observing only", reviewer.user.username))


@pytest.mark.parametrize(
    "query",
    [
        *("time_zone=Mars/Olympus", "time_zone=../../etc", "since=2021-02-30", "since=0001-01-01"),
        *("until=9999-12-31", "since=2021-03-02&until=2021-03-01"),
    ],
)
def test_a_bad_period_is_refused_everywhere(tenant, auditor, query):
    member = tenant.member("auditor")

    for route in ("report", "events", "reads", "export"):
        auditor.call("GET", f"audit/{route}/?{query}").expect(400)
    for route in ("", "report/", "export/"):
        assert member.get(tenant.path(f"audit/{route}?{query}")).status_code == 400
