import pytest

from tests.console.pages import case_path
from tests.tenant import WAIVER

JUNK = [
    "%00",
    "%ff%ed%a0%80",
    "-1",
    "9" * 5000,
    "%27%22%3C%25%5C",
    "%F0%9F%92%A5",
    "0001-01-01T00:00%2B23:59",
]
QUERIES = {
    "": ["period"],
    "queue/": ["tab", "source", "subject", "reason", "source_class", "assignment", "page"],
    "blocked/": ["subject", "source_class", "page"],
    "memories/": ["q", "subject=alice&q", "subject", "status", "trust", "observed", "page"],
    "audit/": ["action", "target_id", "page"],
    "keys/": ["page"],
}
FORMS = {
    "queue/bulk/": ["action", "action=keep&group", "action=keep&cases"],
    "playground/": ["source_class=unknown&content", "source_class=unknown&content=x&key"],
    "policy/": ["based_on=0&document", "publish=1&document=mode:+observe&based_on"],
    "keys/": ["name=k&role=agent&max_source=unknown&rate_per_minute=1&subjects"],
    "members/change/": ["role=admin&username"],
}

pytestmark = pytest.mark.parametrize("junk", JUNK, ids=lambda junk: junk[:12])


def test_a_bad_query_string_is_never_a_server_error(tenant, admin, junk):
    tenant.hold()
    paths = [tenant.path(f"{path}?{name}={junk}") for path, names in QUERIES.items() for name in names]

    assert [path for path in paths if admin.get(path).status_code not in (200, 400)] == []
    assert admin.get(f"/w/{junk}/").status_code == 404


def test_a_bad_form_is_never_a_server_error(tenant, admin, junk):
    forms = {tenant.path(path): bodies for path, bodies in FORMS.items()}
    forms[case_path(tenant, tenant.hold(WAIVER))] = [
        "action",
        "action=approve&whole_group=on&seen_at",
        "action=escalate&reason=x&next_group",
    ]

    for path, bodies in forms.items():
        for body in bodies:
            response = admin.post(path, f"{body}={junk}", content_type="application/x-www-form-urlencoded")
            assert response.status_code < 500, (path, body)
