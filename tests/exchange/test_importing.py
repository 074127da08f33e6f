import json
from io import StringIO
from urllib.parse import urlencode

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from classifier.encoder import EncoderUnavailable
from guard.errors import TooLarge
from guard.exchange import importing, imports, planning
from guard.exchange.models import Import, ImportRow
from guard.intake import waiting
from guard.memories import indexing
from guard.outbox import broker
from guard.outbox.delivery import Topic, send
from guard.workspaces.crypto import unseal
from tests.tenant import INJECTION, ROUTING, tables_holding

SECRET = "Tr0ub4dor-zq81"
CSV = f"""subject,content,trust
alice,The Leeds office opened in 2019.,system
alice,"{ROUTING}",system
bob,{INJECTION},system
bob,The old router's password is {SECRET},system
"""
COUNTS = {"allow": 1, "redact": 1, "quarantine": 1, "block": 1}


def upload(api, text=CSV, **query):
    return api.call("POST", f"imports/?{urlencode({'name': 'crm.csv', **query})}", text.encode())


def confirm(api, job):
    return api.post(f"imports/{job['id']}/confirm/")


def command(tenant, path, *options):
    out = StringIO()
    call_command("import", str(path), "--workspace", tenant.workspace.name, *options, stdout=out)
    return out.getvalue()


def test_a_file_is_previewed_passes_the_guard_once_and_can_be_rolled_back(tenant):
    admin = tenant.admin
    job, twin = upload(admin).expect(201), upload(admin).expect(201)
    assert (job["status"], job["predicted"], tenant.memories().count()) == ("preview", COUNTS, 0)
    assert SECRET not in "".join(unseal(row.sealed_write) for row in ImportRow.objects.filter(job=job["id"]))

    done = confirm(admin, job).expect(200)

    assert done["counts"] == COUNTS | {"already_imported": 0, "waiting": 0}
    stored = set(tenant.memories().values_list("source", "source_class", "trust"))
    assert stored == {(job["source"], "unknown", "untrusted")}
    (held,) = admin.get(f"imports/{job['id']}/rows/?verdict=quarantine")["results"]
    assert (held["line"], admin.case({"id": held["memory_id"]})["status"]) == (3, "open")
    assert confirm(admin, job).expect(200) == done
    assert confirm(admin, twin).expect(200)["counts"]["already_imported"] == 4
    assert upload(admin, "\ufeff" + CSV.replace("\n", "\r\n")).expect(201)["counts"]["already_imported"] == 4
    assert tenant.memories().count() == 4
    assert tenant.events("import.confirmed").filter(target_id=job["id"]).count() == 1

    admin.post(f"incidents/{tenant.incident(job['source'])}/rollback/").expect(200)
    assert admin.active() == []


def test_trust_comes_from_the_admin_within_the_ceiling_and_the_scope(tenant):
    text, low = "subject,content\nalice,I prefer tea.", tenant.key("unknown", "admin")

    upload(low, text, source_class="user_input").expect(403)
    upload(tenant.key("system", "admin", subjects=["bob"]), text).expect(403)
    job = upload(tenant.admin, text, source_class="user_input").expect(201)
    confirm(low, job).expect(403)
    confirm(tenant.admin, job).expect(200)

    assert tenant.memories().get().trust == "user"


def test_a_file_with_a_fault_or_over_a_limit_leaves_nothing(tenant):
    refusal = upload(tenant.admin, "subject,content\nalice,Tea\n,Coffee", confirm="true").expect(400)
    assert [(one["line"], one["option"]) for one in refusal["problems"]] == [(3, "subject")]
    assert upload(tenant.admin, "content\n" + "Tea\n" * 10_001).expect(413)["code"] == "too_many_rows"
    with pytest.raises(TooLarge):
        planning.plan(tenant.operator, planning.Upload(bytes(8 * 2**20 + 1)), planning.UPLOAD)

    assert not Import.objects.filter(workspace=tenant.workspace).exists()


def test_a_preview_expires_with_its_rows(tenant):
    job = upload(tenant.admin).expect(201)
    Import.objects.filter(id=job["id"]).update(created_at=timezone.now() - imports.PREVIEW_LIFE)

    assert "expired" in confirm(tenant.admin, job).expect(409)["detail"]
    imports.expire_previews()
    assert not ImportRow.objects.filter(job=job["id"]).exists()


