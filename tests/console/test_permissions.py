from uuid import uuid4

import pytest
from django.test import Client
from django.urls import reverse

from guard.alerts import reporting
from guard.audit import checkpoints
from guard.console import urls
from guard.exchange import imports, planning
from guard.learning import runs
from guard.reports import packs, periods
from guard.workspaces import invitations, spaces
from guard.workspaces.models import Member
from tests.console.pages import case_of, case_path, statuses, text
from tests.tenant import WAIVER

EVERYONE = {"admin", "reviewer", "auditor"}
REVIEWERS, AUDITORS, ADMINS = {"admin", "reviewer"}, {"admin", "auditor"}, {"admin"}
OF_AN_INCIDENT = ["incident", "incident-timeline", "incident-rollback", "incident-lesson"]
# Route, method, who may, and the status that they get for an empty form.
TABLE = [
    ("overview", "get", EVERYONE, 200),
    ("queue", "get", REVIEWERS, 200),
    ("bulk", "get", REVIEWERS, 303),
    ("bulk", "post", REVIEWERS, 400),
    ("case", "get", REVIEWERS, 200),
    ("case", "post", REVIEWERS, 400),
    ("undo", "post", REVIEWERS, 303),
    ("blocked", "get", REVIEWERS, 200),
    ("memories", "get", REVIEWERS, 200),
    ("memory", "get", REVIEWERS, 200),
    ("conversation", "get", REVIEWERS, 200),
    ("delete", "post", ADMINS, 303),
    ("restore", "post", ADMINS, 303),
    ("keep", "post", ADMINS, 303),
    ("demote", "post", ADMINS, 409),
    ("verify-memory", "post", REVIEWERS, 409),
    ("erase-memory", "get", ADMINS, 200),
    ("erase-memory", "post", ADMINS, 400),
    ("subjects", "get", ADMINS, 200),
    ("subjects", "post", ADMINS, 400),
    ("subject-export", "post", ADMINS, 400),
    *((name, "get", ADMINS, 200) for name in ("imports", "import")),
    *((name, "post", ADMINS, 400) for name in ("imports", "import")),
    ("retention", "get", ADMINS, 200),
    ("retention", "post", ADMINS, 400),
    ("conflicts", "get", REVIEWERS, 200),
    ("conflict", "get", REVIEWERS, 200),
    ("conflict", "post", REVIEWERS, 400),
    ("unsettle", "post", REVIEWERS, 409),
    ("skills", "get", REVIEWERS, 200),
    ("skill", "get", REVIEWERS, 200),
    ("skill-version", "get", REVIEWERS, 200),
    ("skill-version", "post", REVIEWERS, 400),
    ("skill-submit", "get", ADMINS, 200),
    ("skill-submit", "post", ADMINS, 400),
    ("export", "get", ADMINS, 200),
    ("export", "post", ADMINS, 400),
    ("skill-export", "get", REVIEWERS, 200),
    ("incidents", "get", REVIEWERS, 200),
    ("incident-new", "get", ADMINS, 200),
    ("incident-new", "post", ADMINS, 400),
    *((name, "get", REVIEWERS, 200) for name in OF_AN_INCIDENT),
    ("incident-lesson", "post", ADMINS, 400),
    ("incident-step", "post", ADMINS, 400),
    ("alerts", "get", EVERYONE, 200),
    ("alert", "get", EVERYONE, 200),
    ("alert", "post", REVIEWERS, 400),
    ("alert-check", "post", ADMINS, 303),
    ("alert-settings", "get", EVERYONE, 200),
    ("alert-settings", "post", ADMINS, 400),
    ("alert-channels", "get", ADMINS, 200),
    ("alert-channels", "post", ADMINS, 400),
    ("alert-channel-test", "post", ADMINS, 404),
    ("alert-channel-remove", "post", ADMINS, 404),
    ("graph", "get", REVIEWERS, 200),
    ("spaces", "get", REVIEWERS, 200),
    ("spaces", "post", ADMINS, 400),
    ("space", "get", REVIEWERS, 200),
    ("space", "post", ADMINS, 400),
    ("quality", "get", EVERYONE, 200),
    ("rules", "get", EVERYONE, 200),
    ("rules", "post", EVERYONE, 400),
    ("decay", "get", EVERYONE, 200),
    ("decay", "post", ADMINS, 400),
    ("sweep", "post", ADMINS, 303),
    ("playground", "get", REVIEWERS, 200),
    ("playground", "post", REVIEWERS, 400),
    ("policy", "get", EVERYONE, 200),
    ("policy", "post", ADMINS, 400),
    *((f"policy-{name}", "get", EVERYONE, 200) for name in ("rules", "runs", "run", "regressions")),
    *((f"policy-{name}", "post", ADMINS, 400) for name in ("settings", "rules", "regressions")),
    ("policy-settings", "get", ADMINS, 200),
    ("policy-runs", "post", ADMINS, 303),
    ("policy-shadow", "get", REVIEWERS, 200),
    ("judge", "get", ADMINS, 200),
    ("judge", "post", ADMINS, 400),
    ("audit", "get", AUDITORS, 200),
    ("verify", "post", AUDITORS, 303),
    *((f"audit-{name}", "get", AUDITORS, 200) for name in ("export", "public-key", "report")),
    *((f"audit-{name}", "get", AUDITORS, 200) for name in ("checkpoints", "checkpoint", "packs", "pack")),
    ("audit-checkpoints", "post", AUDITORS, 303),
    ("audit-packs", "post", AUDITORS, 400),
    ("keys", "get", ADMINS, 200),
    ("keys", "post", ADMINS, 400),
    ("revoke", "post", ADMINS, 303),
    ("key-classes", "post", ADMINS, 303),
    ("member-classes", "post", ADMINS, 400),
    ("members", "get", ADMINS, 200),
    ("members", "post", ADMINS, 400),
    ("invitations", "get", ADMINS, 200),
    ("invitations", "post", ADMINS, 400),
    ("uninvite", "post", ADMINS, 303),
    ("change-member", "post", ADMINS, 400),
]


