import shutil

import pytest
from django.conf import settings
from django.core.management import CommandError

from guard.audit import anchors, chain, checkpoints
from guard.audit.models import ChainHead, Checkpoint
from guard.errors import Conflict
from guard.tasks.checkpoints import checkpoint as scheduled_task
from tests.reports.tampering import as_database_owner, audit_command


@pytest.fixture
def signed(tenant):
    """A chain with a checkpoint of its fourth event, and a way to put the database back to its second."""
    tenant.key()
    head = ChainHead.objects.get(workspace_id=tenant.workspace.id)
    tenant.key()
    tenant.checkpoint = checkpoints.take(tenant.operator.actor)

    def put_back():
        tenant.events().filter(number__gt=head.number).delete()
        Checkpoint.objects.filter(workspace_id=tenant.workspace.id).delete()
        head.save()

    tenant.put_back = put_back
    return tenant


@pytest.mark.parametrize(("events_since", "broken_at"), [(0, 3), (3, 1)])
def test_a_database_put_back_is_found_and_never_signed(signed, events_since, broken_at):
    with as_database_owner():
        signed.put_back()
        for _ in range(events_since):
            signed.key()
        result = chain.verify(signed.workspace.id)
        with pytest.raises(Conflict):
            checkpoints.catch_up(signed.workspace.id)

    assert (result.ok, result.broken_at) == (False, broken_at)
    assert "checkpoint" in result.problem


def test_an_auditors_copy_finds_it_when_the_homes_files_are_gone_too(signed, tmp_path):
    copy = shutil.move(anchors.file_of(signed.checkpoint), tmp_path / "copy")
    assert "agrees with your checkpoint" in audit_command(signed, f"verify --checkpoint {copy}")

    with as_database_owner():
        signed.put_back()

        assert "whole" in audit_command(signed, "verify")
        with pytest.raises(CommandError, match="broken at event 3"):
            audit_command(signed, f"verify --checkpoint {copy}")


def test_an_altered_or_foreign_checkpoint_is_refused(signed, other_tenant):
    file = anchors.file_of(signed.checkpoint)
    with pytest.raises(CommandError, match="another workspace"):
        audit_command(other_tenant, f"verify --checkpoint {file}")

    file.write_text(file.read_text().replace('"number":4', '"number":2'))

    assert "checkpoint of this event was altered" in chain.verify(signed.workspace.id).problem


def test_a_new_signing_key_does_not_break_the_chain(signed, monkeypatch):
    monkeypatch.setattr("django.conf.settings.MEMGUARD_SIGNING_KEY", "another")

    assert checkpoints.catch_up(signed.workspace.id).key_id != signed.checkpoint.key_id
    assert chain.verify(signed.workspace.id).ok


def test_the_schedule_signs_what_is_new_and_passes_over_a_broken_chain(signed, other_tenant, monkeypatch):
    ours = ChainHead.objects.filter(workspace_id__in=[signed.workspace.id, other_tenant.workspace.id])
    monkeypatch.setattr(ChainHead.objects, "values_list", ours.values_list)
    anchors.file_of(signed.checkpoint).write_text("")

    scheduled_task()
    scheduled_task()

    assert [row.number for row in anchors.rows(other_tenant.workspace.id)] == [1]
    assert scheduled_task.name in {entry["task"] for entry in settings.CELERY_BEAT_SCHEDULE.values()}


def test_the_api_signs_lists_and_hands_out_checkpoints(tenant, other_tenant, auditor):
    made = auditor.call("POST", "audit/checkpoints/", Idempotency_Key="a").expect(201)
    path = f"audit/checkpoints/{made['id']}/"

    assert auditor.call("POST", "audit/checkpoints/", Idempotency_Key="a").expect(201) == made
    assert auditor.get("audit/checkpoints/")["results"] == [made]
    assert made["number"] == tenant.events("audit.checkpoint_signed").get().number
    assert (
        auditor.call("GET", path).raw == anchors.file_of(Checkpoint.objects.get(id=made["id"])).read_bytes()
    )
    other_tenant.admin.call("GET", path).expect(404)
