import pytest
from playwright.sync_api import expect

from tests.tenant import skill_text

HOSTILE = "<img src=x onerror=alert(1)>"


@pytest.mark.parametrize("scripts", [True, False])
def test_a_skill_goes_from_submission_through_review_to_rollback(
    tenant, browse, admin, reviewer, tmp_path, scripts
):
    first = tenant.agent.skill()
    (tmp_path / "SKILL.md").write_text(skill_text(f"Sort the list by date.\n\nRun `sudo tidy`. {HOSTILE}"))
    author = browse(admin, tenant.path("submit-skill/"), java_script_enabled=scripts)
    if scripts:
        author.get_by_label("Or a folder").set_input_files(tmp_path)
    else:
        author.get_by_label("A zip or a SKILL.md").set_input_files(tmp_path / "SKILL.md")
    author.get_by_role("button", name="Send through the gates").click()
    expect(author.get_by_text("An author cannot approve their own skill.")).to_be_visible()

    page = browse(reviewer, tenant.path("skills/"), java_script_enabled=scripts)
    page.get_by_role("link", name="tidy v2").click()
    expect(page.locator(".line.added.flagged")).to_contain_text(HOSTILE)
    expect(page.locator(".line.flagged + .line-note")).to_contain_text("danger.")
    if scripts:
        page.locator(".line.flagged a").click()
    else:
        page.get_by_label("File to comment on").select_option("SKILL.md")
        page.get_by_label("Line to comment on").fill("8")
    page.get_by_label("Comment", exact=True).fill("Root is needed here.")
    page.get_by_role("button", name="Add comment").click()
    expect(page.locator(".line-note.comment")).to_contain_text("Root is needed here.")
    page.get_by_role("button", name="Approve").click()
    expect(page.locator("[data-status]")).to_have_text("live")

    used = tenant.agent.get("skills/tidy/")
    tenant.agent.post(f"skills/{used['id']}/outcomes/", receipt=used["receipt"], success=False).expect(201)
    page.get_by_role("link", name="All versions and success rates").click()
    expect(page.locator(".rates line title")).to_contain_text("0 of 1")
    page.get_by_role("link", name="Preview a rollback").click()
    expect(page.locator(".line.removed").last).to_contain_text("sudo tidy")
    page.get_by_role("button", name="Roll back to this version").click()
    expect(page.get_by_role("status")).to_have_text("tidy v1 is live.")

    assert (used["version"], tenant.agent.get("skills/tidy/")["id"]) == (2, first["id"])


def test_a_refused_submission_or_decision_keeps_what_was_typed(tenant, admin):
    skill = tenant.agent.skill(source_class="unknown")

    sent = admin.post(tenant.path("submit-skill/"), {"text": "my draft", "source_class": "nobody"})
    signed = admin.post(tenant.path(f"skills/{skill['id']}/"), {"action": "approve", "comment": "my note"})

    assert (sent.status_code, "my draft" in sent.text) == (400, True)
    assert (signed.status_code, "my note" in signed.text) == (409, True)
