from io import StringIO

import pytest
from django.core.management import call_command
from django.utils import timezone

from guard.workspaces import mail, members
from guard.workspaces.models import Invitation, Member, User
from tests.accounts.conftest import PASSWORD, path_in, sign_in, visitor
from tests.console.pages import secret, text
from tests.tenant import tables_holding


def invite(tenant, admin, **fields):
    return admin.post(tenant.path("invitations/"), {"role": "auditor", "days": 7, **fields})


def join(path, name, password=PASSWORD):
    return visitor().post(path, {"username": name, "password1": password, "password2": password}, follow=True)


def test_a_link_lets_one_person_in_with_a_name_and_password_of_their_own(tenant):
    admin, name = tenant.member("admin"), f"new-{tenant.workspace.name}"
    path = path_in(secret(invite(tenant, admin)))
    assert tables_holding(path.split("/")[2]) == []

    assert "too short" in text(join(path, name, "short"), 400)
    assert "already exists" in text(join(path, admin.user.username.upper()), 400)
    assert "as auditor" in text(join(path, name))

    assert "no longer works" in text(join(path, f"{name}-2"), 404)
    assert sign_in(name).status_code == 302
    assert tenant.events("invitation.accepted").get().data == {"invited_by": str(admin.user.id)}


def test_a_mailed_invitation_takes_an_existing_account_and_gives_it_no_address(
    tenant, other_tenant, person, outbox
):
    page = invite(other_tenant, other_tenant.member("admin"), email="kim@home.example")
    assert "Sent to kim@home.example" in text(page)
    path = path_in(outbox[0].body)
    assert f"Join as {person.user.username}" in text(person.get(path))

    person.post(path)

    assert person.get(other_tenant.path("audit/")).status_code == 200
    assert tables_holding("kim@home.example") == []


def test_when_the_mail_fails_the_admin_is_told_to_pass_the_link_on(tenant, outbox, monkeypatch):
    def refuse(*_):
        raise ConnectionRefusedError

    monkeypatch.setattr(mail, "send_mail", refuse)

    assert "did not take it. Pass this link on" in text(
        invite(tenant, tenant.member("admin"), email="a@b.example")
    )


def test_a_member_cannot_change_their_role_with_an_invitation(tenant, person):
    path = path_in(secret(invite(tenant, tenant.member("admin"), role="admin")))

    assert "already a member" in text(person.post(path), 409)
    assert visitor().get(path).status_code == 200


@pytest.mark.parametrize("end", ["expired", "revoked", "inviter demoted"])
def test_an_invitation_ends(tenant, end):
    admin, other = tenant.member("admin"), tenant.member("admin")
    path = path_in(secret(invite(tenant, admin)))
    rows = Invitation.objects.filter(workspace=tenant.workspace)

    if end == "expired":
        rows.update(expires_at=timezone.now())
    elif end == "revoked":
        other.post(tenant.path(f"invitations/{rows.get().id}/revoke/"))
    else:
        members.set_role(tenant.operator, admin.user.username, "reviewer")

    assert join(path, f"new-{tenant.workspace.name}").status_code == 404
    assert "No invitation is waiting" in text(other.get(tenant.path("invitations/")))


def test_an_account_whose_password_an_admin_knows_reaches_no_further(tenant, other_tenant, outbox):
    name, theirs, client = f"new-{tenant.workspace.name}", other_tenant.member("admin"), visitor()
    form = {"username": name, "role": "reviewer"}
    password = secret(tenant.member("admin").post(tenant.path("members/"), form))
    sign_in(name, password, client)
    path = path_in(secret(invite(other_tenant, theirs)))

    assert "must first change" in text(theirs.post(other_tenant.path("members/"), form), 400)
    assert "must first change" in text(client.post(path), 409)
    assert "must first change" in text(
        client.post("/email/", {"email": "a@b.example", "password": password}), 400
    )

    client.post(
        "/password/", {"old_password": password, "new_password1": PASSWORD, "new_password2": PASSWORD}
    )
    assert client.post(path).status_code == 302


def test_adding_an_existing_account_leaves_its_password_alone(other_tenant, person):
    form = {"username": person.user.username, "role": "auditor"}

    page = other_tenant.member("admin").post(other_tenant.path("members/"), form)

    assert "the password that they already have" in text(page)
    assert User.objects.get(id=person.user.id).check_password(PASSWORD)


def test_the_api_invites_lists_changes_and_removes(tenant):
    api, name = tenant.admin, f"new-{tenant.workspace.name}"
    made, replayed = (
        api.call("POST", "invitations/", {"role": "reviewer"}, Idempotency_Key="k").expect(201)
        for _ in range(2)
    )
    assert (replayed["id"], replayed["link"], made["mailed"]) == (made["id"], None, False)
    spare = api.post("invitations/", role="admin", email="kim@home.example").expect(201)
    assert [one["email"] for one in api.get("invitations/")["results"]] == ["kim@home.example", None]
    api.call("DELETE", f"invitations/{spare['id']}/").expect(204)
    join(path_in(made["link"]), name)

    (member,) = api.get("members/")["results"]
    assert api.call("PATCH", f"members/{member['id']}/", {"role": "auditor"}).expect(200)["role"] == "auditor"
    api.call("DELETE", f"members/{member['id']}/").expect(204)

    assert api.get("members/")["results"] == api.get("invitations/")["results"] == []


def test_a_key_cannot_grant_more_than_it_has(tenant):
    member = Member.objects.get(user=tenant.member("auditor").user)
    low, scoped = tenant.key("user_input", "admin"), tenant.key("system", "admin", subjects=["alice"])

    for api, body in [(low, {"role": "admin"}), (low, {"classes": ["financial_statement"]}), (scoped, {})]:
        api.post("invitations/", **{"role": "reviewer"} | body).expect(403)
        api.call("PATCH", f"members/{member.id}/", body).expect(403)
    scoped.call("GET", "members/").expect(403)
    for body in ({"email": "no one"}, {"days": 31}, {"role": "agent"}):
        tenant.admin.post("invitations/", **{"role": "reviewer"} | body).expect(400)


def test_the_command_invites_lists_and_revokes(tenant):
    def member(*arguments):
        out = StringIO()
        call_command(
            "member", *arguments, f"--workspace={tenant.workspace.name}", stdout=out, stderr=StringIO()
        )
        return out.getvalue()

    path = path_in(member("invite", "--role=auditor"))
    assert "operator invited you as auditor" in text(visitor().get(path))

    member("uninvite", member("invitations").splitlines()[1].split()[0])

    assert visitor().get(path).status_code == 404
