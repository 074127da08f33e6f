import pytest
from playwright.sync_api import expect

from tests.console.pages import case_path, expect_heading, expect_news, press, statuses
from tests.tenant import CHECKED, WAIVER


@pytest.fixture
def held(tenant):
    return [tenant.hold(WAIVER, source=source) for source in ("wiki", "inbox", "helpdesk")]


def test_j_and_k_move_x_selects_and_r_rejects_the_selection(tenant, browse, reviewer, held):
    page = browse(reviewer, tenant.path("queue/"))

    press(page, "j", "j", "j", "j", "x", "k", "k")
    expect(page.locator(".cursor")).to_contain_text("wiki")
    press(page, "x", "r")
    expect_heading(page, "Reject 2 cases?")
    expect(page.get_by_label("Reason")).to_be_focused()
    page.keyboard.type("False")
    press(page, "Enter")

    expect_news(page, "2 cases rejected.")
    assert statuses(*held) == ["rejected", "open", "rejected"]


def test_the_next_case_opens_by_itself_and_u_brings_the_last_one_back(tenant, browse, reviewer, held):
    page = browse(reviewer, tenant.path("queue/"))
    press(page, "j", "Enter")
    expect_heading(page, "wiki")
    for key, source in (("j", "inbox"), ("k", "wiki"), ("a", "inbox")):
        press(page, key)
        expect_heading(page, source)
    assert statuses(*held) == ["approved", "open", "open"]

    press(page, "r")
    page.keyboard.type("False")
    press(page, "Enter")
    expect_heading(page, "helpdesk")
    assert statuses(*held) == ["approved", "rejected", "open"]

    press(page, "u")
    expect_heading(page, "inbox")
    assert statuses(*held) == ["approved", "open", "open"]


def test_the_next_payment_case_does_not_inherit_the_focus_of_the_note(tenant, browse, reviewer):
    first, second = tenant.hold(source="wiki"), tenant.hold(source="inbox")
    page = browse(reviewer, case_path(tenant, first))
    note = page.get_by_role("textbox", name="How did you check")

    press(page, "a")
    expect(note).to_be_focused()
    page.keyboard.type(CHECKED)
    press(page, "Enter")
    expect_heading(page, "inbox")

    expect(note).not_to_be_focused()
    assert statuses(first, second) == ["approved", "open"]


def test_help_opens_and_holds_the_other_keys(tenant, browse, reviewer, held):
    page = browse(reviewer, tenant.path("queue/"))

    press(page, "j", "?")
    expect(page.get_by_role("dialog")).to_contain_text("Undo your last decision")
    press(page, "x", "Escape")

    expect(page.get_by_role("dialog")).to_be_hidden()
    expect(page.locator("input:checked")).to_have_count(0)


def test_the_shortcuts_can_be_turned_off(tenant, browse, reviewer, held):
    page = browse(reviewer, tenant.path("queue/"))
    press(page, "?")
    page.get_by_label("Turn them off").check()
    page.reload()

    press(page, "j")
    expect(page.locator(".cursor")).to_have_count(0)
    page.get_by_role("button", name="Shortcuts").click()
    page.get_by_label("Turn them off").uncheck()
    press(page, "Escape", "j")
    expect(page.locator(".cursor")).to_have_count(1)


def test_keys_sleep_in_a_text_field_until_escape(tenant, browse, reviewer, held):
    page = browse(reviewer, case_path(tenant, held[0]))

    press(page, "r", *"jkxaru?")
    expect(page.get_by_label("Reason for rejecting")).to_have_value("jkxaru?")
    press(page, "Escape", "j")

    expect_heading(page, "inbox")
    assert statuses(*held) == ["open"] * 3


def test_keys_sleep_during_ime_composition_and_work_on_a_russian_layout(tenant, browse, reviewer, held):
    page = browse(reviewer, tenant.path("queue/"))

    def send(**event):
        page.locator("body").dispatch_event("keydown", {"key": "j", "code": "KeyJ", **event})

    send(isComposing=True)
    send(key="Process", keyCode=229)
    send(ctrlKey=True)
    expect(page.locator(".cursor")).to_have_count(0)
    send(key="о")
    expect(page.locator(".cursor")).to_contain_text("wiki")


def test_a_held_down_key_decides_nothing(tenant, browse, reviewer, held):
    page = browse(reviewer, case_path(tenant, held[0]))

    page.locator("body").dispatch_event("keydown", {"key": "a", "code": "KeyA", "repeat": True})
    press(page, "c")

    expect(page.get_by_role("button", name="Release")).to_be_visible()
    assert statuses(*held) == ["open"] * 3


def test_back_shows_the_case_as_decided(tenant, browse, reviewer, held):
    page = browse(reviewer, case_path(tenant, held[0]))
    press(page, "a")
    expect_heading(page, "inbox")

    page.go_back()

    expect(page.get_by_label("Decision")).to_contain_text(f"Approved by {reviewer.user.username}")
