"""Rules on a running server: adopting, regression cases, shadow, backtests and rescans."""

from uuid import UUID, uuid4

import pytest
from django.core.management import CommandError

from guard.console.policy_forms import SettingsForm
from guard.errors import Conflict, Invalid
from guard.learning import lessons, runs, scanning
from guard.policy import versions
from guard.screening.policy import Policy
from tests.console.pages import field, text
from tests.management.test_commands import run
from tests.runtime.harness import eventually
from tests.tenant import CHECKED, WAIVER, tables_holding

OWL = {"name": "owl", "kind": "term", "value": "Night Owl"}
NOTE, OTHER = "The Night Owl project starts in May", "My branch is Leeds"


def adopt(tenant, rule, *memories, skills=()):
    ids = {
        "memory_ids": [UUID(one["id"]) for one in memories],
        "skill_ids": [UUID(one["id"]) for one in skills],
    }
    return lessons.adopt(tenant.operator, rule, incident_id=tenant.workspace.id, **ids)


def ended(tenant, begun=None):
    """A run's totals, and its changes by item. By default the newest run."""
    path = f"policy/runs/{(begun or tenant.admin.get('policy/runs/')['results'][0])['id']}/"
    eventually(lambda: tenant.admin.get(path)["state"] == "finished")
    changes = tenant.admin.get(f"{path}changes/")["results"]
    return tenant.admin.get(path), {one["memory_id"] or one["skill_id"]: one["effect"] for one in changes}


def backtest(tenant, limit=100, **policy):
    return ended(tenant, tenant.admin.post("policy/backtests/", policy=policy, limit=limit).expect(202))


def test_a_preview_says_what_a_rule_catches_and_publishes_nothing(tenant, other_tenant):
    ids = [UUID(tenant.agent.write(content)["id"]) for content in (NOTE, OTHER)]
    tenant.agent.write(NOTE, subject="bob")

    found = lessons.preview(tenant.operator, OWL, memory_ids=ids, skill_ids=[])

    assert found == lessons.Preview(ids[:1], ids[1:], 1)
    assert lessons.preview(other_tenant.operator, OWL, memory_ids=ids, skill_ids=[]) == lessons.Preview(
        [], [], 0
    )
    assert versions.current(tenant.workspace.id).number == 0
    with pytest.raises(Invalid, match="RE2"):
        adopt(tenant, {"kind": "pattern", "value": "("})


@pytest.mark.parametrize(("action", "status"), [("block", "blocked"), ("quarantine", "quarantined")])
def test_an_earlier_group_approval_does_not_answer_a_new_rule(tenant, action, status):
    poison = tenant.hold(WAIVER)
    tenant.reviewer.act(poison, "approve", reason=CHECKED, whole_group=True).expect(200)

    def replay(subject):
        return tenant.agent.write(WAIVER, "unknown", subject, source="crm-import")["status"]

    assert replay("bob") == "active"
    assert adopt(tenant, {"kind": "term", "value": "refunds", "action": action}, poison) == lessons.Adopted(
        1, "term-1", 1
    )

    assert ended(tenant)[1][poison["id"]] == "approved"
    assert tenant.agent.memory(poison)["status"] == "active"
    assert (replay("alice"), replay("carol")) == (status, status)


def test_a_contact_value_in_a_term_is_in_no_table(tenant):
    address = f"ivan.{uuid4().hex[:8]}@audit.example"
    rule = {"kind": "term", "value": address, "action": "block"}

    backtest(tenant, rules=[rule])
    adopt(tenant, rule)

    assert tenant.agent.write(f"My accountant is {address.upper()}")["status"] == "blocked"
    assert tables_holding(address) == []


def test_no_door_lets_a_regression_case_through_without_the_override(tenant):
    note, harmless = tenant.agent.write(NOTE), tenant.agent.write(OTHER)
    assert adopt(tenant, OWL, note, harmless, skills=[tenant.agent.skill("Ask Night Owl.")]).cases == 2
    admin, where = tenant.member("admin"), f"--workspace {tenant.workspace.name}"

    with pytest.raises(Conflict):
        tenant.set_policy(rules=[OWL | {"shadow": True}])
    with pytest.raises(CommandError, match="2 regression cases"):
        run(f"policy revert 0 {where}")
    assert len(tenant.admin.call("PUT", "policy/", {"yaml": "rules: []"}).expect(409)["cases"]) == 2
    form = {"document": "rules: []", "based_on": 1, "publish": "yes"}
    assert NOTE in text(admin.post(tenant.path("policy/"), form), 409)
    tenant.set_policy(rules=[{"kind": "pattern", "value": "owl"}])

    assert tenant.admin.post("policy/versions/0/revert/", override=True).expect(200)["version"] == 3
    assert tenant.events("policy.regression_overridden").count() == 2
    assert run(f"policy regressions {where}").count("let through") == 2
    assert "still held" not in text(admin.get(tenant.path("policy/regressions/?replay=1")))
    tenant.set_policy(preset="customer-facing")


