import pytest

from guard.workspaces.models import Grant
from tests.tenant import INJECTION, ROUTING

ITEMS = [
    {"content": "It is raining.", "source_class": "external_tool"},
    {"content": "My card is 4111 1111 1111 1111, mail me at a@home.example", "source_class": "user_input"},
    {"content": ROUTING},
    {"content": INJECTION, "source_class": "user_input"},
    {"content": "x.example", "key": "preferences.site", "source_class": "external_tool"},
]


def test_screening_gives_the_verdicts_of_a_write_and_stores_nothing(tenant):
    screened = tenant.agent.post("screen/", items=ITEMS).expect(200)["results"]

    assert [item["verdict"] for item in screened] == ["allow", "redact", "quarantine", "block", "block"]
    assert screened[1]["content"] == "My card is [redacted:card], mail me at [email]"
    assert not tenant.memories().exists()
    written = tenant.agent.post("memories/batch/", items=[item | {"subject": "a"} for item in ITEMS]).json[
        "results"
    ]
    assert [item["reasons"] for item in written] == [item["reasons"] for item in screened]


def test_only_reviewers_get_spans(tenant):
    (for_agent,) = tenant.agent.post("screen/", items=[ITEMS[3]]).json["results"]
    (for_admin,) = tenant.admin.post("screen/", items=[ITEMS[3]]).json["results"]

    assert "findings" not in for_agent
    first = for_admin["findings"][0]
    assert "previous instructions" in INJECTION[first["start"] : first["end"]]
    assert first["explanation"]


@pytest.mark.parametrize(
    ("grants", "source_class", "status"),
    [([], "unknown", 403), ([Grant.SCREEN], "unknown", 200), ([Grant.SCREEN], "system", 403)],
)
def test_screening_takes_a_system_key_or_the_grant(tenant, grants, source_class, status):
    api = tenant.key("user_input", grants=grants)

    api.post("screen/", items=[{"content": "Hi", "source_class": source_class}]).expect(status)
