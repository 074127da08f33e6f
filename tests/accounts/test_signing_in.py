from unittest.mock import Mock

import pytest
from django.test import override_settings
from redis import RedisError

from guard.workspaces import members, recovery
from tests.accounts.conftest import PASSWORD, path_in, sign_in, visitor
from tests.console.pages import text

NEW = dict.fromkeys(["password1", "password2"], "another long phrase")


def propose(person, address=None):
    address = address or f"{person.user.username}@home.example"
    assert person.post("/email/", {"email": address, "password": PASSWORD}).status_code == 302
    return address


def confirmed(person, outbox):
    address = propose(person)
    person.post(path_in(outbox.pop().body))
    return address


def ask(address):
    return visitor().post("/password/reset/", {"email": address})


def test_five_failures_lock_a_name_from_every_address_and_host(tenant, person):
    for name in (person.user.username, f"nobody-{tenant.workspace.name}"):
        tries = [sign_in(name, "wrong", headers={"host": f"127.0.0.1:{port}"}) for port in range(1, 8)]
        assert [reply.status_code for reply in tries] == [200] * 5 + [429] * 2

    assert "Too many failed" in text(sign_in(person.user.username), 429)
    assert tenant.events("member.sign_in_failed").count() == 5
    assert tenant.events("member.locked_out").count() == 1
    assert sign_in(person.user.username, members.reset_password(person.user.username)).status_code == 302


def test_one_address_cannot_try_many_names(tenant):
    client = visitor()

    tries = [sign_in(f"{tenant.workspace.name}-{n}", client=client).status_code for n in range(31)]

    assert tries == [200] * 30 + [429]


def test_signing_in_needs_no_redis_and_successes_are_not_counted(tenant, person, monkeypatch):
    monkeypatch.setattr(
        "redis.connection.AbstractConnection.send_packed_command", Mock(side_effect=RedisError)
    )

    assert {sign_in(person.user.username).status_code for _ in range(6)} == {302}
    person.post("/sign-out/")
    assert tenant.events("member.signed_out").count() == 1


def test_a_reset_link_works_once_and_signs_the_account_out(tenant, person, outbox):
    ask(confirmed(person, outbox).upper())
    link, client = path_in(outbox.pop().body), visitor()
    form = client.get(link)["Location"]

    assert "too short" in text(client.post(form, dict.fromkeys(NEW, "short")))
    assert "Sign in with it" in text(client.post(form, NEW, follow=True))

    assert "no longer works" in text(visitor().get(link))
    assert person.get(tenant.path()).status_code == 302
    assert sign_in(person.user.username, NEW["password1"]).status_code == 302
    assert [event.action.removeprefix("member.") for event in tenant.events()][-5:] == [
        *("email_proposed", "email_set", "reset_requested", "password_reset", "signed_in")
    ]


def test_a_reset_answers_alike_for_any_address_and_mails_only_a_confirmed_one(tenant, person, outbox):
    known = confirmed(person, outbox)
    addresses = [known, propose(person, f"next-{known}"), f"nobody-{known}"]
    outbox.clear()

    answers = [[(reply.status_code, reply.text) for reply in map(ask, [one] * 4)] for one in addresses]

    assert answers[0] == answers[1] == answers[2]
    assert [status for status, _ in answers[0]] == [200, 200, 200, 429]
    assert [message.to for message in outbox] == [[known]] * 3


def test_a_link_dies_with_its_address(person, outbox):
    ask(confirmed(person, outbox))

    person.post("/email/", {"password": PASSWORD, "remove": "yes"})

    assert "no longer works" in text(visitor().get(path_in(outbox.pop().body)))


def test_an_address_takes_the_password_the_link_and_the_account(tenant, person, outbox):
    assert "not your password" in text(person.post("/email/", {"email": "a@b.example", "password": "x"}), 400)
    address = propose(person)
    link = path_in(outbox.pop().body)

    assert tenant.member("admin").post(link).status_code == 404
    assert address in text(person.get(link))
    assert recovery.address_of(person.user) == ""
    person.post(link)
    assert recovery.address_of(person.user) == address
    members.reset_password(person.user.username)
    assert recovery.address_of(person.user) == ""


@override_settings(MEMGUARD_SENDS_EMAIL=False)
def test_with_no_mail_the_page_says_whom_to_ask(server):
    assert "Ask whoever runs the server" in text(ask("a@b.example"))


@pytest.mark.parametrize("path", ["/password/reset/x/y/", "/password/reset/%00/set-password/", "/join/%00/"])
def test_a_made_up_link_is_turned_away(server, path):
    assert "no longer works" in visitor().get(path).text
