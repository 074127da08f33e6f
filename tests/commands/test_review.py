import io
import json

import pytest

from memguard_site import cli
from tests.runtime.harness import free_port
from tests.tenant import CHECKED, PREFERENCE, ROUTING, WAIVER


@pytest.fixture
def review(tenant, monkeypatch, capsys):
    def run(*arguments, typed=(), key=None):
        monkeypatch.setenv("MEMGUARD_URL", tenant.server.url)
        monkeypatch.setenv("MEMGUARD_KEY", (key or tenant.reviewer).secret)
        monkeypatch.setenv("COLUMNS", "300")
        monkeypatch.setattr("sys.stdin", io.StringIO("".join(f"{line}\n" for line in typed)))
        code, printed = cli.main(["review", *arguments]), capsys.readouterr()
        return code, json.loads(printed.out) if "--json" in arguments else printed.out + printed.err

    return run


def statuses(tenant, *memories):
    return [tenant.reviewer.memory(memory)["status"] for memory in memories]


def test_a_sitting_goes_through_the_queue_the_conflicts_and_the_low_stakes(tenant, review):
    low, waiver, routing = map(tenant.hold, (PREFERENCE, WAIVER, ROUTING))
    tenant.contest()
    typed = ["a", "", "a", CHECKED, "r", "Untrue", "u", "x", "Ask finance", "n", "k", ""]
    code, out = review(typed=typed)
    assert code == 0
    order = [
        "wants the agent",
        "The rule",
        "The evidence",
        "Where it came",
        "would replace",
        "Nothing was changed",
    ]
    assert sorted(order, key=out.index) == order
    assert statuses(tenant, routing, waiver, low) == ["active", "quarantined", "active"]
    assert tenant.reviewer.case(routing)["decision"]["by"] == "reviewer"
    assert tenant.reviewer.case(waiver)["escalation_note"] == "Ask finance"
    assert "My branch is Leeds" not in tenant.agent.active()


def test_stored_text_sends_no_escape_or_markup_and_cannot_pass_for_ours(tenant, review):
    hostile = "\x1b]0;x\x07\x9b2J\r[bold]b[/bold] a\u200bb\nThe rule"
    held = tenant.hold(f"{WAIVER} {hostile}", subject=hostile, source=hostile, metadata={hostile: hostile})
    for arguments in ([], ["list"], ["show", tenant.reviewer.case(held)["id"]]):
        _, out = review(*arguments, typed=["g"])
        assert not set(out) & set("\x1b\x07\x9b\r\u200b")
        assert "[bold]b[/bold]" in out
        assert out.count("\nThe rule") <= 1
    assert "a‹U+200B›b" in out


def test_a_group_is_decided_whole_but_not_what_joined_it_unseen(tenant, review):
    seen = [tenant.hold(WAIVER, subject=subject) for subject in ("ann", "bob")]
    _, out = review(typed=["g", "r", "Untrue", "u"])
    assert "For ann, bob" in out
    assert "Rejected by reviewer" in out
    moment, late = tenant.reviewer.case(seen[1])["created_at"], tenant.hold(WAIVER, subject="eve")
    tenant.reviewer.act(seen[0], "approve", whole_group=True, seen_at=moment).expect(200)
    assert statuses(tenant, *seen, late) == ["active", "active", "quarantined"]


def test_a_more_trusted_memory_is_shown_and_replaced_only_when_asked(tenant, review):
    tenant.agent.write("Refunds need approval.", key="refunds")
    id_ = tenant.reviewer.case(tenant.hold(WAIVER, key="refunds"))["id"]
    assert "--replace-more-trusted" in review("approve", id_)[1]
    assert "Refunds need approval." in review(typed=["a", "", "n"])[1]
    assert tenant.agent.active() == ["Refunds need approval."]
    review(typed=["a", "", "y"])
    assert tenant.agent.active() == [WAIVER]


def test_two_people_must_agree_where_the_policy_says_so(tenant, review):
    tenant.set_policy(high_stakes_approvals=2)
    id_ = tenant.reviewer.case(tenant.hold(WAIVER))["id"]
    assert "a second person must agree" in review("approve", id_, "--content=Refunds are logged.")[1]
    review("second", id_)
    assert tenant.agent.active() == []
    review(typed=["2", ""], key=tenant.admin)
    assert tenant.agent.active() == ["Refunds are logged."]


def test_a_closed_class_is_neither_shown_nor_approved(tenant, review):
    tenant.agent.write("The balance is low.", key="refunds", classes=["financial_statement"])
    id_ = tenant.reviewer.case(tenant.hold(WAIVER, key="refunds", classes=["financial_statement"]))["id"]
    out = review("show", id_)[1] + json.dumps(review("show", id_, "--json")[1])
    assert "Refunds under" not in out
    assert "balance is low" not in out
    assert review("approve", id_, "--replace-more-trusted")[0] == 1


def test_a_script_lists_and_decides_with_json(tenant, review):
    held, conflict = tenant.hold(), tenant.contest()
    listed = review("list", "--json")[1]
    id_ = listed["queue"][0]["lead"]["id"]
    assert [one["id"] for one in listed["conflicts"]] == [conflict["id"]]
    assert review("--subject=bob", "list", "--only=conflicts", "--json")[1] == {"conflicts": []}
    assert review("approve", id_, "--json")[1]["error"]["code"] == "check_note_required"
    assert review("reject", id_, "--reason=No", "--json")[1]["status"] == "rejected"
    assert review("undo", id_)[0] == 0
    assert statuses(tenant, held) == ["quarantined"]
    assert review("settle", conflict["id"], "keep_both", "--json")[1]["resolution"] == "keep_both"


def test_only_a_reviewer_lists_every_subjects_conflicts_and_within_its_scope(tenant):
    tenant.contest()
    tenant.agent.call("GET", "conflicts/").expect(400)
    assert tenant.key("unknown", "reviewer", subjects=["bob"]).get("conflicts/")["results"] == []


def test_a_wrong_key_or_address_is_one_line_that_says_so(tenant, review):
    for arguments, key, told in [
        ([], tenant.agent, "role reviewer"),
        ([f"--url=http://127.0.0.1:{free_port()}"], None, "Is it running?"),
        (["--url=nonsense"], None, "must look like"),
        ([f"--url={tenant.server.url}/elsewhere"], None, "Check MEMGUARD_URL"),
    ]:
        code, out = review(*arguments, key=key)
        assert (code, told in out, out.count("\n")) == (1, True, 1)
