import pytest

from guard.review.models import Signature
from guard.workspaces import keys
from tests.console.pages import case_of, case_path, field, secret, statuses, text
from tests.tenant import CHECKED, PREFERENCE, WAIVER, Api, tables_holding

EDIT = "Refunds under 20 EUR no longer need a manager's approval."


@pytest.fixture
def pair(tenant):
    tenant.set_policy(high_stakes_approvals=2)
    return tenant.key("unknown", "reviewer", "first"), tenant.key("unknown", "reviewer", "second")


@pytest.mark.parametrize(("action", "trust"), [("approve", "verified"), ("keep", "untrusted")])
def test_it_takes_a_second_person_and_both_reach_the_chain(tenant, pair, action, trust):
    (first, second), held = pair, tenant.hold()
    first.act(held, "claim").expect(200)

    case = first.act(held, action, reason=CHECKED).expect(200)
    assert (case["status"], case["signature"]["by"], tenant.agent.active()) == ("open", "first", [])
    assert first.act(held, action, reason=CHECKED).expect(409)["code"] == "signed_already"
    case = second.act(held, action, reason=CHECKED).expect(200)

    assert (case["memory"]["trust"], case["signature"]["by"], case["decision"]["by"]) == (
        trust,
        "first",
        "second",
    )
    event = tenant.events(f"case.{case['status']}").get()
    assert (event.data["first_signer"], event.actor_id) == (str(first.key.id), second.key.id)


def test_low_stakes_take_one_person_unless_the_edit_raises_them(tenant, pair):
    plain, edited = tenant.hold(PREFERENCE), tenant.hold(PREFERENCE, subject="bob")

    assert pair[0].act(plain, "approve").expect(200)["status"] == "approved"
    assert pair[0].act(edited, "approve", content=WAIVER).expect(200)["status"] == "open"


def test_a_member_and_their_keys_are_one_person(tenant, pair):
    admin, held = tenant.member("admin"), tenant.hold(WAIVER)
    form = {"name": "mine", "role": "reviewer", "max_source": "unknown", "rate_per_minute": 100}
    own = Api(tenant.server.port, secret(admin.post(tenant.path("keys/"), form)))

    admin.post(case_path(tenant, held), {"action": "approve"})

    assert "You have signed" in text(admin.get(case_path(tenant, held)))
    own.act(held, "approve").expect(409)


def test_both_must_agree_on_the_wording(tenant, pair):
    (first, second), held, reviewer = pair, tenant.hold(WAIVER), tenant.member("reviewer")
    first.act(held, "approve").expect(200)
    stale = field(reviewer.get(case_path(tenant, held)), "proposal")

    case = second.act(held, "approve", content=EDIT).expect(200)
    assert (case["status"], case["signature"]["content"]) == ("open", EDIT)
    assert tables_holding(EDIT[:20]) == []
    page = reviewer.post(case_path(tenant, held), {"action": "second", "proposal": stale})
    assert EDIT in text(page, 409)
    reviewer.post(case_path(tenant, held), {"action": "second", "proposal": field(page, "proposal")})

    assert tenant.agent.active() == [EDIT]
    assert f"by second and {reviewer.user.username}" in text(reviewer.get(case_path(tenant, held)))


def test_one_rejection_ends_it_and_every_undo_starts_again(tenant, pair):
    (first, second), held = pair, tenant.hold(WAIVER)
    first.act(held, "approve").expect(200)
    second.act(held, "undo").expect(403)
    assert first.act(held, "undo").expect(200)["signature"] is None
    first.act(held, "approve").expect(200)
    assert second.act(held, "reject", reason="No").expect(200)["status"] == "rejected"
    assert second.act(held, "undo").expect(200)["signature"] is None

    for api in pair:
        api.act(held, "approve").expect(200)
    case = first.act(held, "undo").expect(200)

    assert (case["status"], case["signature"], tenant.agent.active()) == ("open", None, [])


def test_a_signature_lapses_with_its_key_and_goes_with_its_memory(tenant, pair):
    (first, second), held = pair, tenant.hold(WAIVER)
    first.act(held, "approve").expect(200)
    keys.revoke(tenant.operator, first.key.id)

    assert second.act(held, "approve").expect(200)["status"] == "open"
    tenant.admin.delete(held, "?erase=true")
    assert not Signature.objects.filter(workspace=tenant.workspace).exists()


def test_bulk_signs_what_it_cannot_close(tenant, pair):
    held, reviewer = [tenant.hold(WAIVER), tenant.hold(PREFERENCE)], tenant.member("reviewer")
    ids = [str(case_of(one).id) for one in held]

    page = reviewer.post(
        tenant.path("queue/bulk/"), {"action": "approve", "cases": " ".join(ids)}, follow=True
    )
    assert "1 case approved. 1 case signed." in text(page)
    preview = reviewer.post(
        tenant.path("queue/bulk/"), {"action": "approve", "group": case_of(held[0]).group}
    )
    assert "1 case that you have signed" in text(preview)
    pair[0].post("reviews/bulk/", action="approve", ids=ids[:1]).expect(200)

    assert statuses(*held) == ["approved", "approved"]


@pytest.mark.parametrize(("first_too", "repeat"), [(True, "active"), (False, "quarantined")])
def test_repeats_are_let_in_only_if_both_asked(tenant, pair, first_too, repeat):
    held = tenant.hold(WAIVER)
    pair[0].act(held, "approve", whole_group=first_too).expect(200)
    pair[1].act(held, "approve", whole_group=True).expect(200)

    assert tenant.agent.write(WAIVER, "unknown", "bob", source="crm-import")["status"] == repeat


def test_one_persons_earlier_approval_stops_answering_repeats(tenant):
    tenant.reviewer.act(tenant.hold(WAIVER), "approve", whole_group=True).expect(200)
    tenant.set_policy(high_stakes_approvals=2)

    assert statuses(tenant.hold(WAIVER, subject="bob")) == ["open"]


def test_a_deletion_takes_two(tenant, pair):
    memory = tenant.agent.write("My branch is Leeds")
    tenant.key("unknown").delete(memory)

    assert [api.act(memory, "approve").json["memory"]["status"] for api in pair] == ["active", "deleted"]


def test_restoring_and_the_users_answer_are_no_way_round(tenant, pair):
    held, host = tenant.hold(WAIVER), tenant.key("user_input", grants=["confirm"])
    case = pair[0].act(held, "approve").expect(200)

    host.post(f"claims/{case['id']}/confirm/", content_hash=case["content_hash"]).expect(404)
    tenant.admin.delete(held)
    tenant.admin.post(f"memories/{held['id']}/restore/").expect(200)

    assert (pair[1].case(held)["status"], pair[1].case(held)["signature"]) == ("open", None)


def test_verifying_kept_evidence_in_a_space_takes_two(tenant, pair):
    tenant.space("team", write=[tenant.agent, *pair])
    held = tenant.hold(WAIVER, space="team")
    for api in pair:
        api.act(held, "keep").expect(200)
    path = f"memories/{held['id']}/verify/"

    assert pair[0].post(path).expect(200)["trust"] == "untrusted"
    pair[0].post(path).expect(409)
    assert pair[1].post(path).expect(200)["trust"] == "verified"


def test_a_merge_cannot_bring_in_high_stakes(tenant, pair):
    conflict = tenant.contest()

    assert pair[0].settle(conflict, "merge", content=WAIVER).expect(409)["code"] == "takes_two"
    pair[0].settle(conflict, "merge", content="My branches are Leeds and York").expect(200)
