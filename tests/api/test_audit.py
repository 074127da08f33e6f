import pytest
from django.db import IntegrityError, connection, transaction

from guard.audit import chain
from guard.audit.actions import Action
from guard.audit.journal import audited
from guard.audit.models import ChainHead
from tests.reports.tampering import as_database_owner
from tests.tenant import CHECKED


@pytest.fixture
def history(tenant):
    held = tenant.hold(subject="wilhelmina", key="vendor.romashka")
    tenant.reviewer.act(held, "approve", reason=CHECKED).expect(200)
    tenant.reviewer.act(held, "undo").expect(200)
    return tenant


def test_every_step_is_an_event_with_its_actor_and_no_text(history):
    reply = history.key(role="auditor").call("GET", "audit/events/")

    events = [event for event in reply.expect(200)["results"][::-1] if event["action"] != "key.created"]
    assert [(event["action"], event["actor_kind"]) for event in events] == [
        ("workspace.created", "operator"),
        ("write.settled", "server"),
        ("case.opened", "server"),
        ("memory.activated", "key"),
        ("case.approved", "key"),
        ("case.reopened", "key"),
        ("memory.quarantined", "key"),
        ("decision.undone", "key"),
    ]
    assert events[1]["facts"]["key_id"] == str(history.agent.key.id)
    assert not any(text in reply.raw.lower() for text in (b"romashka", b"ivan", b"wilhelmina", b"crm-import"))
    assert history.admin.get("audit/verify/")["ok"]


@pytest.mark.parametrize(
    "statement", ["UPDATE {} SET workspace_id = workspace_id", "DELETE FROM {}", "TRUNCATE {}"]
)
@pytest.mark.parametrize("table", ["audit_event", "audit_checkpoint", "audit_pack"])
def test_the_database_keeps_the_record_append_only(server, table, statement):
    with (
        pytest.raises(IntegrityError, match="append-only"),
        transaction.atomic(),
        connection.cursor() as cursor,
    ):
        cursor.execute(statement.format(table))


def cut_the_end_and_move_the_head(tenant):
    tenant.events().filter(number__gt=3).delete()
    ChainHead.objects.filter(workspace_id=tenant.workspace.id).update(
        number=3, digest=tenant.events().last().digest
    )


def cut_the_end_and_carry_on(tenant):
    cut_the_end_and_move_the_head(tenant)
    tenant.key()


@pytest.mark.parametrize(
    ("tamper", "broken_at"),
    [
        (lambda tenant: tenant.events().filter(number=3).update(data={"status": "active"}), 3),
        (lambda tenant: tenant.events().filter(number=2).update(actor_kind="server"), 2),
        (lambda tenant: tenant.events().filter(number=4).delete(), 4),
        (lambda tenant: tenant.events().filter(number__gt=5).delete(), 6),
        (cut_the_end_and_move_the_head, 4),
        (cut_the_end_and_carry_on, 5),
    ],
)
def test_verification_finds_tampering(history, tamper, broken_at):
    with as_database_owner():
        tamper(history)
        result = chain.verify(history.workspace.id)

    assert (result.ok, result.broken_at) == (False, broken_at)


def test_a_chain_does_not_verify_under_another_key(history, monkeypatch):
    monkeypatch.setattr("django.conf.settings.MEMGUARD_AUDIT_KEY", "another")

    assert chain.verify(history.workspace.id).broken_at == 1


def test_a_change_does_not_commit_without_its_event(tenant, monkeypatch):
    monkeypatch.setattr(chain, "append", lambda *_: 1 / 0)

    with pytest.raises(ZeroDivisionError):
        tenant.key()

    assert not tenant.workspace.keys.exists()


def test_an_event_refuses_text(tenant):
    with pytest.raises(ValueError, match="never text"), audited(tenant.operator.actor) as journal:
        journal.add(Action.WRITE_SETTLED, note="Ivan is my accountant")
