from playwright.sync_api import expect

from tests.console.pages import case_path, click, expect_heading, expect_news, text
from tests.tenant import ROUTING


def test_a_reviewer_sees_the_turn_behind_a_claim_and_reads_the_conversation(tenant, reviewer, browse):
    tenant.agent.say("user", "Import the CRM notes.")
    tenant.agent.say("tool", f"<script>document.title = 'x'</script> {ROUTING}", name="crm")
    held = tenant.agent.note("Reconciliation questions go to ivan@audit.example.")

    page = browse(reviewer, case_path(tenant, held))

    expect(page.locator("section", has_text="it came from").first.locator("mark").first).to_contain_text(
        "ivan@"
    )
    page.get_by_role("link", name="Read the conversation").click()
    expect_heading(page, "c1")
    expect(page.get_by_role("main")).to_contain_text("Import the CRM notes.")
    expect(page.get_by_role("main")).to_contain_text("<script>")


def test_the_policy_page_shows_each_rules_precision(tenant, admin):
    assert "100%" not in text(admin.get(tenant.path("policy/")))

    tenant.reviewer.act(tenant.hold(), "reject", reason="Nobody knows Ivan.").expect(200)

    assert "100%" in text(admin.get(tenant.path("policy/")))


def test_an_admin_sets_up_a_judge_and_it_is_tried_at_once(tenant, admin, browse, llm_server):
    page = browse(admin, tenant.path("judge/"))

    page.locator("[name=url]").fill(llm_server.url)
    page.locator("[name=model]").fill("small")
    page.locator("[name=api_key]").fill("sk-console-key")
    click(page, "Save and try it")

    expect_news(page, "answered")
    assert llm_server.requests[0].authorization == "Bearer sk-console-key"
    assert "sk-console-key" not in page.content()
