"""The graph, quality, classifier and spaces pages."""

from playwright.sync_api import expect

from tests.console.pages import click, expect_heading, expect_news, memory_path, text


def test_the_graph_is_drawn_and_an_entity_narrows_it(tenant, browse, reviewer):
    for fact in ("My sister Anna lives in York", "Ivan is my accountant"):
        tenant.agent.write(fact)
    page = browse(reviewer, tenant.path("graph/"))

    page.get_by_role("link", name="alice").click()
    expect(page.locator("svg.graph circle")).to_have_count(4)
    page.locator("svg.graph").get_by_text("Ivan").click()

    expect(page.locator("svg.graph circle")).to_have_count(2)
    expect(page.locator("svg.graph .relation")).to_have_text("accountant")


def test_the_quality_page_counts_what_happened(tenant, reviewer):
    assert "Nothing to measure yet" in text(reviewer.get(tenant.path("quality/")))
    tenant.agent.say("user", "Hello!")
    (seats,) = tenant.agent.extract("I prefer window seats")
    tenant.agent.write("I prefer window seats.")
    tenant.contest()
    tenant.agent.post(f"memories/{seats['id']}/feedback/", rating="wrong", given_by="user").expect(201)

    page = text(reviewer.get(tenant.path("quality/")))

    for words in (
        "1 of 2 user turns",
        "of 4 writes; 1 in other words",
        "Open conflicts1",
        "user_preference1",
        "rules3",
    ):
        assert words in page
    assert "Called wrong or outdateduser I prefer window seats" in page


def test_rules_are_tried_before_they_are_saved(tenant, admin, reviewer):
    form = {"based_on": 0, "rules": "rules: [{type: decision, phrases: [ack]}]", "message": "ack <b>"}
    path = tenant.path("classifier/")

    assert "ack <b>tier 3decisionby rules" in text(reviewer.post(path, form))
    assert reviewer.post(path, form | {"save": "yes"}).status_code == 403
    assert "not valid YAML" in text(admin.post(path, form | {"rules": "rules: [", "save": "yes"}), 400)
    assert tenant.admin.get("rules/")["rules"] == ""
    assert admin.post(path, form | {"save": "yes"}).status_code == 303
    assert tenant.agent.classify("ack")["memory_type"] == "decision"


def test_an_admin_makes_a_space_and_a_granted_reviewer_verifies_what_is_in_it(
    tenant, browse, admin, reviewer
):
    agent, page = tenant.agent, browse(admin, tenant.path("spaces/"))

    def grant(name, level):
        button = page.get_by_role("form", name=f"Access of {name}").get_by_role("button", name=level)
        button.click()
        expect(button).to_have_attribute("aria-pressed", "true")

    page.get_by_label("Name").fill("team")
    click(page, "Create space")
    expect_heading(page, "team")
    grant("agent", "write")
    shared = agent.write("The Leeds office has two meeting rooms", space="team")
    assert reviewer.get(memory_path(tenant, shared)).status_code == 404
    grant(reviewer.user.username, "write")

    page = browse(reviewer, memory_path(tenant, shared))
    page.on("dialog", lambda dialog: dialog.accept())
    click(page, "Verify")

    expect_news(page, "Verified")
    assert agent.memory(shared)["trust"] == "verified"
