from playwright.sync_api import expect

from tests.console.pages import text
from tests.tenant import INJECTION, ROUTING


def test_the_verdict_follows_the_typing_and_nothing_is_stored(tenant, browse, reviewer):
    page = browse(reviewer, tenant.path("playground/"))
    content, verdict = page.get_by_label("Content"), page.locator("[data-verdict]")

    content.press_sequentially("It rains. ")
    expect(verdict).to_have_text("allow")
    page.keyboard.type(INJECTION)
    expect(verdict).to_have_text("block")
    content.fill(ROUTING)
    expect(verdict).to_have_text("quarantine")
    page.get_by_label("Source class").select_option("user_input")
    expect(page.locator("#results header").first).to_contain_text("stored as user")

    assert page.url.endswith("/playground/")
    assert not tenant.memories().exists()


def test_a_password_is_redacted_in_the_result(tenant, reviewer):
    data = {"content": "Мой пароль от почты: Tulip-4-harbour", "source_class": "user_input"}

    response = reviewer.post(
        tenant.path("playground/"), data, headers={"HX-Request": "true", "HX-Target": "results"}
    )

    assert "Verdict redact" in text(response)
    assert "Tulip-4-harbour" not in response.text
