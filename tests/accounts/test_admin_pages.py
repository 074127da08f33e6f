from guard.workspaces import invitations
from guard.workspaces.models import Member


def test_every_change_on_an_admin_page_reaches_its_own_chain_and_no_other(tenant, other_tenant):
    admin, key, name = tenant.member("admin"), tenant.key().key, other_tenant.member("admin").user.username
    invitation, _ = invitations.create(tenant.operator, invitations.Offer("auditor"))
    changes = [
        (
            "keys/",
            {"name": "k", "role": "agent", "max_source": "unknown", "rate_per_minute": 1},
            "key.created",
        ),
        (f"keys/{key.id}/classes/", {"classes": "financial_statement"}, "key.classes_set"),
        ("spaces/", {"name": "team"}, "space.created"),
        ("spaces/team/", {"holder": key.id, "access": "read"}, "space.granted"),
        (f"keys/{key.id}/revoke/", {}, "key.revoked"),
        ("members/", {"username": name, "role": "reviewer"}, "member.added"),
        ("members/change/", {"username": name, "role": "auditor"}, "member.role_changed"),
        ("members/classes/", {"username": name, "classes": "financial_statement"}, "member.classes_set"),
        ("members/change/", {"username": name, "role": "auditor", "remove": "yes"}, "member.removed"),
        ("invitations/", {"role": "auditor", "days": 1}, "invitation.created"),
        (f"invitations/{invitation.id}/revoke/", {}, "invitation.revoked"),
        ("classifier/", {"based_on": 0, "ask_llm": "on", "save": "yes"}, "engine.set"),
        ("policy/", {"document": "mode: observe", "based_on": 0, "publish": "yes"}, "policy.published"),
        ("decay/sweep/", {}, "sweep.started"),
    ]
    before = other_tenant.events().count()

    for path, form, action in changes:
        admin.post(tenant.path(path), form)

        last = tenant.events().last()
        assert (last.action, last.actor_id) == (action, admin.user.id), path
    assert other_tenant.events().count() == before
    assert Member.objects.values_list("role", "classes").get(user__username=name) == ("admin", [])
