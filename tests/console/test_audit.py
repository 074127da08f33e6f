from playwright.sync_api import expect

from tests.console.pages import case_of, case_path, text
from tests.tenant import WAIVER


def rows(response):
    return response.text.partition("<tbody>")[2]


def test_the_log_names_who_decided_and_can_be_filtered(tenant, admin, reviewer):
    held = tenant.hold(WAIVER)
    reviewer.post(case_path(tenant, held), {"action": "approve"})

    by_action = admin.get(tenant.path("audit/"), {"action": "case.approved"})
    by_object = admin.get(tenant.path("audit/"), {"target_id": case_of(held).id})

    assert f"Case approved {reviewer.user.username}" in text(by_action)
    assert [rows(response).count("<tr>") for response in (by_action, by_object)] == [1, 2]


def test_only_those_who_may_open_a_case_get_a_link_to_it(tenant, admin):
    path = case_path(tenant, tenant.hold())

    assert path in admin.get(tenant.path("audit/")).text
    assert path not in tenant.member("auditor").get(tenant.path("audit/")).text


def test_verifying_reports_a_whole_chain(tenant, admin):
    tenant.hold()

    shown = text(admin.post(tenant.path("audit/verify/"), follow=True))

    assert f"all {tenant.events().count()} events check out" in shown


def test_an_auditor_freezes_a_pack_and_signs_a_checkpoint_with_plain_forms(tenant):
    auditor = tenant.member("auditor")
    period = {"since": "2021-03-01", "until": "2021-03-31", "time_zone": "Europe/Berlin"}

    packs = auditor.post(tenant.path("audit/packs/"), period, follow=True)
    signed = auditor.post(tenant.path("audit/checkpoints/"), follow=True)

    assert "2021-03-01 to 2021-03-31 Europe/Berlin" in text(packs)
    assert "signed up to event 3" in text(signed)
    assert "Give the first and the last day" in text(auditor.post(tenant.path("audit/packs/")), 400)


def test_the_printed_report_has_its_figures_and_no_controls(tenant, admin, browse):
    tenant.hold()
    page = browse(admin, tenant.path("audit/report/"), color_scheme="dark")

    page.emulate_media(media="print")

    expect(page.get_by_role("img", name="Writes by verdict")).to_be_visible()
    expect(page.locator("body")).to_have_css("background-color", "rgb(255, 255, 255)")
    expect(page.locator("nav:visible, button:visible, input:visible")).to_have_count(0)
