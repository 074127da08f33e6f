from datetime import datetime

import pytest

from guard.audit.journal import Actor, audited
from guard.audit.models import Event
from tests.tenant import Tenant


class Past(Tenant):
    """A workspace made in 2020, whose events are written at the times that a test names."""

    def __init__(self, server, monkeypatch):
        self.monkeypatch = monkeypatch
        with monkeypatch.context() as patch:
            patch.setattr("django.utils.timezone.now", lambda: datetime.fromisoformat("2020-01-01T00:00Z"))
            super().__init__(server)

    def add(self, when, action, target=None, by=None, **facts):
        actor = by or Actor(self.workspace.id)
        with self.monkeypatch.context() as patch:
            patch.setattr("django.utils.timezone.now", lambda: datetime.fromisoformat(f"{when}Z"))
            with audited(actor) as journal:
                who = {
                    "workspace_id": actor.workspace_id,
                    "actor_kind": actor.kind.value,
                    "actor_id": actor.id,
                }
                journal.events.append(Event(**who, action=action, target_id=target, data=facts))


@pytest.fixture
def past(server, monkeypatch):
    return Past(server, monkeypatch)


@pytest.fixture
def auditor(tenant):
    return tenant.key("unknown", "auditor")