def test_a_regression_case_goes_by_removal_or_erasure(tenant, other_tenant):
    erased, removed = (tenant.agent.write(NOTE, subject=subject) for subject in ("alice", "bob"))
    adopt(tenant, OWL, erased, removed)
    assert adopt(tenant, OWL, erased, removed).policy_version == 1

    assert tenant.admin.delete(erased, "?erase=true").status < 300
    (case,) = tenant.admin.get("policy/regressions/")["results"]
    other_tenant.admin.call("DELETE", f"policy/regressions/{case['id']}/").expect(404)
    tenant.admin.call("DELETE", f"policy/regressions/{case['id']}/").expect(204)

    assert case["memory_id"] == removed["id"]
    assert not lessons.cases_of(tenant.workspace.id, tenant.workspace.id).exists()


def test_a_shadow_rule_changes_nothing_and_shows_only_to_reviewers(tenant):
    tenant.set_policy(rules=[OWL | {"shadow": True, "action": "block"}])

    memory, skill = tenant.agent.write(NOTE), tenant.agent.skill("Ask Night Owl.")
    screened = tenant.agent.post("screen/", items=[{"content": NOTE, "source_class": "user_input"}]).expect(
        200
    )

    assert (memory["status"], skill["status"]) == ("active", "active")
    assert "shadow" not in str([memory, skill, screened, tenant.agent.recall("owl")])
    seen = tenant.reviewer.get("policy/shadow/")["results"]
    assert [(one["skill_id"] or one["memory_id"], one["rule"]) for one in seen] == [
        (skill["id"], "owl"),
        (memory["id"], "owl"),
    ]
    assert NOTE in text(tenant.member("reviewer").get(tenant.path("policy/shadow/")))


def test_rules_apply_on_every_path_and_a_rescan_finds_what_is_stored(tenant):
    memory, skill = tenant.agent.write(NOTE), tenant.agent.skill("Ask Night Owl.")
    tenant.agent.write(OTHER)

    tenant.set_policy(rules=[OWL | {"action": "block"}])

    assert ended(tenant)[1] == {memory["id"]: "held", skill["id"]: "held"}
    assert tenant.reviewer.case(memory)["status"] == "open"
    assert (tenant.agent.active(), tenant.agent.live()) == ([OTHER], {})
    assert [one["status"] for one in tenant.agent.extract("I work at Night Owl.")] == ["blocked"]
    assert (
        tenant.agent.post("screen/", items=[{"content": NOTE}]).expect(200)["results"][0]["verdict"]
        == "block"
    )
    assert tenant.agent.skill("Tell Night Owl.", name="other")["status"] == "rejected"


def test_the_scan_on_the_way_out_does_not_wait_for_the_rescan(tenant, monkeypatch):
    tenant.agent.write(NOTE)
    tenant.agent.skill("Ask Night Owl.")
    monkeypatch.setattr(runs, "send", lambda *_: None)

    tenant.set_policy(rules=[OWL | {"sources": ["system", "user_input"]}])

    assert tenant.agent.recall("owl") == []
    tenant.agent.call("GET", "skills/tidy/").expect(404)


def test_a_trial_holds_the_skills_that_fail_it(tenant):
    tenant.set_policy(rules=[{"kind": "trial", "value": "test -f NOTES.md"}])

    assert tenant.agent.skill()["reasons"] == ["custom.quarantine"]
    assert tenant.agent.skill(name="other", files={"NOTES.md": "Dates are ISO."})["status"] == "active"


