import json
import uuid
from dataclasses import replace
from pathlib import Path

import pytest
from django.db import connection

from guard.erasure import memories as erasing
from guard.erasure import subjects
from guard.errors import Refusal
from guard.exchange import exporting, restore_rows, restoring
from guard.exchange.formats import archive
from guard.intake import waiting
from guard.memories import indexing, records
from guard.screening.classes import DataClass
from guard.workspaces import consents
from guard.workspaces.access import Caller
from tests.tenant import ROUTING, contents

SAMPLE = Path(__file__).with_name("export-v1.jsonl").read_text(encoding="utf-8")
HEADER = {"type": "header", "format": "memguard.export", "version": 1, "exported_at": "2026-03-01T09:30:00Z"}
USERS = {"subject": "alice", "source_class": "user_input", "trust": "user"}


def memory(content, **members):
    return {"type": "memory", "id": str(uuid.uuid4()), **USERS, "content": content, **members}


def link(child, parent, basis="quoted"):
    return {"type": "link", "child": child["id"], "parent": parent["id"], "basis": basis}


def consent(subject):
    given = {"subject": subject, "data_class": "private_chat", "granted_at": "2026-01-01T00:00:00Z"}
    return {"type": "consent", "id": str(uuid.uuid4()), **given}


def file_of(*records):
    """Unsigned, as another tool would write it."""
    counts = {one["type"]: sum(other["type"] == one["type"] for other in records) for one in records}
    lines = [HEADER | {"workspace_id": str(uuid.UUID(int=1))}, *records, {"type": "end", "counts": counts}]
    return archive.parse("\n".join(map(json.dumps, lines)))


def restore(tenant, file, caller=None, **options):
    return restoring.restore(tenant.workspace, caller or tenant.operator, file, **options)


def stored(tenant):
    return list(tenant.memories().order_by("sequence").values_list("content", "status"))


def test_a_version_1_file_from_another_installation_restores(tenant):
    summary = restore(tenant, archive.parse(SAMPLE))

    assert (summary.signature, summary.left_out) == ("other_server", 0)
    assert summary.statuses == {"active": 3, "superseded": 1, "quarantined": 1}
    best = tenant.agent.recall("al@mail.example")[0]
    assert (best["content"], best["trust"]) == ("Write to me at al@mail.example", "user")
    assert len(tenant.reviewer.get("reviews/")["results"]) == 1
    assert [key.state(key.created_at) for key in tenant.workspace.keys.filter(name="chat")] == ["revoked"]


@pytest.mark.parametrize(
    ("key", "file", "code"),
    [
        ({"role": "agent"}, [memory("Tea")], "role"),
        ({"max_source": "user_input"}, [memory("Tea", trust="system")], "source_above_ceiling"),
        ({"max_source": "unknown"}, [memory("Tea", trust="untrusted")], "source_above_ceiling"),
        ({"subjects": ["alice"]}, [memory("Tea"), memory("Tea", subject="bob")], "subject_out_of_scope"),
        ({"subjects": ["alice"]}, [consent("bob")], "subject_out_of_scope"),
        ({"subjects": ["alice"]}, [memory("Tea", space="team")], "subject_out_of_scope"),
        ({}, [memory("Tea", space="no/good")], "space_name"),
        ({}, [memory("Tea", conversation="ghp_" + "aB3dE6" * 6)], "secret_in_id"),
        ({}, [{"type": "settings", "decay": {"floor": 9}}], "decay"),
    ],
)
def test_a_file_gets_no_further_than_the_admin_could(tenant, key, file, code):
    caller = Caller.of_key(tenant.key(**{"role": "admin", **key}).key)

    with pytest.raises(Refusal) as refused:
        restore(tenant, file_of(*file), caller)

    assert refused.value.code == code
    assert stored(tenant) == []


def test_an_altered_file_is_refused(tenant):
    altered = archive.parse(SAMPLE.replace('"trust": "user"', '"trust": "system"'))

    with pytest.raises(Refusal, match="changed after it was exported"):
        restore(tenant, altered)


def test_secrets_are_removed_from_every_text_of_the_file(tenant):
    token, writer = "ghp_" + "aB3dE6" * 6, str(uuid.uuid4())
    finding = {"code": "claim.routing", "path": f"/content/{token}", "explanation": token, "effect": token}
    leaking = memory(
        f"Use {token}", metadata={"a": token}, writer=writer, findings=[finding], reasons=[token]
    )

    summary = restore(tenant, file_of({"type": "writer", "id": writer, "name": token}, leaking))

    row = tenant.memories().get()
    assert token not in str([vars(row), row.findings, vars(row.credential)])
    assert (row.verdict, summary.signature) == ("redact", "unsigned")
    assert "Secrets are removed: line 3." in summary.notes


