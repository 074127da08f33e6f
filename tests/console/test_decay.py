import pytest
from playwright.sync_api import expect

from tests.console.pages import click, expect_news, memory_path, text
from tests.tenant import days_ago

SEATS = "I prefer window seats"


@pytest.mark.parametrize("scripts", [True, False])
def test_an_admin_previews_saves_sweeps_and_restores(tenant, browse, admin, scripts):
    tenant.agent.write(SEATS, stated_at=days_ago(200))
    page = browse(admin, tenant.path("decay/"), java_script_enabled=scripts)
    preview, curve = page.get_by_role("region", name="Preview"), page.locator("[data-curve=user_preference]")
    expect(preview).to_contain_text("0 memories would be archived")
    flat = curve.get_attribute("points")

    page.get_by_label("User preference").fill("20")
    if not scripts:
        click(page, "Preview")

    expect(preview).to_contain_text(SEATS)
    assert curve.get_attribute("points") != flat
    assert tenant.admin.get("decay/")["decay"]["half_lives"]["user_preference"] is None
    click(page, "Save the settings")
    expect_news(page, "Saved")
    click(page, "Sweep now")
    expect(page.get_by_role("region", name="Archived lately")).to_contain_text(SEATS)
    assert tenant.agent.active() == []
    click(page, "Restore")
    expect_news(page, "It is active now")


def test_a_memory_is_pinned_from_the_preview_and_given_an_expiry_date(tenant, browse, admin):
    memory = tenant.agent.write("I'm dreading the audit", stated_at=days_ago(200))
    page = browse(admin, tenant.path("decay/"))
    preview, marked = (page.get_by_role("region", name=name) for name in ("Preview", "Pinned and expiring"))

    preview.get_by_label("Pinned").check()
    preview.get_by_role("button", name="Set").click()
    expect(preview).to_contain_text("0 memories")
    marked.get_by_label("Expires").fill("2020-01-31")
    marked.get_by_role("button", name="Set").click()

    expect(preview).to_contain_text("1 memory would be archived")
    assert tenant.agent.memory(memory)["expires_at"].startswith("2020-01-31T23:59")


def test_a_bad_setting_is_named_and_cannot_be_saved(tenant, browse, admin):
    page = browse(admin, tenant.path("decay/"))

    page.get_by_label("Archive below weight").fill("0.9")

    expect(page.get_by_role("alert")).to_contain_text("floor is a number from 0 to 0.5")
    expect(page.get_by_role("button", name="Save the settings")).to_have_count(0)


def test_a_memorys_page_explains_its_weight(tenant, reviewer):
    memory = tenant.agent.write({"n": 1}, "external_tool", stated_at=days_ago(90))

    page = text(reviewer.get(memory_path(tenant, memory)))

    for words in ("Weight0.25", "× 0.50halves in 90 days", "× 0.50its trust is untrusted"):
        assert words in page
