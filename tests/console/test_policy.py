import pytest

from guard.policy import versions
from tests.console.pages import field, text
from tests.tenant import ROUTING


def publish(tenant, admin, document):
    form = {"document": document, "based_on": 0, "publish": "yes"}
    return admin.post(tenant.path("policy/"), form, follow=True)


def version(tenant):
    return versions.current(tenant.workspace.id).number


def test_a_preview_shows_the_change_and_publishes_nothing(tenant, admin):
    response = admin.post(tenant.path("policy/"), {"document": "max_depth: 7", "based_on": 0})

    assert "<del>max_depth: 32</del><ins>max_depth: 7</ins>" in response.text
    assert version(tenant) == 0


def test_observing_forecasts_the_review_load_and_opens_no_case(tenant, admin):
    observe_only = field(admin.get(tenant.path("policy/")), "document")
    assert "Version 1 is in force." in text(publish(tenant, admin, observe_only))

    tenant.agent.write(ROUTING, "unknown")

    for path in ("", "policy/"):
        assert "would have blocked 0 and quarantined 1" in text(admin.get(tenant.path(path)))
    assert ROUTING in text(admin.get(tenant.path("memories/?observed=on")))
    assert "Nothing needs a person" in text(admin.get(tenant.path("queue/")))


def test_a_draft_of_an_older_version_does_not_overwrite_a_newer_one(tenant, admin):
    publish(tenant, admin, "max_depth: 7")

    assert "max_depth: 9" in text(publish(tenant, admin, "max_depth: 9"), 400)
    assert version(tenant) == 1


@pytest.mark.parametrize(
    "document", ["mode: [", "mode: relaxed", "colour: red", "- a list", "[" * 5000], ids=lambda d: d[:16]
)
def test_a_bad_document_is_refused_and_handed_back(tenant, admin, document):
    assert document in text(publish(tenant, admin, document), 400)
    assert version(tenant) == 0