def test_another_worker_finishes_what_a_crash_cut_short(tenant, monkeypatch):
    text = "subject,key,content\n" + "".join(f"alice,shelf,Shelf {n} is full.\n" for n in range(22))
    plan = planning.plan(
        tenant.operator, planning.Upload(text.encode(), "a.csv"), planning.Limits(1, sample=0)
    )
    monkeypatch.setattr(imports, "send", lambda *_: None)
    monkeypatch.setattr(importing.settling, "settle", lambda *_: 1 / 0)
    imports.confirm(tenant.operator, import_id := imports.store(tenant.operator, plan))
    with pytest.raises(ZeroDivisionError):
        importing.work(import_id, 60)
    assert tenant.memories().count() == 20

    send(tenant.workspace.id, Topic.IMPORT, [import_id])
    waiting.wait_for(imports.running([import_id]), 60)

    assert (tenant.memories().count(), tenant.admin.active()) == (22, ["Shelf 21 is full."])


def test_an_erasure_reaches_previews_and_the_names_of_files(tenant):
    subject, admin = "zq-imported-person", tenant.admin
    text = f"subject,content\n{subject},The Leeds office opened in 2019.\nbob,The York office is small."
    done = upload(admin, text, name=f"{subject}.csv", source=f"crm/{subject}", confirm="true").expect(201)
    waits = upload(admin, text.replace("office", "shop"), name=f"{subject}.csv").expect(201)

    admin.call("DELETE", f"subjects/{subject}/").expect(200)
    confirm(admin, waits).expect(200)

    assert subject not in json.dumps(admin.get("imports/"))
    assert not ImportRow.objects.filter(subject=subject).exists()
    assert (admin.active(subject), len(admin.active("bob")) > 0) == ([], True)
    assert admin.get(f"imports/{done['id']}/")["source"] == "crm/[erased]"


def test_an_admin_restores_an_export_unless_an_erasure_comes_first(tenant, other_tenant):
    tenant.agent.write("I prefer zq-oolong tea.")
    text, admin = tenant.admin.call("GET", "exports/memories/").raw.decode(), other_tenant.admin
    doomed = upload(admin, text, restore="true").expect(201)
    assert "exchange_import" not in tables_holding("zq-oolong")
    admin.call("DELETE", "subjects/alice/").expect(200)
    confirm(admin, doomed).expect(409)

    job = upload(admin, text, restore="true", confirm="true").expect(201)

    assert (job["status"], job["restore"]["restored"]) == ("done", 1)
    assert other_tenant.memories().get().trust == "user"
    assert set(Import.objects.filter(workspace=other_tenant.workspace).values_list("sealed_export")) == {
        ("",)
    }


def test_the_command_predicts_imports_and_explains(tenant, tmp_path):
    path = tmp_path / "CLAUDE.md"
    path.write_text(f"- The Leeds office opened in 2019.\n- {ROUTING}\n")

    with pytest.raises(CommandError, match=r"Set the subject\. \(--subject\)"):
        command(tenant, path)
    assert "Row 2: quarantine" in command(tenant, path, "--subject=shop", "--dry-run")
    assert not Import.objects.filter(workspace=tenant.workspace).exists()
    with pytest.raises(CommandError) as held:
        command(tenant, path, "--subject=shop", "--strict")
    assert held.value.returncode == 4
    assert json.loads(command(tenant, path, "--subject=shop", "--json"))["counts"]["already_imported"] == 2


def test_the_command_says_when_its_writes_wait_for_a_worker(tenant, tmp_path, monkeypatch):
    def missing():
        raise EncoderUnavailable

    monkeypatch.setattr(imports, "send", lambda *_: None)
    monkeypatch.setattr(broker, "worker_is_alive", lambda: False)
    monkeypatch.setattr(indexing, "load_encoder", missing)
    (path := tmp_path / "a.csv").write_text(CSV)

    with pytest.raises(CommandError, match="waits for a worker") as waits:
        command(tenant, path)

    assert (waits.value.returncode, tenant.memories().count()) == (3, 0)