def objects(tenant, decider):
    """An id for each route that takes one."""
    held, stored = tenant.hold(WAIVER), tenant.agent.write("My branch is Leeds")["id"]
    decider.post(case_path(tenant, held), {"action": "approve"})
    case = case_of(held)
    ids = {"case": case.id, "undo": case.decision_id or uuid4(), "revoke": tenant.key().key.id}
    ids["key-classes"] = ids["revoke"]
    ids |= dict.fromkeys(["conflict", "unsettle"], tenant.contest(subject="bob")["id"])
    ids |= {"skill": "tidy", "skill-version": tenant.agent.skill()["id"]}
    ids |= dict.fromkeys([*OF_AN_INCIDENT, "incident-step"], tenant.incident())
    ids["uninvite"] = invitations.create(tenant.operator, invitations.Offer("auditor"))[0].id
    ids["alert"] = reporting.file(tenant.operator, reporting.Complaint("Odd")).alert_id
    ids |= dict.fromkeys(["alert-channel-test", "alert-channel-remove"], uuid4())
    ids["audit-pack"] = packs.freeze(tenant.operator, periods.of()).id
    ids["audit-checkpoint"] = checkpoints.catch_up(tenant.workspace.id).id
    ids["policy-run"] = runs.rescan(tenant.operator).id
    upload = planning.Upload(b"subject,content\nalice,Likes tea", "crm.csv")
    ids["import"] = imports.store(tenant.operator, planning.plan(tenant.operator, upload, planning.UPLOAD))
    member = Member.objects.get(user=decider.user)
    spaces.grant(tenant.operator, spaces.create(tenant.operator, "team"), member.id, spaces.Access.READ)
    of_a_memory = ["memory", "conversation", "delete", "restore", "keep", "demote", "verify-memory"]
    of_a_memory.append("erase-memory")
    return ids | dict.fromkeys(of_a_memory, stored) | {"space": "team"}


def visit_all(client, tenant, ids):
    def path(name):
        return reverse(f"console:{name}", args=[tenant.workspace.name, *([ids[name]] if name in ids else [])])

    return {(name, method): getattr(client, method)(path(name)) for name, method, _, _ in TABLE}


def test_the_table_names_every_workspace_route():
    inside = [route for group in urls.urlpatterns for route in getattr(group, "url_patterns", [])]

    assert {route.name for route in inside} == {name for name, *_ in TABLE}


@pytest.mark.parametrize("role", sorted(EVERYONE))
def test_each_role_reaches_only_its_own_pages(tenant, role):
    member = tenant.member(role)

    replies = visit_all(member, tenant, objects(tenant, member))

    expected = {(name, method): status if role in roles else 403 for name, method, roles, status in TABLE}
    assert {route: reply.status_code for route, reply in replies.items()} == expected


def test_another_workspace_and_its_objects_do_not_exist(tenant, other_tenant, admin):
    ids, outsider = objects(tenant, admin), other_tenant.member("admin")

    at_our_address = visit_all(outsider, tenant, ids)
    at_their_own = visit_all(outsider, other_tenant, ids)

    assert {reply.status_code for reply in at_our_address.values()} == {404}
    assert {reply.status_code for (name, _), reply in at_their_own.items() if name in ids} - {400} == {404}


def test_an_auditor_sees_counts_but_no_memory_text(tenant, reviewer):
    tenant.hold()
    auditor = tenant.member("auditor")

    assert "ivan@audit.example" in text(reviewer.get(tenant.path()))
    assert "High-stakes groups" in text(auditor.get(tenant.path()))
    for path in ("", "audit/", "policy/", "decay/", "quality/"):
        assert "ivan" not in text(auditor.get(tenant.path(path))).lower()


def test_a_refused_look_is_audited(tenant, reviewer):
    reviewer.get(tenant.path("keys/"))

    assert tenant.events("request.refused").get().actor_id == reviewer.user.id


def test_a_decision_needs_the_csrf_token(tenant, reviewer):
    held = tenant.hold(WAIVER)
    forger = Client(enforce_csrf_checks=True, headers={"host": "127.0.0.1"})
    forger.cookies = reviewer.cookies

    assert forger.post(case_path(tenant, held), {"action": "approve"}).status_code == 403
    assert statuses(held) == ["open"]


def test_a_link_cannot_revoke_a_key(tenant, admin):
    assert admin.get(tenant.path(f"keys/{tenant.agent.key.id}/revoke/")).status_code == 405
