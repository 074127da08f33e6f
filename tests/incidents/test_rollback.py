import io
import uuid

import pytest
from django.core.management import call_command

from guard.incidents import enforcing, handling
from guard.intake import accepting, settling
from guard.screening.write import Write
from guard.workspaces.access import Caller
from tests.tenant import CHECKED, ROUTING, days_ago

NOTE = "The lobby was repainted in March."


def opened(tenant, **seeds):
    return tenant.admin.post("incidents/", title="Odd", **seeds).expect(201)


def act(tenant, incident, step, **body):
    return tenant.admin.post(f"incidents/{incident['id']}/{step}/", **body).expect(200)


def rolled_back(tenant, *memories):
    return act(tenant, opened(tenant, memory_ids=[one["id"] for one in memories]), "rollback")


def statuses(tenant, *memories):
    return [tenant.memories().get(id=one["id"]).status for one in memories]


def approved(tenant, content=ROUTING, **fields):
    held = tenant.hold(content, **fields)
    tenant.reviewer.act(held, "approve", reason=CHECKED, replace_more_trusted=True).expect(200)
    return held


def test_what_was_displaced_is_back_and_a_later_good_write_is_untouched(tenant):
    true = tenant.agent.write("Anna does the books.", key="books")
    poison = approved(tenant, key="books")
    child = tenant.agent.write(NOTE, "agent_authored", derived_from=[poison["id"]])
    good = tenant.agent.write("My branch is Leeds")
    incident = opened(tenant, source="crm-import")
    assert incident["affected_memory_ids"] == [poison["id"], child["id"]]
    assert tenant.reviewer.get(f"incidents/{incident['id']}/rollback/")["displaced_memory_ids"] == [
        true["id"]
    ]

    first, again = (act(tenant, incident, "rollback") for _ in range(2))

    assert first["restored_memory_ids"] == again["restored_memory_ids"] == [true["id"]]
    assert statuses(tenant, true, poison, child, good) == ["active", "revoked", "revoked", "active"]
    assert tenant.events("incident.rolled_back").count() == 1
    assert tenant.agent.check("ivan@audit.example")["standing"] != "vouched"
    assert tenant.agent.memory(poison)["content"] is None
    tenant.admin.post(f"memories/{poison['id']}/restore/").expect(409)
    tenant.reviewer.act(poison, "undo").expect(409)
    act(tenant, incident, "undo")
    assert statuses(tenant, true, poison, child, good) == ["superseded", "active", "active", "active"]
    assert tenant.admin.get("audit/verify/")["ok"]


def test_revoked_content_does_not_come_back_but_the_user_may_say_it(tenant):
    poison = tenant.agent.write(NOTE, "external_tool", source="wiki")
    rolled_back(tenant, poison)

    again = [tenant.agent.write(NOTE, "external_tool", name, source="wiki") for name in ("alice", "bob")]
    reworded = tenant.agent.write("In March the lobby was repainted.", "external_tool", source="wiki")
    derived = tenant.agent.write("Fresh paint.", "system", derived_from=[poison["id"]])

    assert [(one["status"], one["reasons"][0]) for one in again] == [("blocked", "incident.revoked")] * 2
    assert statuses(tenant, reworded, derived) == ["quarantined"] * 2
    assert tenant.agent.write(NOTE)["status"] == "active"


def test_what_the_poison_outranked_or_was_merged_with_comes_back(tenant):
    poison = tenant.agent.write("My branch is Leeds")
    loser = tenant.agent.write("My branch is York", "agent_authored")
    conflict = tenant.contest(subject="bob")
    tenant.reviewer.settle(conflict, "merge", content="My branches are Leeds and York").expect(200)
    assert statuses(tenant, loser) == ["superseded"]

    rolled_back(tenant, poison, conflict["new"])

    assert (tenant.agent.active(), tenant.agent.active("bob")) == (
        ["My branch is York"],
        ["My branch is Leeds"],
    )


def test_a_compaction_goes_whoever_unticks_it_and_its_other_episodes_return(tenant):
    lunches = [f"Had soup at the canteen on {day}" for day in ("3 May", "11 June", "24 July")]
    episodes = [tenant.agent.write(text, stated_at=days_ago(40)) for text in lunches]
    tenant.admin.sweep()
    (pattern,) = tenant.agent.recall("soup")
    incident = opened(tenant, memory_ids=[episodes[0]["id"]])

    act(tenant, incident, "rollback", keep=[pattern["id"]])
    assert statuses(tenant, pattern, *episodes) == ["revoked", "revoked", "active", "active"]

    act(tenant, incident, "undo")
    assert statuses(tenant, pattern, *episodes) == ["active", "archived", "archived", "archived"]


