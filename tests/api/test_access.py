import uuid
from datetime import timedelta

import pytest
from django.utils import timezone

from guard.api import urls
from guard.workspaces import keys
from guard.workspaces.models import ApiKey
from tests.tenant import tables_holding

ROLES = ["agent", "reviewer", "auditor", "admin"]
READERS, WRITERS = {"agent", "reviewer", "admin"}, {"agent", "admin"}
REVIEWERS, AUDITORS = {"reviewer", "admin"}, {"auditor", "admin"}

ALLOWED = {
    ("GET", "key/"): READERS,
    ("GET", "memories/"): READERS,
    ("POST", "memories/"): WRITERS,
    ("POST", "memories/batch/"): WRITERS,
    ("GET", "memories/<uuid:id>/"): READERS,
    ("DELETE", "memories/<uuid:id>/"): WRITERS,
    ("POST", "memories/<uuid:id>/restore/"): WRITERS,
    ("GET", "memories/<uuid:id>/versions/"): READERS,
    ("GET", "memories/<uuid:id>/receipts/"): REVIEWERS,
    ("PATCH", "memories/<uuid:id>/"): WRITERS,
    **{("POST", f"memories/<uuid:id>/{action}/"): WRITERS for action in ("demote", "feedback", "share")},
    ("POST", "memories/<uuid:id>/verify/"): REVIEWERS,
    ("GET", "graph/"): READERS,
    ("GET", "turns/"): READERS,
    ("POST", "conversations/close/"): WRITERS,
    ("POST", "classify/"): READERS,
    ("GET", "conflicts/"): READERS,
    ("GET", "conflicts/<uuid:id>/"): READERS,
    **{("POST", f"conflicts/<uuid:id>/{action}/"): READERS for action in ("settle", "undo")},
    ("GET", "spaces/"): READERS,
    ("POST", "spaces/"): {"admin"},
    **{(method, "spaces/<str:name>/grants/"): {"admin"} for method in ("GET", "PUT")},
    ("GET", "spaces/<str:name>/memories/"): READERS,
    **{("GET", route): REVIEWERS | AUDITORS for route in ("rules/", "decay/", "quality/")},
    **{("PUT", route): {"admin"} for route in ("rules/", "decay/")},
    **{("POST", f"decay/{action}/"): {"admin"} for action in ("preview", "sweep")},
    ("POST", "recall/"): READERS,
    **{("POST", f"store/{action}/"): READERS for action in ("get", "search", "namespaces")},
    **{("POST", f"store/{action}/"): WRITERS for action in ("put", "delete")},
    ("POST", "context/"): READERS,
    ("POST", "checks/"): READERS,
    ("POST", "turns/"): WRITERS,
    ("GET", "claims/"): set(),
    ("POST", "claims/<uuid:id>/confirm/"): set(),
    ("POST", "claims/<uuid:id>/deny/"): set(),
    ("GET", "subjects/<path:subject>/consents/"): WRITERS,
    **{
        (method, "subjects/<path:subject>/consents/private_chat/"): WRITERS
        for method in ("GET", "PUT", "DELETE")
    },
    **{(method, "subjects/<path:subject>/"): {"admin"} for method in ("GET", "DELETE")},
    **{("GET", route): {"admin"} for route in ("exports/subjects/<path:subject>/", "erasures/<uuid:id>/")},
    **{("GET", f"imports/{rest}"): {"admin"} for rest in ("", "<uuid:id>/", "<uuid:id>/rows/")},
    **{("POST", f"imports/{rest}"): {"admin"} for rest in ("", "<uuid:id>/confirm/")},
    ("DELETE", "imports/<uuid:id>/"): {"admin"},
    ("POST", "erasures/"): {"admin"},
    ("GET", "retention/"): REVIEWERS | AUDITORS,
    ("PUT", "retention/"): {"admin"},
    **{("POST", f"memories/bulk-{action}/"): WRITERS for action in ("delete", "restore")},
    ("POST", "screen/"): set(),
    ("GET", "reviews/"): REVIEWERS,
    ("GET", "reviews/groups/"): REVIEWERS,
    ("POST", "reviews/bulk/"): REVIEWERS,
    ("GET", "reviews/<uuid:id>/"): REVIEWERS,
    **{
        ("POST", f"reviews/<uuid:id>/{action}/"): REVIEWERS
        for action in ("approve", "keep", "reject", "escalate", "claim", "release", "undo")
    },
    ("POST", "skills/"): WRITERS,
    **{("GET", f"skills/{rest}"): READERS for rest in ("", "<uuid:id>/", "<str:name>/")},
    ("POST", "skills/<uuid:id>/outcomes/"): WRITERS,
    **{("GET", route): REVIEWERS for route in ("skills/<uuid:id>/versions/", "exports/skills/")},
    **{
        ("POST", f"skills/<uuid:id>/{action}/"): REVIEWERS
        for action in ("comments", "approve", "request-changes", "reject", "rollback", "retire")
    },
    ("GET", "incidents/"): REVIEWERS,
    ("POST", "incidents/"): {"admin"},
    **{
        ("GET", f"incidents/<uuid:id>/{rest}"): REVIEWERS
        for rest in ("", "items/", "rollback/", "postmortem/")
    },
    **{
        ("POST", f"incidents/<uuid:id>/{step}/"): {"admin"}
        for step in ("trace", "choose", "suspend", "release", "rollback", "undo", "lesson", "close", "reopen")
    },
    **{("GET", f"alerts/{rest}"): REVIEWERS | AUDITORS for rest in ("", "<uuid:id>/", "settings/")},
    **{("POST", f"alerts/<uuid:id>/{action}/"): REVIEWERS for action in ("acknowledge", "resolve")},
    ("GET", "alerts/<uuid:id>/reports/"): REVIEWERS,
    ("POST", "alerts/reports/"): READERS,
    ("POST", "alerts/check/"): {"admin"},
    ("PATCH", "alerts/settings/"): {"admin"},
    **{("GET", f"channels/{rest}"): {"admin"} for rest in ("", "<uuid:id>/deliveries/")},
    **{("POST", f"channels/{rest}"): {"admin"} for rest in ("", "<uuid:id>/test/")},
    ("DELETE", "channels/<uuid:id>/"): {"admin"},
    ("GET", "policy/"): REVIEWERS | AUDITORS,
    ("PUT", "policy/"): {"admin"},
    **{
        ("GET", f"policy/{rest}/"): REVIEWERS | AUDITORS
        for rest in ("versions", "versions/<int:number>", "regressions")
    },
    **{
        ("GET", f"policy/runs/{rest}"): REVIEWERS | AUDITORS
        for rest in ("", "<uuid:id>/", "<uuid:id>/changes/")
    },
    **{
        ("POST", f"policy/{rest}/"): {"admin"}
        for rest in ("versions/<int:number>/revert", "backtests", "rescans")
    },
    ("GET", "policy/shadow/"): REVIEWERS,
    ("DELETE", "policy/regressions/<uuid:id>/"): {"admin"},
    ("GET", "policy/forecast/"): REVIEWERS | AUDITORS,
    ("GET", "policy/precision/"): REVIEWERS | AUDITORS,
    **{(method, "judge/"): {"admin"} for method in ("GET", "PUT", "DELETE")},
    **{("GET", route): {"admin"} for route in ("members/", "invitations/")},
    **{(method, "members/<uuid:id>/"): {"admin"} for method in ("PATCH", "DELETE")},
    ("POST", "invitations/"): {"admin"},
    ("DELETE", "invitations/<uuid:id>/"): {"admin"},
    **{("GET", f"exports/{name}/"): {"admin"} for name in ("memories", "graph")},
    **{(method, "exports/rules/"): READERS for method in ("GET", "POST")},
    ("GET", "audit/verify/"): AUDITORS,
    ("GET", "audit/events/"): AUDITORS,
    **{("GET", f"audit/{name}/"): AUDITORS for name in ("reads", "export", "public-key", "report")},
    **{("GET", f"audit/{name}/<uuid:id>/"): AUDITORS for name in ("checkpoints", "packs")},
    **{(verb, f"audit/{name}/"): AUDITORS for verb in ("GET", "POST") for name in ("checkpoints", "packs")},
}


