import pytest
from playwright.sync_api import expect

from guard.console.differences import side_by_side
from tests.console.pages import click, expect_heading, expect_news, press

LEEDS, YORK = "My branch is Leeds", "My branch is York"


def test_a_reviewer_compares_settles_by_keyboard_and_undoes(tenant, browse, reviewer):
    tenant.contest()
    tenant.contest(subject="bob")
    page = browse(reviewer, tenant.path("conflicts/"))

    press(page, "j", "Enter")

    expect_heading(page, "for alice")
    for side, word in (("old", "Leeds"), ("new", "York")):
        card = page.get_by_role("region", name=f"The {side} memory")
        expect(card.locator("mark")).to_have_text(word)
        expect(card).to_contain_text("Weight1.00")
        expect(card).to_contain_text("user_input through agent")
    press(page, "n")
    expect_heading(page, "for bob")
    assert tenant.agent.active() == [YORK]
    press(page, "u")
    expect_heading(page, "for alice")
    expect(page.get_by_role("region", name="History")).to_contain_text("kept the new. undone by")
    assert tenant.agent.active() == [YORK, LEEDS]


@pytest.mark.parametrize("scripts", [True, False])
def test_a_refused_merge_keeps_its_text_and_a_good_one_replaces_both(tenant, browse, reviewer, scripts):
    conflict = tenant.contest()
    page = browse(reviewer, tenant.path(f"conflicts/{conflict['id']}/"), java_script_enabled=scripts)

    page.get_by_text("Merge m", exact=True).click()
    page.get_by_label("Merged text").fill("Both branches use <b>eve@mail.example</b>")
    click(page, "Store the merge")
    expect(page.get_by_role("alert")).to_contain_text("names an address")
    expect(page.get_by_label("Merged text")).to_have_value("Both branches use <b>eve@mail.example</b>")
    page.get_by_label("Merged text").fill("My branches are Leeds and York")
    click(page, "Store the merge")

    expect_news(page, "Merged")
    assert tenant.agent.active() == ["My branches are Leeds and York"]


def test_the_servers_settlement_is_listed_and_can_be_overruled(tenant, browse, reviewer):
    tenant.agent.write(LEEDS)
    tenant.agent.write(YORK)
    page = browse(reviewer, tenant.path("conflicts/"))

    page.get_by_role("link", name="Settled").click()
    page.get_by_role("link", name=YORK).click()
    expect(page.get_by_role("region", name="History")).to_contain_text("kept the new, as it was said later")
    for button, left in (("Keep old", [LEEDS]), ("Keep both", [YORK, LEEDS])):
        click(page, button)
        expect(page.get_by_role("button", name=button)).to_have_count(0)
        assert tenant.agent.active() == left


def test_chinese_is_compared_character_by_character():
    old, new = side_by_side("我住在杭州", "我住在苏州")

    assert [run.text for run in old + new if run.mark] == ["杭", "苏"]
