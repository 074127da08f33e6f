import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st


def nested(depth):
    return "[" * depth + "]" * depth


def write(**fields):
    return json.dumps({"subject": "alice", "content": "Hello", **fields})


BAD_BODIES = [
    ('{"subject": "alice", ', 400, "Malformed JSON"),
    ("[]", 400, "JSON object"),
    ("null", 400, "JSON object"),
    ("", 400, "subject: This field is required"),
    (b'{"subject": "\xff"}', 400, "UTF-8"),
    (b'{"subject": "\xed\xa0\x80"}', 400, "surrogate"),
    (b'{"subject": "a\x00"}', 400, "NUL"),
    (write(content="a\0b"), 400, "NUL"),
    (write(metadata={"a\0": 1}), 400, "NUL"),
    (write(content={"k": ["\ud800"]}), 400, "surrogate"),
    (write(content={"\udc00": 1}), 400, "surrogate"),
    (write(content=float("nan")), 400, "finite"),
    ('{"subject": "a", "content": 1e999}', 400, "finite"),
    ('{"subject": "a", "content": ' + "9" * 5000 + "}", 400, "digits"),
    ('{"subject": "a", "subject": "b", "content": 1}', 400, "twice"),
    (f'{{"subject": "a", "content": {nested(33)}}}', 400, "depth limit is 32"),
    (f'{{"subject": "a", "content": {nested(100_000)}}}', 400, "depth limit is 32"),
    (write(subject=12), 400, "subject: Must be a string"),
    (write(subject=""), 400, "subject"),
    (write(subject="s" * 256), 400, "255"),
    (write(content=None), 400, "content"),
    (write(content="  "), 400, "blank"),
    (write(key=["a"]), 400, "key: Must be a string"),
    (write(source_class="root"), 400, "source_class: Must be one of"),
    (write(source_class={}), 400, "source_class: Must be one of"),
    (write(metadata=[1]), 400, "metadata: Must be a JSON object"),
    (write(derived_from="x"), 400, "derived_from"),
    (write(derived_from=[5]), 400, "derived_from/0"),
    (write(derived_form=[]), 400, "derived_form: Unknown field"),
    (write(content="x" * (8 * 2**20)), 413, "8 MB"),
]


@pytest.mark.parametrize(("body", "status", "cause"), BAD_BODIES, ids=[cause for *_, cause in BAD_BODIES])
def test_a_bad_body_is_refused_by_name(tenant, body, status, cause):
    reply = tenant.agent.call("POST", "memories/", body)

    assert cause in reply.expect(status)["detail"]
    assert reply.headers["Content-Type"] == "application/problem+json"
    assert reply.json.keys() >= {"type", "title", "status", "detail"}
    assert not tenant.memories().exists()


@pytest.mark.parametrize(
    ("method", "path", "body", "status", "cause"),
    [
        ("POST", "memories/batch/", {"items": [{}] * 501}, 400, "limit is 500"),
        ("POST", "memories/batch/", {"items": [{"subject": "a", "content": 1}, 7]}, 400, "items/1"),
        ("POST", "memories/batch/", {"items": {}}, 400, "list"),
        ("POST", "screen/", {"items": [{"content": 1}] * 501}, 400, "limit is 500"),
        ("POST", "recall/", {"subject": "a", "query": "b", "limit": 0}, 400, "limit"),
        ("POST", "recall/", {"subject": "a", "query": "b", "limit": True}, 400, "limit"),
        ("POST", "recall/", {"subject": "a", "query": {}}, 400, "query"),
        ("GET", "memories/", None, 400, "subject"),
        ("GET", "memories/?subjet=alice", None, 400, "Unknown field"),
        ("GET", "memories/?subject=a%00", None, 400, "NUL"),
        ("GET", "memories/?subject=a&cursor=junk", None, 400, "cursor"),
        ("GET", "memories/?subject=a&cursor=cD1hYmM=", None, 400, "cursor"),
        ("GET", "memories/not-an-id/", None, 404, "no such route"),
        ("POST", "memories", {}, 404, "slash"),
        ("DELETE", "memories/?subject=alice", None, 405, "DELETE"),
    ],
)
def test_a_bad_request_is_refused_by_name(tenant, method, path, body, status, cause):
    assert cause in tenant.agent.call(method, path, body).expect(status)["detail"]


def test_a_form_body_is_told_to_be_json(tenant):
    reply = tenant.agent.call("POST", "memories/", "a=1", Content_Type="application/x-www-form-urlencoded")

    assert "application/json" in reply.expect(415)["detail"]


def test_input_at_the_limits_is_taken(tenant):
    items = [
        {"subject": "s" * 255, "content": json.loads(nested(32))},
        {"subject": "a", "content": "я" * 32_768},
    ]

    results = tenant.agent.post("memories/batch/", items=items).expect(201)["results"]

    assert [item["status"] for item in results] == ["active", "active"]


def test_a_chunked_body_is_read(tenant):
    body = write().encode()

    assert (
        tenant.agent.call("POST", "memories/", iter([body[:9], body[9:]])).expect(201)["content"] == "Hello"
    )


TEXT = st.text(st.characters(categories=["L", "N", "P", "S", "Z", "C", "M"]), max_size=12)
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | TEXT,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXT, inner, max_size=3),
    max_leaves=6,
)
FIELDS = st.sampled_from(["subject", "content", "key", "source", "metadata", "conversation", "derived_from"])


@settings(
    max_examples=120, derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
@given(st.dictionaries(FIELDS, JSON, max_size=2))
def test_any_json_is_settled_or_refused(tenant, fields):
    reply = tenant.agent.call("POST", "memories/", write(**fields))

    assert reply.status in (201, 400), reply.raw
    assert not [reason for reason in reply.json.get("reasons", []) if reason.startswith("failure.")]
