from playwright.sync_api import expect

from tests.console.pages import click, expect_heading, expect_news, statuses
from tests.tenant import CHECKED, INJECTION, WAIVER


def test_a_reviewer_works_the_queue_with_plain_forms(tenant, browse, reviewer):
    routing, waiver = tenant.hold(), tenant.hold(WAIVER, source="wiki")
    page = browse(reviewer, tenant.path("queue/"), java_script_enabled=False)

    page.get_by_role("searchbox", name="Source").fill("wiki")
    click(page, "Filter")
    expect(page.locator("[data-row]")).to_have_count(1)
    page.get_by_label("Select").check()
    click(page, "Reject…")
    page.get_by_label("Reason").fill("False")
    click(page, "Reject 1")
    expect_news(page, "1 case rejected.")
    click(page, "Undo last")
    expect_news(page, "Undone.")
    click(page, "Claim")
    click(page, "Release")
    page.locator("summary", has_text="Keep as untrusted evidence").click()
    click(page, "Keep as evidence")
    page.get_by_role("link", name="Clear the filters").click()
    page.get_by_role("link", name="ivan@audit.example").click()
    page.get_by_role("textbox", name="How did you check").fill(CHECKED)
    click(page, "Approve as verified")

    expect_news(page, "1 case approved.")
    assert statuses(routing, waiver) == ["approved", "kept"]


def test_an_admin_works_with_plain_forms(tenant, browse, admin):
    page = browse(admin, tenant.path("playground/"), java_script_enabled=False)

    page.get_by_label("Content").fill(INJECTION)
    click(page, "Screen")
    expect(page.locator("[data-verdict]")).to_have_text("block")
    page.get_by_role("link", name="Policy").click()
    click(page, "Observe only…")
    click(page, "Publish version 1")
    expect_heading(page, "observing")
    page.get_by_role("link", name="API keys").click()
    page.get_by_label("Name").fill("chat-app")
    click(page, "Create key")
    click(page, "Revoke")
    expect_news(page, "chat-app is revoked.")
    page.get_by_role("link", name="Audit log").click()
    click(page, "Verify the chain")
    expect_news(page, "The chain is whole")
    page.locator(".account summary").click()
    click(page, "Sign out")

    expect_heading(page, "Sign in")