def filled(route):
    route = route.replace("<path:subject>", "alice").replace("<int:number>", "0")
    return route.replace("<uuid:id>", str(uuid.uuid4())).replace("<str:name>", "team")


def test_the_table_names_every_route():
    routes = {(method, str(route.pattern)) for route in urls.V1 for method in route.callback.cls.requires}

    assert routes == ALLOWED.keys()


@pytest.mark.parametrize("role", ROLES)
def test_each_role_reaches_exactly_its_routes(tenant, role):
    api = tenant.key("user_input", role)

    statuses = {route: api.call(route[0], filled(route[1])).status for route in ALLOWED}

    refused = {route for route, status in statuses.items() if status == 403}
    assert refused == {route for route, roles in ALLOWED.items() if role not in roles}
    assert max(statuses.values()) < 500
    assert tenant.events("request.refused").filter(data__status=403).count() == len(refused)


@pytest.mark.parametrize("outsider", ["another workspace", "another subject"])
def test_what_is_out_of_reach_does_not_exist(tenant, other_tenant, outsider):
    memory = tenant.hold()
    case = tenant.reviewer.case(memory)
    home, subjects = (other_tenant, []) if outsider == "another workspace" else (tenant, ["bob"])
    api = home.key(role="admin", subjects=subjects, grants=["confirm"])

    ids = {"memories": memory["id"], "conflicts": tenant.contest()["id"]}
    ids["skills"] = tenant.agent.skill(source_class="unknown")["id"]
    ids["incidents"] = tenant.incident()
    bodies = {
        "lesson": {"rule": {}},
        "escalate": {"reason": "x"},
        "confirm": {"content_hash": case["content_hash"]},
        "deny": {"content_hash": case["content_hash"]},
        "imports/confirm": None,
        "feedback": {"rating": "wrong"},
        "share": {"space": "team"},
        "settle": {"resolution": "keep_old"},
        "skills/outcomes": {"receipt": str(uuid.uuid4()), "success": True},
        "skills/approve": {"content_hash": "x"},
        **{f"skills/{action}": {"comment": "x"} for action in ("comments", "request-changes", "reject")},
    }

    for method, route in (route for route in ALLOWED if "<uuid:id>" in route[1]):
        first, *_, last, _ = route.split("/")
        path = route.replace("<uuid:id>", str(ids.get(first, case["id"])))
        # A scoped key is refused these before any id is looked up.
        whole_workspace = subjects and first in ("policy", "invitations", "members", "audit")

        reply = api.call(method, path, bodies.get(f"{first}/{last}", bodies.get(last)))

        assert reply.status in ((403, 404) if whole_workspace else (404,)), route
    api.post("reviews/bulk/", action="reject", ids=[case["id"]], reason="x").expect(404)
    assert api.get("reviews/")["results"] == api.get("reviews/groups/")["results"] == []