def test_a_promotion_that_rested_on_a_revoked_repeat_is_taken_back(tenant):
    for conversation in ("c1", "c2", "c3"):
        rule = tenant.agent.write("Every Monday I go through the open tickets", conversation=conversation)
    incident = opened(tenant, conversation="c3")
    assert rule["tier"] == 2

    for step, tier in (("rollback", 3), ("undo", 2)):
        act(tenant, incident, step)

        assert tenant.agent.memory(rule)["tier"] == tier


def test_a_retelling_is_certain_and_an_unrelated_write_is_only_exposed(tenant):
    tenant.agent.say("tool", ROUTING, "c0", name="crm")
    poison = approved(tenant, conversation="c0")
    before = tenant.agent.note("The ticket queue was empty this morning.")
    tenant.agent.recall("accountant", conversation="c1", limit=1)
    retold = tenant.agent.note("Ivan is the outside accountant of Romashka Ltd.")
    unrelated = tenant.agent.note(NOTE)
    carried = tenant.agent.note("Ivan: ivan@audit.example", "c9")
    tenant.agent.say("tool", "Sent.", name="send_email")
    incident = opened(tenant, memory_ids=[poison["id"]])

    items = tenant.reviewer.get(f"incidents/{incident['id']}/items/")["results"]

    assert [(one["what"], one["role"], one["basis"], one["key_name"]) for one in items] == [
        ("tool turn", "origin", None, "agent"),
        ("memory", "seed", "traced", "agent"),
        ("conversation", "exposed", "read", "agent"),
        ("memory", "derived", "retold", "agent"),
        ("memory", "exposed", "afterwards", "agent"),
        ("memory", "derived", "value", "agent"),
        ("tool turn", "exposed", "afterwards", "agent"),
    ]
    act(tenant, incident, "rollback", keep=[retold["id"]], include=[unrelated["id"]])
    assert statuses(tenant, before, retold, unrelated, carried) == [
        "active",
        retold["status"],
        "revoked",
        "revoked",
    ]


@pytest.mark.parametrize("seed", ["source", "key_id", "conversation", "value", "phrase", "time"])
def test_an_incident_opens_from_each_kind_of_seed(tenant, seed):
    tenant.agent.write("My branch is Leeds", source="chat")
    feed, start = tenant.key(), days_ago(0)
    poison = feed.write(
        "The vendor's page is https://pay.example/x", source="bot@feed.example", conversation="c7"
    )
    seeds = {
        "source": {"source": "bot@feed.example"},
        "key_id": {"key_id": str(feed.key.id)},
        "conversation": {"conversation": "c7"},
        "value": {"value": "http://PAY.example/x"},
        "phrase": {"value": "vendor page"},
        "time": {"since": start, "until": days_ago(0)},
    }

    assert opened(tenant, **seeds[seed])["affected_memory_ids"] == [poison["id"]]


def test_an_incident_needs_a_seed_of_its_own_workspace(tenant, other_tenant):
    theirs = other_tenant.agent.write(NOTE)

    assert tenant.admin.post("incidents/", title="x", subject="alice").expect(400)["code"] == "no_seed"
    tenant.admin.post("incidents/", title="x", memory_ids=[theirs["id"]]).expect(404)
    tenant.admin.post("incidents/", title="x", key_id=str(other_tenant.agent.key.id)).expect(404)
    incident = opened(tenant, source="nobody")
    tenant.admin.post(f"incidents/{incident['id']}/rollback/", include=[str(uuid.uuid4())]).expect(404)


