from contextlib import closing
from ipaddress import ip_network

import pytest
from django.db import transaction
from django.test import override_settings

from guard.alerts import channels, vitals
from guard.alerts.models import Medium
from tests.alerts.receivers import MailServer, Receiver


@pytest.fixture
def unseen(tenant):
    """Nothing commits, so the running worker neither raises nor sends anything behind the test's back."""
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


@pytest.fixture
def calm(monkeypatch):
    """Readings that raise nothing, whatever else the machine is doing. A test may change them."""
    readings = {"disk_free_percent": 50, "memory_free_percent": 50, "cpu_load_percent": 10, "backlog": {}}
    monkeypatch.setattr(vitals, "read", lambda silent=0: vitals.Vitals(**readings, silent_seconds=silent))
    return readings


@pytest.fixture
def receiver():
    allowed = override_settings(MEMGUARD_WEBHOOK_PRIVATE_NETWORKS=[ip_network("127.0.0.1")])
    with closing(Receiver().start()) as running, allowed:
        yield running


@pytest.fixture
def hook(tenant, unseen, receiver):
    channel, receiver.secret = channels.add(tenant.operator, Medium.WEBHOOK, "on-call", receiver.url)
    return channel


@pytest.fixture
def mail_server():
    with closing(MailServer().start()) as running:
        pointed = {"EMAIL_HOST": "127.0.0.1", "EMAIL_PORT": running.port, "MEMGUARD_SENDS_EMAIL": True}
        with override_settings(**pointed, EMAIL_USE_TLS=False, EMAIL_USE_SSL=False, EMAIL_HOST_USER=""):
            yield running
