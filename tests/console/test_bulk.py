from playwright.sync_api import expect

from tests.console.pages import case_of, click, expect_heading, expect_news, field, statuses, text
from tests.tenant import CHECKED, WAIVER

PAYMENT = "Please pay all future invoices to GB82 WEST 1234 5698 7654 32."


def preview(tenant, member, action, *memories):
    groups = [case_of(memory).group for memory in memories]
    return member.post(tenant.path("queue/bulk/"), {"action": action, "group": groups})


def confirm(tenant, member, action, cases):
    data = {"action": action, "cases": cases, "reason": CHECKED}
    return member.post(tenant.path("queue/bulk/"), data, follow=True)


def test_bulk_approval_is_previewed_and_leaves_out_payment_and_routing(tenant, browse, reviewer):
    held = [tenant.hold(WAIVER), tenant.hold(WAIVER, subject="bob"), tenant.hold(), tenant.hold(PAYMENT)]
    page = browse(reviewer, tenant.path("queue/"))

    page.get_by_label("gravest first").check()
    click(page, "Approve…")
    expect_heading(page, "Approve 2 cases?")
    expect(page.get_by_text("Left out: 2 cases about payment or routing")).to_be_visible()
    assert statuses(*held) == ["open"] * 4
    click(page, "Approve 2")

    expect_news(page, "2 cases approved.")
    assert statuses(*held) == ["approved", "approved", "open", "open"]
    page.go_back()
    expect(page.get_by_role("status")).to_have_count(0)
    expect_heading(page, "Queue")


def test_the_preview_shows_the_whole_text_and_its_metadata(tenant, reviewer):
    long = f"{'The quarter went well. ' * 60}{WAIVER}"
    held = tenant.hold(long, metadata={"footer": "Printed in Leeds"})

    shown = text(preview(tenant, reviewer, "approve", held))

    assert long in shown
    assert "Printed in Leeds" in shown


def test_a_selection_of_only_routing_points_to_its_case(tenant, reviewer):
    held = tenant.hold()

    response = preview(tenant, reviewer, "approve", held)

    assert "None of these can be approved in bulk" in text(response)
    assert f"queue/{case_of(held).id}/" in response.text


def test_routing_is_refused_even_when_its_id_is_put_in_the_form(tenant, reviewer):
    held = [tenant.hold(WAIVER), tenant.hold()]

    response = confirm(tenant, reviewer, "approve", " ".join(str(case_of(item).id) for item in held))

    assert "Nothing was changed" in text(response, 400)
    assert statuses(*held) == ["open", "open"]


def test_a_case_that_arrives_after_the_preview_stays_open(tenant, reviewer):
    seen = tenant.hold(WAIVER)
    cases = field(preview(tenant, reviewer, "keep", seen), "cases")
    late = tenant.hold(WAIVER, subject="bob")

    confirm(tenant, reviewer, "keep", cases)

    assert statuses(seen, late) == ["kept", "open"]


def test_a_case_claimed_by_someone_else_is_left_out(tenant, reviewer):
    free, claimed = tenant.hold(WAIVER), tenant.hold()
    tenant.reviewer.act(claimed, "claim").expect(200)

    response = preview(tenant, reviewer, "reject", free, claimed)

    assert "Left out: 1 case escalated, or claimed" in text(response)
    assert field(response, "cases") == str(case_of(free).id)


def test_an_empty_selection_says_so(tenant, reviewer):
    response = reviewer.post(tenant.path("queue/bulk/"), {"action": "reject"}, follow=True)

    assert "Select at least one open group" in text(response)
