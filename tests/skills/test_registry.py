import io
import subprocess
import uuid

import pytest
from django.core.management import CommandError, call_command

from guard.screening.vocabulary import SourceClass
from guard.workspaces import keys
from guard.workspaces.access import Caller
from guard.workspaces.models import Member, Role
from tests.tenant import Api, skill_text


def use(api, conversation, success=True):
    skill = api.get(f"skills/track_order/?conversation={conversation}")
    return api.post(f"skills/{skill['id']}/outcomes/", receipt=skill["receipt"], success=success).expect(201)


def test_a_signature_binds_to_the_hash_and_is_not_the_authors(tenant):
    skill = tenant.admin.skill(source_class="unknown")

    assert tenant.admin.sign(skill).expect(403)["code"] == "own_skill"
    assert tenant.reviewer.sign(skill, content_hash="0" * 64).expect(409)["code"] == "content_changed"
    signed = tenant.reviewer.sign(skill, comment="Read it all.").expect(200)

    assert (signed["status"], signed["trust"], signed["gates"][4]["status"]) == (
        "active",
        "verified",
        "passed",
    )
    assert [(one["act"], one["content_hash"]) for one in signed["record"]] == [
        (act, skill["content_hash"]) for act in ("approved", "went_live")
    ]


def test_two_signatures_are_two_peoples(tenant):
    tenant.set_policy(skill_approvals=2)
    skill = tenant.agent.skill(source_class="unknown")
    admin = Caller.of_member(Member.objects.get(user=tenant.member("admin").user))
    request = keys.KeyRequest("spare", SourceClass.UNKNOWN, Role.REVIEWER)
    first, second = (Api(tenant.server.port, keys.create(admin, request)[1]) for _ in range(2))

    assert first.sign(skill).expect(200)["status"] == "quarantined"
    assert [api.sign(skill).expect(409)["code"] for api in (first, second)] == ["signed_already"] * 2
    assert tenant.reviewer.sign(skill).expect(200)["status"] == "active"


def test_requested_changes_reach_the_author_and_the_same_text_stays_held(tenant):
    skill = tenant.agent.skill(source_class="unknown")
    path = f"skills/{skill['id']}"
    tenant.reviewer.post(f"{path}/comments/", comment="Which?", file="SKILL.md", line=99).expect(400)
    tenant.reviewer.post(f"{path}/comments/", comment="Which date?", file="SKILL.md", line=6).expect(200)
    tenant.reviewer.post(f"{path}/request-changes/", comment="Name the column.").expect(200)

    assert [one["comment"] for one in tenant.agent.get(f"{path}/")["record"]] == [
        "Which date?",
        "Name the column.",
    ]
    tenant.reviewer.sign(skill).expect(409)
    assert tenant.agent.skill()["reasons"] == ["review.turned_down_before"]


def test_a_new_version_needs_its_own_signature_and_withdraws_the_one_that_waited(tenant):
    tenant.reviewer.sign(tenant.agent.skill(source_class="unknown")).expect(200)
    second, _ = (tenant.agent.skill(f"Sort by column {n}.", "unknown") for n in (2, 3))

    versions = tenant.reviewer.get(f"skills/{second['id']}/versions/")["results"]

    assert [one["status"] for one in versions] == ["quarantined", "withdrawn", "active"]


def test_probation_ends_after_separate_conversations_and_trust_stays(tenant):
    agent, before = tenant.agent, tenant.agent.learn()

    repeated = [use(agent, name) for name in ("a", "a", "a", "", "b", "c")][-2]
    relapsed = use(agent, "c", success=False)
    proven = use(agent, "d")

    assert [one["probation"] for one in (before, repeated, relapsed, proven)] == [True, True, True, False]
    assert (proven["trust"], proven["uses"], proven["success_rate"]) == (before["trust"], 8, 7 / 8)


def test_an_outcome_counts_only_once_and_with_this_keys_receipt(tenant):
    skill = tenant.agent.learn()
    own, others = (api.get("skills/track-order/")["receipt"] for api in (tenant.agent, tenant.key()))

    def report(receipt):
        return tenant.agent.post(f"skills/{skill['id']}/outcomes/", receipt=receipt, success=True)

    for receipt in (others, tenant.agent.get("skills/")["receipt"], str(uuid.uuid4())):
        assert report(receipt).expect(422)["code"] == "no_receipt"
    assert [report(own).expect(201)["uses"] for _ in range(2)] == [1, 1]


def test_search_finds_live_skills_in_any_language(tenant, other_tenant):
    tenant.agent.skill()
    tenant.agent.learn()
    tenant.agent.learn(name="held_order", source_class="unknown")

    found = tenant.agent.get(
        "skills/?query=%D0%B3%D0%B4%D0%B5+%D0%BC%D0%BE%D0%B9+%D0%B7%D0%B0%D0%BA%D0%B0%D0%B7"
    )

    assert [skill["name"] for skill in found["results"]] == ["track-order", "tidy"]
    assert other_tenant.agent.get("skills/?query=order")["results"] == []


def test_rollbacks_and_retirements_are_in_the_git_history(tenant, tmp_path):
    first, second = (tenant.agent.skill(f"Sort by column {n}.", files={f"notes/{n}.md": "x"}) for n in (1, 2))
    tenant.agent.skill("Held text.", "unknown")
    tenant.reviewer.post(f"skills/{second['id']}/retire/").expect(200)
    assert tenant.agent.live() == {}
    tenant.reviewer.post(f"skills/{first['id']}/rollback/").expect(200)
    assert tenant.agent.live() == {"tidy": 1}

    (tmp_path / "skills.bundle").write_bytes(tenant.reviewer.call("GET", "exports/skills/").raw)

    subprocess.run(["git", "clone", "-q", "skills.bundle"], cwd=tmp_path, check=True)
    subprocess.run(["git", "fsck", "--strict"], cwd=tmp_path / "skills", check=True)
    log = subprocess.check_output(["git", "log", "--format=%s"], cwd=tmp_path / "skills", text=True)
    assert log.splitlines() == [
        "Roll back to tidy v1",
        "Take out of use tidy v2",
        "Publish tidy v2",
        "Publish tidy v1",
    ]
    assert [path.name for path in (tmp_path / "skills/tidy/notes").iterdir()] == ["1.md"]


def test_the_command_submits_a_folder_and_fails_on_a_rejected_one(tenant, tmp_path):
    def submit(text):
        (tmp_path / "SKILL.md").write_text(text)
        options = [f"--workspace={tenant.workspace.name}", "--source-class=system"]
        call_command("skill", "submit", str(tmp_path), *options, stdout=io.StringIO(), stderr=io.StringIO())

    submit(skill_text())

    assert tenant.agent.live() == {"tidy": 1}
    with pytest.raises(CommandError, match="rejected"):
        submit("# Tidy")


def test_what_was_rolled_back_from_does_not_return_by_being_sent_again(tenant):
    first, _ = tenant.agent.learn(), tenant.agent.learn("Report the status.")
    tenant.reviewer.post(f"skills/{first['id']}/rollback/").expect(200)

    assert tenant.agent.learn("Report the status.")["reasons"] == ["review.turned_down_before"]
