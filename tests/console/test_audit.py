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