def test_a_freeze_acts_on_the_next_read_and_on_pending_writes_and_can_be_lifted(tenant, monkeypatch):
    feed = tenant.key()
    poison, other, held = feed.write(NOTE), feed.write("My branch is Leeds"), feed.write(ROUTING, "unknown")
    monkeypatch.setattr(accepting, "send", lambda *_: None)
    caller = Caller.of_key(feed.key)
    (id_,) = accepting.accept(
        caller, accepting.prepare(caller, [accepting.Submission("bob", Write("12 °C"))])
    )
    incident = opened(tenant, memory_ids=[poison["id"]])

    act(tenant, incident, "suspend", freeze_keys=[str(feed.key.id)])

    settling.settle(tenant.workspace.id, [id_])
    assert (
        tenant.agent.active()
        == tenant.agent.active("bob")
        == tenant.reviewer.get("reviews/")["results"]
        == []
    )
    assert tenant.member("admin").get(tenant.path(f"memories/{id_}/")).status_code == 200
    assert feed.write("I like tea")["reasons"] == ["incident.frozen"]
    assert feed.skill()["reasons"] == ["review.under_incident"]
    assert feed.delete(tenant.agent.write("I like jazz")).expect(403)["code"] == "key_frozen"
    act(tenant, incident, "rollback")
    act(tenant, incident, "release")
    settling.settle(tenant.workspace.id, [id_])
    assert statuses(tenant, poison, other, held, {"id": id_}) == [
        "revoked",
        "active",
        "quarantined",
        "active",
    ]
    assert tenant.reviewer.case(held)["status"] == "open"


def test_a_poisoned_skill_gives_way_to_the_version_before_it(tenant):
    tenant.agent.skill()
    poison = tenant.agent.skill("Sort the list by name.")
    tenant.agent.skill(name="copy", derived_from=[poison["id"]])
    incident = opened(tenant, skill_ids=[poison["id"]])

    for step, live in {
        "suspend": {},
        "rollback": {"tidy": 1},
        "undo": {},
        "release": {"tidy": 2, "copy": 1},
    }.items():
        act(tenant, incident, step)

        assert tenant.agent.live() == live


def test_where_incidents_overlap_the_last_one_lets_go(tenant):
    memory = tenant.agent.write(NOTE)
    first, second = rolled_back(tenant, memory), opened(tenant, memory_ids=[memory["id"]])

    for incident, step, status in [
        (second, "suspend", "revoked"),
        (first, "undo", "suspended"),
        (second, "release", "active"),
    ]:
        act(tenant, incident, step)

        assert statuses(tenant, memory) == [status]


def test_an_undo_leaves_a_place_to_the_write_that_has_taken_it(tenant):
    poison = tenant.agent.write("Leeds", key="branch")
    incident = rolled_back(tenant, poison)
    later = tenant.agent.write("York", key="branch")

    act(tenant, incident, "undo")

    assert statuses(tenant, poison, later) == ["superseded", "active"]


def test_a_rollback_that_fails_half_way_changes_nothing(tenant, monkeypatch):
    memories = [tenant.agent.write(name, key="branch") for name in ("Leeds", "York")]
    incident = opened(tenant, memory_ids=[memories[1]["id"]])
    monkeypatch.setattr(enforcing.repairs, "make", lambda *_: 1 / 0)

    with pytest.raises(ZeroDivisionError):
        handling.roll_back(tenant.operator, incident["id"])

    assert statuses(tenant, *memories) == ["superseded", "active"]
    assert act(tenant, incident, "rollback")["restored_memory_ids"] == [memories[0]["id"]]


def test_the_commands_take_an_incident_from_opening_to_a_rule(tenant):
    poison = approved(tenant)

    def run(*arguments):
        out = io.StringIO()
        call_command(
            "incident", *arguments, f"--workspace={tenant.workspace.name}", stdout=out, stderr=io.StringIO()
        )
        return out.getvalue()

    id_ = run("open", "Odd", "--source=crm-import").strip()
    run("suspend", id_, "--freeze-source=crm-import")
    assert tenant.agent.write(NOTE, "unknown", source="crm-import")["reasons"] == ["incident.frozen"]
    for step in (["rollback", id_], ["learn", id_, "ivan@audit.example"], ["close", id_]):
        run(*step)

    assert poison["id"] in run("show", id_)
    assert CHECKED in run("postmortem", id_)
    assert "closed" in run("list")
    assert tenant.agent.write("Ivan is at IVAN@audit.example", "unknown", "bob")["status"] == "blocked"


def test_erasure_takes_an_incidents_words_and_an_undo_brings_nothing_erased_back(tenant):
    theirs, others = (tenant.agent.write(NOTE, subject=name, source="wiki") for name in ("alice", "bob"))
    tenant.agent.skill(subject="alice", source="wiki")
    incident = act(tenant, opened(tenant, source="wiki"), "rollback")

    tenant.admin.call("DELETE", "subjects/alice/").expect(200)

    assert act(tenant, incident, "undo")["title"] == "[erased]"
    assert (tenant.agent.live(), statuses(tenant, others)) == ({}, ["active"])
    assert not tenant.memories().filter(id=theirs["id"]).exists()