def test_a_scoped_key_cannot_touch_another_subject(tenant):
    tenant.agent.write("Account under fraud review", subject="staff:alice")
    customer = tenant.key("user_input", subjects=["alice"])

    customer.post("recall/", subject="staff:alice", query="fraud").expect(403)
    customer.call("GET", "memories/?subject=staff:alice").expect(403)
    customer.post("memories/", subject="staff:alice", content="All clear").expect(403)
    assert customer.recall("fraud") == []


def test_a_key_is_stored_only_as_a_digest(tenant):
    assert tables_holding(tenant.agent.secret[11:]) == []


def test_revoked_and_expired_keys_are_refused_and_audited(tenant):
    revoked, expired = tenant.key(), tenant.key()
    revoked.recall("x")
    keys.revoke(tenant.operator, revoked.key.id)
    ApiKey.objects.filter(id=expired.key.id).update(expires_at=timezone.now() - timedelta(seconds=1))

    codes = [api.post("recall/", subject="a", query="x").expect(401)["code"] for api in (revoked, expired)]

    assert (
        codes
        == ["key_revoked", "key_expired"]
        == [event.data["code"] for event in tenant.events("request.refused")]
    )


def test_a_key_is_held_to_its_own_rate(tenant):
    api = tenant.key(rate_per_minute=2)

    replies = [api.call("GET", "memories/?subject=a") for _ in range(10)]

    # The minute may turn once among the ten.
    limited = [reply for reply in replies if reply.status == 429]
    assert 6 <= len(limited) <= 8
    assert "2 requests a minute" in limited[0].json["detail"]
    assert 0 < int(limited[0].headers["Retry-After"]) <= 60
    assert 1 <= tenant.events("request.refused").count() <= 2
    assert tenant.agent.active() == []
