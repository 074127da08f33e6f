import json

import jsonschema
from django.core.management import call_command

from guard.api import urls
from tests.tenant import CHECKED


def test_the_schema_is_valid_and_has_no_warnings(tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", "--file", tmp_path / "schema.yaml")

    assert (tmp_path / "schema.yaml").read_text().count("\n  /api/v1/") == len(urls.V1)


def test_replies_match_the_served_schema(tenant):
    schema = json.loads(tenant.agent.call("GET", "/api/schema/", Accept="application/json").raw)
    held = tenant.hold()
    case = tenant.reviewer.case(held)
    replies = [
        ("post", "memories/", tenant.agent.post("memories/", subject="alice", content={"a": 1})),
        ("post", "memories/", tenant.agent.post("memories/", subject=1)),
        ("get", "memories/{id}/", tenant.agent.call("GET", f"memories/{held['id']}/")),
        ("get", "reviews/groups/", tenant.reviewer.call("GET", "reviews/groups/")),
        (
            "post",
            "reviews/{id}/approve/",
            tenant.reviewer.post(f"reviews/{case['id']}/approve/", reason=CHECKED),
        ),
        ("post", "recall/", tenant.admin.post("recall/", subject="alice", query="accountant")),
        ("post", "screen/", tenant.admin.post("screen/", items=[{"content": "a@home.example"}])),
        ("get", "audit/events/", tenant.admin.call("GET", "audit/events/")),
    ]

    for method, path, reply in replies:
        responses = schema["paths"][f"/api/v1/{path}"][method]["responses"]
        described = responses.get(str(reply.status), responses["default"])["content"][
            reply.headers["Content-Type"]
        ]
        jsonschema.validate(reply.json, described["schema"] | {"components": schema["components"]})