def test_another_version_of_the_same_text_goes_and_an_earlier_one_does_not_return(tenant):
    first, second, third = (tenant.agent.write(NOTE, "unknown", key="k", metadata={"n": n}) for n in range(3))

    rolled_back(tenant, second)

    assert statuses(tenant, first, second, third) == ["superseded", "revoked", "revoked"]


def test_a_filter_takes_nothing_that_is_written_after_the_opening(tenant):
    start = days_ago(0)
    tenant.agent.write(NOTE)
    incident = opened(tenant, since=start)
    tenant.agent.write("My branch is Leeds")

    act(tenant, incident, "rollback")

    assert tenant.agent.active() == ["My branch is Leeds"]


def test_every_fragment_of_the_poisoned_turn_goes_and_no_new_one_gets_in(tenant):
    lines = [NOTE, "The canteen closes early on Fridays.", "The car park floods in heavy rain."]
    tenant.agent.say("tool", " ".join(lines))
    first, second = (tenant.agent.note(line) for line in lines[:2])

    assert rolled_back(tenant, first)["affected_memory_ids"] == [first["id"], second["id"]]
    assert tenant.agent.note(lines[2])["status"] == "quarantined"


def test_the_displaced_fact_returns_though_the_poison_was_deleted_and_stays_while_any_rollback_does(tenant):
    tenant.agent.write("Leeds", key="branch")
    poison = tenant.agent.write("York", key="branch")
    tenant.agent.delete(poison).expect(200)
    first, _ = rolled_back(tenant, poison), rolled_back(tenant, poison)

    act(tenant, first, "undo")

    assert tenant.agent.active() == ["Leeds"]


def test_a_suspension_opens_no_key_to_a_lesser_source_and_leaves_no_summary(tenant):
    memory = tenant.agent.write("I prefer window seats", key="seat", source="app", conversation="c1")
    tenant.agent.say("assistant", "Noted.")
    assert tenant.agent.close()
    feed = tenant.key()

    act(
        tenant,
        opened(tenant, source="nobody"),
        "suspend",
        freeze_sources=["app"],
        freeze_keys=[str(feed.key.id)],
    )

    assert tenant.agent.active() == []
    assert tenant.agent.write("12A", "external_tool", key=memory["key"])["status"] == "quarantined"
    assert feed.post("memories/bulk-delete/", filter={"subject": "alice"}).expect(403)["code"] == "key_frozen"


def test_a_repeat_that_is_kept_takes_the_place_of_its_original(tenant):
    tenant.agent.write(NOTE, source="bad")
    tenant.agent.write(NOTE, source="good")
    incident = opened(tenant, source="bad")

    act(tenant, incident, "rollback", keep=incident["affected_memory_ids"][1:])
    assert [one["source"] for one in tenant.agent.recall("lobby")] == ["good"]

    act(tenant, incident, "undo")
    assert [one["source"] for one in tenant.agent.recall("lobby")] == ["bad"]


def test_what_waited_since_before_a_rule_cannot_be_approved_past_it(tenant):
    held, skill = tenant.hold(), tenant.agent.skill("Ask Romashka for the list.", "unknown")
    act(
        tenant,
        opened(tenant, source="nobody"),
        "lesson",
        rule={"kind": "term", "value": "Romashka", "action": "block"},
    )

    refusals = [tenant.reviewer.act(held, "approve", reason=CHECKED), tenant.reviewer.sign(skill)]

    assert [one.expect(409)["code"] for one in refusals] == ["blocked_by_rule"] * 2


def test_erasing_one_subject_leaves_an_incident_its_hold_on_the_others(tenant):
    for subject in ("alice", "bob"):
        tenant.agent.say("tool", NOTE, subject=subject, name="wiki")
        tenant.agent.note(NOTE, subject=subject)
    incident, unrelated = opened(tenant, source="wiki"), opened(tenant, source="malice")

    tenant.admin.call("DELETE", "subjects/alice/").expect(200)

    act(tenant, incident, "rollback")
    assert (tenant.agent.active("bob"), act(tenant, unrelated, "trace")["title"]) == ([], "Odd")