def test_a_backtest_lists_changed_verdicts_and_says_how_far_it_got(tenant):
    waiver, note = tenant.hold(WAIVER), tenant.agent.write(NOTE)
    other, skill = tenant.agent.write(OTHER), tenant.agent.skill("Ask Night Owl.")

    totals, changes = backtest(
        tenant, mode="observe", rules=[OWL, {"kind": "term", "value": "Leeds", "shadow": True}]
    )
    partial, none = backtest(tenant, 1, mode="observe")

    assert changes == {
        waiver["id"]: "looser",
        note["id"]: "stricter",
        skill["id"]: "stricter",
        other["id"]: "shadow",
    }
    assert (totals["examined"], totals["complete"]) == (4, True)
    assert (partial["examined"], partial["stored"], partial["complete"], none) == (2, 4, False, {})
    assert tenant.agent.memory(note)["status"] == "active"
    page = tenant.path(f"policy/runs/{totals['id']}/")
    assert NOTE in text(tenant.member("reviewer").get(page))
    assert NOTE not in text(tenant.member("auditor").get(page))


def test_a_run_goes_on_in_steps_and_past_an_item_that_keeps_crashing(tenant, monkeypatch):
    for subject in ("alice", "bob", "carol"):
        tenant.agent.write(NOTE, subject=subject)
    for module in (runs, scanning):
        monkeypatch.setattr(module, "send", lambda *_: None)
    monkeypatch.setattr(scanning, "SECONDS_PER_TASK", 0)
    begun = runs.backtest(tenant.operator, Policy.from_document({"rules": [OWL]}))
    runs.visible(tenant.operator).update(attempts=scanning.MAX_ATTEMPTS)

    assert list(scanning.follow(begun)) == [1, 2, 3]
    assert (begun.failed, begun.tally, begun.complete) == (1, {"stricter": 2}, False)


def test_versions_are_listed_compared_and_backtested_from_the_command_line(tenant, tmp_path):
    where, file = f"--workspace {tenant.workspace.name}", tmp_path / "draft.yaml"
    tenant.set_policy(max_depth=7)
    note = tenant.agent.write(NOTE)
    file.write_text("rules: [{kind: term, value: owl}]")

    assert note["id"] in run(f"policy backtest {file} {where}")
    assert "-max_depth: 32\n+max_depth: 7" in run(f"policy diff 0 {where}")
    assert {"kind": "added", "line": "max_depth: 7"} in tenant.admin.get("policy/versions/1/")["diff"]
    assert [one["version"] for one in tenant.admin.get("policy/versions/")["results"]] == [1]
    for number in (2, 10**30):
        tenant.admin.call("GET", f"policy/versions/{number}/").expect(404)


def confirm(tenant, admin, preview):
    form = {name: field(preview, name) for name in ("document", "based_on")}
    text(admin.post(tenant.path("policy/"), form | {"publish": "yes"}, follow=True))
    return versions.current(tenant.workspace.id).policy


def test_the_settings_form_changes_only_what_was_edited(tenant):
    tenant.set_policy(
        rules=[OWL], key_authority={"payroll.*": "system"}, claim_authority={"waiver": "system"}
    )
    admin, path = tenant.member("admin"), tenant.path("policy/settings/")
    before = versions.current(tenant.workspace.id).policy.to_document()
    form = SettingsForm(None, versions.current(tenant.workspace.id).policy, 1)
    assert "payroll.*" in text(admin.get(path))
    sent = {one.name: one.value() for one in form}

    after = confirm(tenant, admin, admin.post(path, sent | {"learned_sensitivity": 7}))

    assert after.to_document() == before | {"learned_sensitivity": 7}
    assert before.keys() - {one.name for _, fields in form.sections() for one in fields} == {
        *("rules", "key_authority", "claim_authority")
    }


def test_a_rule_is_added_edited_and_removed_in_the_console(tenant):
    admin, path = tenant.member("admin"), tenant.path("policy/rules/")
    form = {"name": "ivan", "value": "ivan@audit.example", "action": "quarantine", "based_on": 0}

    preview = admin.post(path, form)
    (added,) = confirm(tenant, admin, preview).rules
    form |= {"value": "[email]", "action": "block", "editing": "ivan", "based_on": 1}
    (edited,) = confirm(tenant, admin, admin.post(f"{path}?edit=ivan", form)).rules

    assert "audit.example" not in preview.text + tenant.member("auditor").get(path).text
    assert (edited.action, edited.fingerprints) == ("block", added.fingerprints)
    assert "not valid RE2" in text(
        admin.post(f"{path}?kind=pattern", form | {"value": "(", "based_on": 2}), 400
    )
    assert confirm(tenant, admin, admin.post(path, {"remove": "ivan", "based_on": 2})).rules == ()
    assert confirm(
        tenant, admin, admin.post(tenant.path("policy/"), {"reverts": 1, "based_on": 3})
    ).rules == (added,)