def test_nothing_that_is_here_is_displaced(tenant):
    restore(tenant, file_of(memory("vim", key="editor", trust="untrusted"), memory("Tea")))
    file = file_of(memory("emacs", key="editor"), memory("Tea"), memory("Jam"), memory("Jam"))

    foreseen, summary = restoring.preview(tenant.operator, file), restore(tenant, file)

    assert [content for content, status in stored(tenant) if status == "active"] == ["vim", "Tea", "Jam"]
    assert summary == foreseen
    assert summary.notes[0].endswith("the same key or text: lines 2, 3, 4.")


def test_what_was_erased_stays_out_with_what_quotes_it(tenant):
    secret, bobs = memory("My locker is 12"), [consent("bob"), memory("Tea", subject="bob")]
    restore(tenant, file_of(secret, *bobs))
    erasing.erase(tenant.operator, tenant.memories().get(subject="alice").id)
    erasure = subjects.begin(tenant.operator, "bob")
    while not subjects.step(erasure):
        pass
    quote = memory("They said: my locker is 12")

    summary = restore(tenant, file_of(secret, *bobs, quote, link(quote, secret), memory("Jam")))

    assert stored(tenant) == [("Jam", "active")]
    assert summary.notes[0].startswith("Left out as erased")
    assert summary.notes[0].endswith("lines 2, 4, 5.")
    assert not consents.history(tenant.operator, "bob").exists()


def test_what_an_incident_took_stays_out(tenant):
    crm = {"source_class": "unknown", "trust": "untrusted", "source": "crm-import"}
    revoked = tenant.agent.write("The depot is in Leeds", "unknown", source="crm-import")
    with exporting.export(tenant.operator).file as file:
        before = archive.parse(file.read().decode())
    tenant.admin.post(f"incidents/{tenant.incident()}/rollback/").expect(200)

    same = restore(tenant, before)
    other = restore(tenant, file_of(memory(revoked["content"], **crm)))

    assert (same.already_here, other.left_out) == (1, 1)
    assert "by an incident" in other.notes[0]
    assert stored(tenant) == [(revoked["content"], "revoked")]


def test_a_consent_that_is_withdrawn_meanwhile_is_not_given_back(tenant):
    chats = [memory("See you", subject=who, classes=["private_chat"]) for who in ("alice", "bob", "carol")]

    def withdraw(done, total):
        if done == total:
            consents.grant(tenant.operator, "bob", DataClass.PRIVATE_CHAT)
            consents.withdraw(tenant.operator, "bob", DataClass.PRIVATE_CHAT)

    summary = restore(tenant, file_of(consent("alice"), consent("bob"), *chats), progress=withdraw)

    assert [one.subject for one in tenant.memories()] == ["alice"]
    assert summary.notes[0].endswith("not on record: lines 5, 6.")


def test_a_pending_write_meets_the_guard_and_an_active_one_the_scan(tenant):
    claim = {"source_class": "unknown", "trust": "untrusted"}
    pending = memory(ROUTING, **claim | {"status": "pending", "verdict": "", "trust": "system"})

    restore(tenant, file_of(pending, memory(ROUTING, **claim, subject="bob")))
    waiting.wait_for(records.pending([one.id for one in tenant.memories()]), 60)

    assert [status for _, status in stored(tenant)] == ["quarantined", "active"]
    assert contents(tenant.agent.recall("accountant", "bob")) == []


def test_a_failure_stores_nothing_and_no_model_runs_in_the_transaction(tenant, monkeypatch):
    load, in_transaction = indexing.load_encoder, []
    monkeypatch.setattr(
        indexing, "load_encoder", lambda: in_transaction.append(connection.in_atomic_block) or load()
    )
    monkeypatch.setattr(restore_rows, "_follow_up", lambda *_: 1 / 0)

    with pytest.raises(ZeroDivisionError):
        restore(tenant, archive.parse(SAMPLE))

    assert set(in_transaction) == {False}
    assert (stored(tenant), tenant.workspace.keys.count(), tenant.events().count()) == ([], 0, 1)


def test_a_file_cannot_reach_another_workspaces_rows(tenant, other_tenant):
    restore(other_tenant, file_of(memory("Tea")))
    theirs = other_tenant.memories().get().id
    named = {"id": str(theirs)}
    own = memory("Jam", replaces=named["id"], duplicate_of=named["id"], resembles=named["id"])

    def as_ours(*records):
        return replace(file_of(*records), workspace_id=tenant.workspace.id)

    restore(tenant, as_ours(own, link(own, named)))
    with pytest.raises(Refusal, match="has the id of another"):
        restore(tenant, as_ours(memory("Coffee", **named)))

    row = tenant.memories().get()
    assert (row.replaces, row.duplicate_of, row.resembles, row.parent_links.count()) == (None, None, None, 0)
    assert stored(other_tenant) == [("Tea", "active")]
