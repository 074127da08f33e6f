"""Schemathesis makes valid and invalid requests for every operation, and none may fail the server."""

import json
import re
from collections import Counter
from urllib.parse import quote, urlencode

from hypothesis import given
from hypothesis import strategies as st

from tests.properties.depth import DEPTH, seeded
from tests.tenant import ROUTING, Api, days_ago

# The server calls what these fields name, so nothing generated may reach them.
ADDRESSES = {"judge": "url", "channels": "target"}


def furnish(tenant, mock_url):
    """One of each thing, by the start of its routes."""
    admin, held = tenant.admin, tenant.hold()
    memory = admin.write("My branch is Bath", subject="bob", source="feed")
    tenant.space("team", write=[admin])
    tenant.member("reviewer")

    def made(path, **body):
        reply = admin.post(path, **body)
        assert reply.status < 300, reply.raw
        return reply.json["id"]

    upload = admin.call("POST", "imports/?name=a.md&subject=bob", b"- Likes tea", Content_Type="text/plain")
    admin.post("alerts/reports/", subject="alice", text="It acts oddly.")
    found = {
        "memories": memory["id"],
        "reviews": admin.case(held)["id"],
        "claims": admin.case(held)["id"],
        "conflicts": tenant.contest()["id"],
        "skills": tenant.agent.skill(source_class="unknown")["id"],
        "incidents": tenant.incident("feed"),
        "imports": upload.json["id"],
        "invitations": made("invitations/", role="reviewer"),
        "policy/runs": made("policy/rescans/"),
        "audit/checkpoints": made("audit/checkpoints/"),
        "audit/packs": made("audit/packs/", since=days_ago(2)[:10], until=days_ago(1)[:10]),
        "erasures": admin.call("DELETE", "subjects/nobody/").json["id"],
        "members": admin.get("members/")["results"][0]["id"],
        "alerts": admin.get("alerts/")["results"][0]["id"],
    }
    channel = admin.post("channels/", medium="webhook", name="mock", target=mock_url)
    return found | ({"channels": channel.json["id"]} if channel.status == 201 else {})


def with_real_names(values, ids):
    real = {"subject": "alice", "space": "team", "memory_ids": [ids["memories"]], "ids": [ids["reviews"]]}
    return {name: real.get(name, value) for name, value in values.items()}


def harmless(route, body, mock_url):
    if not isinstance(body, dict):
        return body
    first = route.split("/")[0]
    if ADDRESSES.get(first) in body:
        return body | {ADDRESSES[first]: mock_url}
    if first == "invitations":
        return {name: value for name, value in body.items() if name != "email"}
    if first == "skills" and isinstance(body.get("files"), dict):
        # Prose with no trial command is never run.
        texts = {f"{name}.md": text for name, text in body["files"].items()}
        return body | {"files": texts | {"SKILL.md": "---\nname: a\ndescription: Sort.\n---\nSort it."}}
    return body


def send(api, case, ids, mock_url, real):
    route = case.operation.path.removeprefix("/api/v1/")
    known = {"subject": "alice", "number": 0, "name": "team" if route.startswith("spaces") else "tidy"}
    if found := [id_ for start, id_ in ids.items() if route.startswith(start)]:
        known["id"] = found[0]
    names = {**(case.path_parameters or {}), **(known if real else {})}
    path = re.sub(r"\{(\w+)\}", lambda name: quote(str(names.get(name[1])), "", errors="replace"), route)
    query, body = dict(case.query or {}), case.body
    if real:
        query, body = (with_real_names(one, ids) if isinstance(one, dict) else one for one in (query, body))
    body = harmless(route, body, mock_url)
    if not isinstance(body, bytes):
        is_json = isinstance(body, dict | list | str | int | float)
        body = json.dumps(body, default=repr).encode() if is_json else None
    headers = {"Prefer": "respond-async", "Content-Type": case.media_type or "application/json"}
    if re.fullmatch("[ -~]+", key := str((case.headers or {}).get("Idempotency-Key", ""))):
        headers["Idempotency-Key"] = key
    return api.call(case.method, f"{path}?{urlencode(query, True, errors='replace')}", body, **headers)


def test_no_operation_answers_500(tenant, server, llm_server):
    import schemathesis
    from schemathesis import GenerationMode

    document = Api(server.port, "").call("GET", "/api/schema/", Accept="application/json").json
    operations = [found.ok() for found in schemathesis.openapi.from_dict(document).get_all_operations()]
    api = tenant.key("system", "admin", grants=["confirm", "screen"], rate_per_minute=100_000)
    ids = furnish(tenant, llm_server.url)
    tenant.hold(ROUTING, subject="bob")
    modes = list(GenerationMode) if DEPTH > 1 else [GenerationMode.POSITIVE]
    statuses, failures = {}, {}

    def try_out(operation):
        seen = statuses[operation.label] = Counter()

        @seeded(2, shrink=False)
        @given(st.one_of([operation.as_strategy(mode) for mode in modes]), st.integers(0, 4))
        def run(case, dice):
            reply = send(api, case, ids, llm_server.url, real=dice < 4)
            seen[reply.status] += 1
            if reply.status >= 500:
                failures.setdefault(operation.label, (case.path_parameters, case.query, case.body))

        run()

    try:
        # Deletions last, so that the others find their objects.
        for operation in sorted(operations, key=lambda one: one.method.upper() == "DELETE"):
            try_out(operation)
    finally:
        api.call("DELETE", "judge/")
        for channel in api.get("channels/")["results"]:
            api.call("DELETE", f"channels/{channel['id']}/")

    unfound = [label for label, seen in statuses.items() if set(seen) == {404}]
    print(len(statuses), "operations:", sum(statuses.values(), Counter()), "Never found:", unfound)
    assert failures == {}
    assert len(unfound) < len(operations) / 10
