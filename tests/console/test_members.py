import pytest
from django.test import Client

from tests.console.pages import secret, text


def change(tenant, admin, member, **data):
    form = {"username": member.user.username, "role": "auditor", **data}
    return admin.post(tenant.path("members/change/"), form, follow=True)


def test_a_new_member_signs_in_with_the_password_shown_once_and_changes_it(tenant, admin):
    username, visitor = f"new-{tenant.workspace.name}", Client(headers={"host": "127.0.0.1"})
    password = secret(admin.post(tenant.path("members/"), {"username": username, "role": "reviewer"}))
    assert password not in admin.get(tenant.path("members/")).text

    refused = visitor.post("/sign-in/", {"username": username, "password": "wrong"})
    assert "correct username and password" in text(refused)
    form = {"username": username, "password": password, "next": "https://elsewhere.example/"}
    assert visitor.post("/sign-in/", form)["Location"] == "/"
    form = {"old_password": password} | dict.fromkeys(["new_password1", "new_password2"], "tulip harbour 47")
    assert "Your password is changed." in text(visitor.post("/password/", form, follow=True))

    logged = [event.action for event in tenant.events()][-3:]
    assert logged == ["member.sign_in_failed", "member.signed_in", "member.password_changed"]


def test_adding_a_member_twice_is_refused(tenant, admin, reviewer):
    response = admin.post(tenant.path("members/"), {"username": reviewer.user.username, "role": "admin"})

    assert "is already a member" in text(response, 400)


def test_a_new_role_and_a_removal_take_effect_at_once(tenant, admin, reviewer):
    change(tenant, admin, reviewer)
    assert reviewer.get(tenant.path("queue/")).status_code == 403
    change(tenant, admin, reviewer, remove="yes")
    assert reviewer.get(tenant.path()).status_code == 404


@pytest.mark.parametrize("data", [{}, {"remove": "yes"}], ids=["demoted", "removed"])
def test_the_last_admin_stays_until_there_is_another(tenant, admin, data):
    assert "keeps at least one admin" in text(change(tenant, admin, admin, **data), 409)
    tenant.member("admin")

    assert change(tenant, admin, admin, **data).status_code == 200
    assert tenant.workspace.members.filter(role="admin").count() == 1


def test_an_ended_session_takes_the_whole_window_to_sign_in(tenant, reviewer):
    reviewer.post("/sign-out/")

    response = reviewer.get(tenant.path("queue/"), headers={"HX-Request": "true", "HX-Target": "results"})

    assert response["HX-Redirect"].startswith("/sign-in/?next=")
