import ipaddress
import re
import secrets

import pytest
from django.core import mail
from django.test import Client, override_settings

from guard.outbox.delivery import Topic
from guard.tasks.outbox import HANDLERS
from guard.workspaces import recovery

PASSWORD = "tulip harbour 47"


def visitor():
    """Each has a made-up address of its own in the request, so that tests share no limit."""
    address = ipaddress.IPv4Address("127.1.0.0") + secrets.randbelow(2**22)
    return Client(headers={"host": "127.0.0.1"}, REMOTE_ADDR=str(address))


def sign_in(name, password=PASSWORD, client=None, **options):
    return (client or visitor()).post("/sign-in/", {"username": name, "password": password}, **options)


def path_in(text):
    return re.search(r"http://127\.0\.0\.1:\d+(/\S+/)", text)[1]


@pytest.fixture(autouse=True)
def quick_hashing():
    with override_settings(PASSWORD_HASHERS=["django.contrib.auth.hashers.MD5PasswordHasher"]):
        yield


@pytest.fixture
def outbox(monkeypatch):
    """The mail that is sent. The server's worker has no mail server, so its part is run here."""
    monkeypatch.setattr(recovery, "send", lambda space, topic, ids: HANDLERS[Topic(topic)](space, list(ids)))
    monkeypatch.setattr(mail, "outbox", [], raising=False)
    with override_settings(
        MEMGUARD_SENDS_EMAIL=True, EMAIL_BACKEND="django.core.mail.backends.locmem.EmailBackend"
    ):
        yield mail.outbox


@pytest.fixture
def person(tenant):
    """A signed-in reviewer who has a password."""
    user, client = tenant.member("reviewer").user, visitor()
    user.set_password(PASSWORD)
    user.save()
    client.force_login(user)
    client.user = user
    return client
