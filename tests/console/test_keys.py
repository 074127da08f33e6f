import pytest

from tests.console.pages import secret, text
from tests.tenant import Api, tables_holding

FORM = {"name": "chat-app", "role": "agent", "max_source": "agent_authored", "rate_per_minute": 600}


def test_a_new_key_is_shown_once_and_keeps_to_its_limits(tenant, admin):
    key = secret(admin.post(tenant.path("keys/"), FORM | {"subjects": "alice\r\nbob"}))
    api = Api(tenant.server.port, key)

    assert key not in admin.get(tenant.path("keys/")).text
    assert tables_holding(key) == []
    api.write("It rains", "agent_authored", subject="bob")
    api.post("memories/", subject="bob", content="It rains", source_class="user_input").expect(403)
    api.post("memories/", subject="carol", content="It rains").expect(403)


def test_a_revoked_key_stops_working(tenant, admin):
    tenant.agent.get("memories/?subject=alice")

    response = admin.post(tenant.path(f"keys/{tenant.agent.key.id}/revoke/"), follow=True)

    assert "agent is revoked." in text(response)
    tenant.agent.call("GET", "memories/?subject=alice").expect(401)


@pytest.mark.parametrize(
    "change", [{"name": " "}, {"role": "owner"}, {"expires_on": "2001-01-01"}, {"rate_per_minute": 10**12}]
)
def test_a_bad_form_makes_no_key(tenant, admin, change):
    response = admin.post(tenant.path("keys/"), FORM | change)

    assert response.status_code == 400
    assert not tenant.workspace.keys.exists()
