import io

import pytest
from django.core.management import CommandError, call_command
from django.db import IntegrityError

from guard.skills.models import Entry
from guard.upkeep import resealing, rotation
from guard.workspaces import crypto
from memguard_site.home import Home

CONTENT = {"ann@home.example": "Ring +44 20 7946 0958"}


def secrets(action):
    out = io.StringIO()
    call_command("secrets", action, stdout=out)
    return out.getvalue()


def test_a_running_server_follows_a_rotation_that_crashed_and_went_on(tenant, monkeypatch):
    home, memory, skill = tenant.server.home, tenant.agent.write(CONTENT), tenant.agent.skill()
    tenant.reviewer.post(f"skills/{skill['id']}/comments/", comment="Looks fine").expect(200)
    (old,), findings = home.encryption_keys(), tenant.memories().get().findings

    with monkeypatch.context() as crashing:
        crashing.setattr(resealing, "reseal", lambda: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            secrets("rotate")
    later = tenant.agent.write("Mail me at bob@home.example")
    counts = resealing.census()
    assert counts[old] > 0 < counts[home.encryption_keys()[0]]
    assert tenant.agent.memory(memory)["content"] == CONTENT

    assert old not in secrets("reseal")
    with pytest.raises(CommandError, match="Try again in"):
        secrets("prune")
    monkeypatch.setattr(rotation, "QUIET_SECONDS", 0)
    secrets("prune")

    assert old not in home.encryption_keys()
    assert set(resealing.census()) == set(home.encryption_keys())
    assert [tenant.agent.memory(one)["content"] for one in (memory, later)] == [CONTENT, later["content"]]
    assert tenant.memories().get(id=memory["id"]).findings == findings
    comments = Entry.objects.filter(version=skill["id"], act="commented")
    assert comments.get().comment == "Looks fine"
    with pytest.raises(IntegrityError):
        comments.update(sealed_comment=crypto.seal("Forged"))


def test_a_key_from_the_environment_is_rotated_there(tmp_path, monkeypatch):
    monkeypatch.setattr("django.conf.settings.HOME", Home(tmp_path))
    monkeypatch.setenv("MEMGUARD_ENCRYPTION_KEY", "first")
    sealed = crypto.seal("text")

    with pytest.raises(CommandError, match="MEMGUARD_OLD_ENCRYPTION_KEYS"):
        secrets("rotate")
    monkeypatch.setenv("MEMGUARD_ENCRYPTION_KEY", "second")
    monkeypatch.setenv("MEMGUARD_OLD_ENCRYPTION_KEYS", "other, first")

    assert crypto.unseal(sealed) == "text"
    assert crypto.opened(crypto.seal("new"), ["first", "second"]) == ("second", "new")
    assert list(tmp_path.iterdir()) == []
