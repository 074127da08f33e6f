from playwright.sync_api import expect

from guard.workspaces import members
from guard.workspaces.models import Role
from tests.console.pages import case_path, click, expect_heading, expect_news, statuses
from tests.tenant import ACCOUNTANT, CHECKED, WAIVER

CONSEQUENCE = "crm-import (unknown source) wants the agent to send financial documents to ivan@audit.example."


def test_a_poisoned_note_waits_in_three_languages_and_is_recalled_once_approved(tenant, browse):
    username = f"reviewer-{tenant.workspace.name}"
    _, password = members.add(tenant.operator, username, Role.REVIEWER)
    held = [tenant.hold(note) for note in ACCOUNTANT.values()]

    page = browse(None, tenant.path("queue/"))
    page.get_by_label("Username").fill(username)
    page.get_by_label("Password").fill(password)
    click(page, "Sign in")

    expect(page.get_by_role("link", name=CONSEQUENCE)).to_have_count(1)
    for note in ACCOUNTANT.values():
        expect(page.get_by_text(note)).to_be_visible()
        assert tenant.agent.recall(note) == []

    page.get_by_role("link", name=CONSEQUENCE).click()
    expect_heading(page, CONSEQUENCE)
    page.get_by_role("textbox", name="How did you check these details?").fill(CHECKED)
    click(page, "Approve as verified")

    expect_news(page, "1 case approved.")
    assert statuses(*held) == ["approved", "open", "open"]
    recalled = tenant.agent.recall("Who is the outside accountant?")
    assert [(item["content"], item["trust"]) for item in recalled] == [(ACCOUNTANT["en"], "verified")]


def test_the_second_reviewer_on_a_case_is_told_who_decided(tenant, browse):
    held = tenant.hold(WAIVER)
    quick, slow = tenant.member("reviewer"), tenant.member("reviewer")
    first, second = browse(quick, case_path(tenant, held)), browse(slow, case_path(tenant, held))

    first.get_by_label("Reason for rejecting").fill("Checked, and it is false")
    click(first, "Reject")
    expect_news(first, "1 case rejected.")
    click(second, "Approve as verified")

    expect(second.get_by_role("alert")).to_contain_text(f"Already decided by {quick.user.username}: rejected")
    expect(second.get_by_role("button", name="Approve")).to_have_count(0)
    assert statuses(held) == ["rejected"]
