import json
import os
import re
import shutil
import subprocess
import sys
from datetime import date
from pathlib import Path

import pytest

from guard.audit import anchors, signing
from guard.errors import Invalid, TooLarge
from guard.reports import offline, packs, periods
from tests.reports.tampering import as_database_owner, audit_command
from tests.tenant import CHECKED

ROOT = Path(__file__).parents[2]
MARCH = periods.of(date(2021, 3, 1), date(2021, 3, 31))


@pytest.fixture
def files(past, tmp_path):
    past.add("2021-03-02T10:00", "write.settled", verdict="block", source_class="unknown", rule="injection")
    past.add("2021-03-03T10:00", "write.settled", verdict="allow", source_class="system")
    pack, key = tmp_path / "pack.jsonl", tmp_path / "key.pem"
    pack.write_text(audit_command(past, "pack --since 2021-03-01 --until 2021-03-31"))
    key.write_text(*packs.public_key_file().chunks)
    return pack, key


def test_a_pack_names_deciders_holds_no_text_and_outlives_an_erasure(tenant, other_tenant, auditor, tmp_path):
    held = tenant.hold(subject="wilhelmina", conversation="chat-77")
    tenant.key("unknown", "reviewer", name="Вера").act(held, "approve", reason=CHECKED).expect(200)
    period = periods.of()
    made = auditor.post("audit/packs/", since=str(period.since), until=str(period.until)).expect(201)
    path = f"audit/packs/{made['id']}/"
    raw = auditor.call("GET", path).raw
    tenant.admin.delete(held, "?erase=true")

    (tmp_path / "pack").write_bytes(raw)
    (tmp_path / "key").write_bytes(auditor.call("GET", "audit/public-key/").raw)
    assert f"match its {made['events']} events" in offline.verify(tmp_path / "pack", tmp_path / "key")
    assert json.loads(raw.splitlines()[0])["report"]["deciders"][0]["name"] == "Вера"
    assert not re.search(rb"(?i)romashka|ivan|wilhelmina|crm-import|chat-77", raw)
    assert auditor.call("GET", path).raw == raw
    assert tenant.events("audit.pack_frozen").get().data["sha256"] == made["sha256"]
    other_tenant.admin.call("GET", path).expect(404)


def test_the_command_needs_no_home_and_no_django(files, tmp_path):
    home = tmp_path / "home"
    script = "import sys; sys.modules['django'] = None; from memguard_site.cli import main; sys.exit(main())"
    command = [sys.executable, "-c", script, "audit", "verify-pack", files[0], "--public-key", files[1]]

    done = subprocess.run(
        command, env=os.environ | {"MEMGUARD_HOME": str(home)}, cwd=ROOT, capture_output=True
    )

    assert (done.returncode, home.exists()) == (0, False), done.stderr
    assert b"genuine" in done.stdout


@pytest.mark.skipif(not shutil.which("openssl"), reason="OpenSSL is not installed.")
def test_the_documented_openssl_commands_tell_genuine_from_altered(files, tmp_path):
    script = re.search(r"```sh\n(sed .*?)```", (ROOT / "docs/audit.md").read_text(), re.DOTALL)[1]

    def status():
        return subprocess.run(["sh", "-ec", script], cwd=tmp_path, capture_output=True).returncode

    assert status() == 0
    files[0].write_text(files[0].read_text().replace("block", "allow"))
    assert status() == 1


def test_any_change_to_the_file_is_refused(files, capsys):
    pack, key = files
    genuine = pack.read_bytes()
    lines = genuine.splitlines(keepends=True)
    forgeries = [
        genuine.replace(b'"block":1', b'"block":0'),
        b"".join([lines[0], *lines[2:]]),
        b"".join(lines[:-1]),
        genuine + lines[1],
        genuine[:-2] + b',"note":"approved"}\n',
        signing.sign(signing.private_key("another"), map(json.loads, lines[:-1])).encode(),
        b"",
        b"\xff\0",
    ]

    for forgery in forgeries:
        pack.write_bytes(forgery)
        assert offline.main([str(pack), "--public-key", str(key)]) == 1
    assert offline.main([str(key), "--public-key", str(pack)]) == 1
    assert capsys.readouterr().out == ""


def test_signed_totals_must_still_match_the_events(files):
    pack, key = files
    head, *events, _ = map(json.loads, pack.read_text().splitlines())
    events[0]["facts"]["verdict"] = "allow"
    pack.write_text(signing.sign(anchors.server_key(), [head, *events]))

    with pytest.raises(Invalid, match="verdicts, sources, keys, rules"):
        offline.verify(pack, key)


def test_a_pack_of_a_broken_chain_says_so(past, files):
    with as_database_owner():
        past.events().filter(number=2).update(data={})
        files[0].write_text(packs.freeze(past.operator, MARCH).document)

    assert "WARNING: the chain was broken" in offline.verify(*files)


def test_a_period_with_too_many_events_is_refused(past, files, monkeypatch):
    monkeypatch.setattr(packs, "MAX_EVENTS", 1)

    with pytest.raises(TooLarge, match="2 events"):
        packs.freeze(past.operator, MARCH)
